"""What can be said, and when an attempt counts as finished and sure."""

from pathlib import Path

from PySide6.QtWidgets import QFrame, QLineEdit

from app.formats.phrases import MAX_CHARACTERS, read_phrases
from app.session import messages
from app.session.session import Session
from app.ui.files import TABLES, ask_for_path
from app.ui.widgets import Dial, Text, button, column, listing, note, row
from app.ui.wording import counted
from decoder.errors import SaysoError
from decoder.language.text import words
from decoder.settings import MAX_PAUSE_S, MIN_PAUSE_S, DecodeSettings


class PhraseControls(QFrame):
    """Shows what the decoder says it is using, so a refused change never appears to have been made."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._phrases: tuple[str, ...] = ()
        self.count = Text(look="strong")
        self.phrases = listing("Phrases")
        self.new_phrase = QLineEdit(placeholderText="A new phrase", maxLength=MAX_CHARACTERS)
        self.new_phrase.setAccessibleName("A new phrase")
        self.new_phrase.returnPressed.connect(self._add)
        self.remove = button("Remove", self._remove)
        self.phrases.itemSelectionChanged.connect(
            lambda: self.remove.setEnabled(bool(self.phrases.selectedItems()))
        )
        self.pause = Dial("Pause that ends a phrase", MIN_PAUSE_S, MAX_PAUSE_S, 0.1, "{:.1f} s")
        self.threshold = Dial("Confidence needed", 0, 0.99, 0.01, "{:.0%}")
        for dial in (self.pause, self.threshold):
            dial.changed.connect(
                lambda: session.set_settings(DecodeSettings(self.threshold.value, self.pause.value))
            )
        self.setLayout(
            column(
                self.count,
                self.phrases,
                row(self.new_phrase, button("Add", self._add), gap=6),
                row(
                    button("Load a list…", lambda: ask_for_path(self, "Phrases", TABLES, self.load)),
                    self.remove,
                    gap=6,
                ),
                8,
                self.pause,
                self.threshold,
                note("Anything less certain is withheld, not guessed."),
                margin=14,
            )
        )
        self.handle(messages.DecoderChanged(None, session.setup.phrases, session.setup.settings))

    def handle(self, update: messages.Update) -> None:
        if not isinstance(update, messages.DecoderChanged):
            return
        self.pause.value, self.threshold.value = update.settings.pause_s, update.settings.threshold
        if update.phrases != self._phrases:
            added = update.phrases[:-1] == self._phrases
            self._phrases = update.phrases
            self.count.say(counted(len(update.phrases), "phrase"))
            self.phrases.clear()
            self.phrases.addItems(update.phrases)
            self.remove.setEnabled(False)
            if added:
                self.phrases.setCurrentRow(len(update.phrases) - 1)

    def load(self, path: Path) -> None:
        self._session.set_phrases(read_phrases(path))

    def _add(self) -> None:
        phrase = " ".join(self.new_phrase.text().split())
        if not words(phrase):
            raise SaysoError("Type a phrase with at least one word in it.")
        if words(phrase) in map(words, self._phrases):
            raise SaysoError("That phrase is already on the list.")
        self._session.set_phrases([*self._phrases, phrase])
        self.new_phrase.clear()

    def _remove(self) -> None:
        if len(self._phrases) == 1:
            raise SaysoError("The list needs at least one phrase; add another first.")
        index = self.phrases.currentRow()
        self._session.set_phrases(self._phrases[:index] + self._phrases[index + 1 :])
