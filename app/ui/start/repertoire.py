"""Choosing what may be said, before a session starts."""

from dataclasses import replace

from PySide6.QtWidgets import QFrame

from app.formats.language import read_vocabulary
from app.formats.phrases import read_phrases
from app.preferences import Preferences
from app.scripts import care_phrases, prompt_words
from app.ui.files import TABLES, PathField
from app.ui.widgets import STRETCH, choice, column, field
from app.ui.wording import counted
from decoder.errors import SaysoError
from decoder.repertoire import Repertoire

PHRASE_FILE, PROMPT_WORDS, DICTIONARY, WORD_FILE = CHANGES = (
    "Phrases from a file…",
    "Open: the words of the prompts",
    "Open: the whole dictionary",
    "Open: a word list…",
)


class RepertoireChooser(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.kind = choice("What can be said")
        self.kind.addItems(["", *CHANGES])
        self.file = PathField("Phrase or word list", TABLES, "A text file or table")
        self.kind.currentTextChanged.connect(
            lambda text: self.file.setVisible(text in (PHRASE_FILE, WORD_FILE))
        )
        self.setLayout(column(field("What can be said", self.kind), self.file, STRETCH, gap=6))
        self.file.hide()

    def reset(self) -> None:
        self.kind.setCurrentIndex(0)
        self.file.path = None

    def show_kept(self, kept: Repertoire) -> None:
        if kept.phrases:
            text = counted(
                len(kept.phrases), "care phrase" if kept.phrases == care_phrases() else "saved phrase"
            )
        else:
            text = f"As before: {counted(len(kept.vocabulary), 'word') if kept.vocabulary else 'any words'}"
        self.kind.setItemText(0, text)

    def repertoire(self, preferences: Preferences) -> Repertoire:
        """The participant's own words and text stay, whatever is chosen."""
        kept, kind, path = preferences.repertoire, self.kind.currentText(), self.file.path
        if kind in (PROMPT_WORDS, DICTIONARY):
            return replace(kept, phrases=(), vocabulary=prompt_words() if kind == PROMPT_WORDS else ())
        if kind not in CHANGES:
            return kept
        if path is None:
            raise SaysoError(f"Choose the file of {'phrases' if kind == PHRASE_FILE else 'words'}.")
        if kind == PHRASE_FILE:
            return replace(kept, phrases=tuple(read_phrases(path)))
        return replace(kept, phrases=(), vocabulary=read_vocabulary(path))
