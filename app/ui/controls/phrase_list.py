"""The list of phrases to choose among."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFrame, QLineEdit

from app.formats.phrases import MAX_CHARACTERS, read_phrases
from app.ui.files import TABLES, ask_for_path
from app.ui.widgets import button, column, listing, row
from decoder.errors import SaysoError
from decoder.language.text import words


class PhraseList(QFrame):
    """It asks for each change with `use`, and shows only what `show_phrases` is given."""

    def __init__(self, phrases: tuple[str, ...], use: Callable[[tuple[str, ...]], None]) -> None:
        super().__init__()
        self.phrases: tuple[str, ...] = ()
        self._use = use
        self.list = listing("Phrases")
        self.new_phrase = QLineEdit(placeholderText="A new phrase", maxLength=MAX_CHARACTERS)
        self.new_phrase.setAccessibleName("A new phrase")
        self.new_phrase.returnPressed.connect(self._add)
        self.remove = button("Remove", self._remove)
        self.list.itemSelectionChanged.connect(
            lambda: self.remove.setEnabled(bool(self.list.selectedItems()))
        )
        load = button("Load a list…", lambda: ask_for_path(self, "Phrases", TABLES, self.load))
        self.setLayout(
            column(
                self.list,
                row(self.new_phrase, button("Add", self._add), gap=6),
                row(load, self.remove, gap=6),
                gap=6,
            )
        )
        self.show_phrases(phrases)

    def show_phrases(self, phrases: tuple[str, ...]) -> None:
        if phrases == self.phrases:
            return
        added, self.phrases = phrases[:-1] == self.phrases, phrases
        self.list.clear()
        self.list.addItems(phrases)
        self.remove.setEnabled(False)
        if added:
            self.list.setCurrentRow(len(phrases) - 1)

    def load(self, path: Path) -> None:
        self._use(tuple(read_phrases(path)))

    def _add(self) -> None:
        phrase = " ".join(self.new_phrase.text().split())
        if not words(phrase):
            raise SaysoError("Type a phrase with at least one word in it.")
        if words(phrase) in map(words, self.phrases):
            raise SaysoError("That phrase is already on the list.")
        self._use((*self.phrases, phrase))
        self.new_phrase.clear()

    def _remove(self) -> None:
        if len(self.phrases) == 1:
            raise SaysoError("The list needs at least one phrase; add another first.")
        index = self.list.currentRow()
        self._use(self.phrases[:index] + self.phrases[index + 1 :])
