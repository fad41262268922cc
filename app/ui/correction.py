"""Asking what the participant really meant."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from app.session.vouching import LONGEST_SENTENCE
from app.ui.widgets import STRETCH, button, column, field, note, row


class CorrectionDialog(QDialog):
    """Each of `choices` is a button, and is given the text. The session goes on behind it."""

    def __init__(self, parent: QWidget, text: str, choices: dict[str, Callable[[str], object]]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Correct a sentence")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(520)
        self.text = QLineEdit(text, maxLength=LONGEST_SENTENCE)
        self.choices = [button(name, partial(self._choose, then)) for name, then in choices.items()]
        self.choices[-1].setProperty("look", "primary")
        self.choices[-1].setDefault(True)
        self.setLayout(
            column(
                field("What did they mean?", self.text),
                note("Enter only what the participant has agreed to: Sayso may learn from it."),
                row(STRETCH, button("Cancel", self.reject), *self.choices),
                margin=16,
            )
        )
        self.show()

    def _choose(self, then: Callable[[str], object]) -> None:
        then(self.text.text())
        self.accept()
