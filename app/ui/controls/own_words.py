"""The participant's own words and names, and how each sounds."""

from collections.abc import Callable
from concurrent.futures import Future

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QPushButton, QTreeWidgetItem, QWidget

from app.ui.background import in_thread, when_done
from app.ui.widgets import STRETCH, Text, button, column, field, frame, note, row, table
from decoder.errors import SaysoError
from decoder.language.text import words
from decoder.repertoire import OwnWords, own_sounds

_EXAMPLES = """AA:f[a]ther AE:c[a]t AH:c[u]p AO:s[aw] AW:c[ow] AY:m[y] EH:b[e]d ER:b[ir]d EY:d[ay] IH:s[i]t
IY:s[ee] OW:g[o] OY:b[oy] UH:b[oo]k UW:f[oo]d B:[b]ed CH:[ch]air D:[d]ay DH:[th]is F:[f]an G:[g]o HH:[h]at
JH:[j]am K:[k]ey L:[l]eg M:[m]ap N:[n]o NG:si[ng] P:[p]en R:[r]ed S:[s]un SH:[sh]oe T:[t]ea TH:[th]in V:[v]an
W:[w]et Y:[y]es Z:[z]oo ZH:mea[s]ure"""
EXAMPLES = dict(pair.split(":") for pair in _EXAMPLES.split())
KEY_COLUMNS, TYPING_MS, LONGEST_WORD = 5, 250, 40


def suggest(word: str) -> str:
    from decoder.language.pronounce import pronounce

    return " ".join(phoneme for part in pronounce(word) for phoneme in part)


def sound_key() -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(1)
    for number, (symbol, example) in enumerate(EXAMPLES.items()):
        line, place = divmod(number, KEY_COLUMNS)
        grid.addWidget(Text(symbol, "strong"), line, 2 * place)
        grid.addWidget(Text(example, "note"), line, 2 * place + 1)
        grid.setColumnStretch(2 * place + 1, 1)
    return grid


class OwnWordsDialog(QDialog):
    """It does not block: the session, and its Stop voice button, stay in reach."""

    def __init__(self, parent: QWidget, use: Callable[[OwnWords], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Own words and names")
        self._use = use
        self._words: dict[str, str] = {}
        self.table = table("Own words", ["Word", "Sounds"], widest=1)
        self.table.itemSelectionChanged.connect(self._selected)
        self.word = QLineEdit(placeholderText="Zofia", maxLength=LONGEST_WORD)
        self.sounds = QLineEdit(placeholderText="Suggested as you type", maxLength=4 * LONGEST_WORD)
        self.hint = note()
        self.hint.setFixedHeight(34)
        self.save, self.remove = button("Save word", self._save, "primary"), button("Remove", self._remove)
        typing = QTimer(self, singleShot=True, interval=TYPING_MS)
        typing.timeout.connect(self._suggest)
        self.word.textEdited.connect(self.sounds.clear)
        self.word.textEdited.connect(lambda: typing.start())
        self.sounds.textChanged.connect(self._explain)
        entry = row(field("Word", self.word), field("Sounds", self.sounds))
        entry.setStretch(0, 2)
        entry.setStretch(1, 3)
        key = column(Text("Each symbol is the sound in brackets.", "note"), sound_key(), gap=4, margin=10)
        layout = column(
            note("These can always be said in open vocabulary, and replace the dictionary’s sounds."),
            self.table,
            entry,
            self.hint,
            frame(key, "well"),
            row(self.save, self.remove, STRETCH, button("Close", self.close)),
            margin=16,
        )
        layout.setStretchFactor(self.table, 1)
        self.setLayout(layout)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.save.setDefault(True)
        self.resize(560, 540)
        self.word.setFocus()
        self._explain()

    def show_words(self, pronunciations: OwnWords) -> None:
        self._words = dict(pronunciations)
        self.table.clear()
        self.table.addTopLevelItems([QTreeWidgetItem(list(pair)) for pair in pronunciations])
        self.remove.setEnabled(False)

    def _suggest(self) -> None:
        typed = self.word.text()

        def fill(suggestion: Future[str]) -> None:
            if self.word.text() != typed or self.sounds.text():
                return
            try:
                self.sounds.setText(suggestion.result())
            except SaysoError as error:
                self.hint.say(str(error), "warning")

        if words(typed):
            when_done(in_thread(lambda: suggest(typed)), self, fill)

    def _explain(self) -> None:
        symbols = [symbol.rstrip("012") for symbol in self.sounds.text().upper().split()]
        unknown = [symbol for symbol in symbols if symbol not in EXAMPLES]
        if unknown:
            self.hint.say(
                f"▲ “{unknown[0]}” is not one of the symbols below; put spaces between them.", "warning"
            )
        else:
            self.hint.say(
                "Sounds as in: " + " · ".join(map(EXAMPLES.__getitem__, symbols)) if symbols else ""
            )
        self.save.setEnabled(bool(symbols) and not unknown)

    def _selected(self) -> None:
        chosen = self.table.selectedItems()
        self.remove.setEnabled(bool(chosen))
        if chosen:
            self.word.setText(chosen[0].text(0))
            self.sounds.setText(chosen[0].text(1))

    def _save(self) -> None:
        spelled = words(self.word.text())
        if len(spelled) != 1:
            self.hint.say("▲ Enter one word at a time, in letters.", "warning")
            return
        (sounds,) = own_sounds(((spelled[0], self.sounds.text()),)).values()
        self._words[spelled[0]] = " ".join(sounds)
        self._send()

    def _remove(self) -> None:
        self._words.pop(self.table.selectedItems()[0].text(0), None)
        self._send()

    def _send(self) -> None:
        self._use(tuple(sorted(self._words.items())))
        self.word.clear()
        self.sounds.clear()
        self.word.setFocus()
