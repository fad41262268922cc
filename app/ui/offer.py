"""A sentence that waits to be confirmed before it is spoken."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame

from app.session import messages
from app.ui.correction import CorrectionDialog
from app.ui.widgets import Text, button, column, row, set_tone
from app.ui.wording import as_sentence

GUARD_MS = 600  # a press this soon after the sentence was replaced was meant for the one before
SPEAK_KEY, DISCARD_KEY = "Alt+S", "Alt+D"
LONG_SENTENCE = 90


class OfferBar(QFrame):
    answered = Signal(int, bool)
    corrected = Signal(int, str)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "well")
        self._offer: int | None = None
        self.title, self.sentence = Text(look="note"), Text(wrap=True)
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.speak = button(f"Speak ({SPEAK_KEY})", lambda: self._answer(confirmed=True), "primary")
        self.discard = button(f"Discard ({DISCARD_KEY})", lambda: self._answer(confirmed=False))
        self.correct = button("Correct…", self._correct)
        self._buttons = (self.speak, self.discard, self.correct)
        self.speak.setShortcut(SPEAK_KEY)
        self.discard.setShortcut(DISCARD_KEY)
        self._guard = QTimer(self, singleShot=True, interval=GUARD_MS)
        self._guard.timeout.connect(self._enable)
        text = column(self.title, self.sentence, gap=2)
        text.setStretch(1, 1)
        layout = row(text, column(self.speak, row(self.correct, self.discard, gap=4), gap=4), margin=9)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._show(None, "")

    @property
    def waiting(self) -> bool:
        return self._offer is not None

    def handle(self, update: messages.Update) -> None:
        match update:
            case messages.Said(utterance, offer=int(offer)):
                self._show(offer, as_sentence(utterance.offer))
            case messages.Answered(offer) if offer == self._offer:
                self._show(None, "")
                self._guard.start()

    def _show(self, offer: int | None, sentence: str) -> None:
        self._offer = offer
        set_tone(self, "accent" if offer else "")
        self.title.say(
            "Is this what they meant?" if offer else "A sentence that needs confirming will wait here."
        )
        self.sentence.say(sentence)
        self.sentence.setStyleSheet(f"font-size: {13 if len(sentence) > LONG_SENTENCE else 18}px")
        for each in self._buttons:
            each.setVisible(offer is not None)
        self._enable()

    def _enable(self) -> None:
        for each in self._buttons:
            each.setEnabled(self._offer is not None and not self._guard.isActive())

    def _correct(self) -> None:
        offer = self._offer
        CorrectionDialog(self, self.sentence.text(), {"Speak": lambda text: self.corrected.emit(offer, text)})

    def _answer(self, *, confirmed: bool) -> None:
        self.answered.emit(self._offer, confirmed)
