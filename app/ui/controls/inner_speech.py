"""The participant's consent to decoding inner speech, and the keyword that unlocks it."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit

from app.session import messages
from app.session.session import Session
from app.ui.widgets import Text, button, column, field, frame, note, row


class InnerSpeechControls(QFrame):
    consent_changed = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._given = session, False
        self._protection = ""
        self.state = note()
        self.noted_by = QLineEdit(placeholderText="Your initials", maxLength=60)
        self.noted_by.setAccessibleName("Who notes the consent")
        self.consent = button("", self._note_consent)
        self.keyword = QLineEdit(session.setup.settings.keyword, maxLength=100)
        self.keyword.editingFinished.connect(self._keyword_edited)
        self._unlocking = frame(
            column(
                field("Keyword that unlocks it", self.keyword),
                note("A new keyword needs a new inner-speech calibration."),
                gap=4,
            )
        )
        noting = row(self.noted_by, self.consent, gap=6)
        self.setLayout(column(Text("Inner speech", "strong"), self.state, noting, self._unlocking, gap=6))

    def handle(self, update: messages.Update) -> None:
        match update:
            case messages.DecoderChanged(calibration, settings=settings):
                self.keyword.setText(settings.keyword)
                untaught = calibration and not (calibration.inner or calibration.private_trials)
                self._protection = " This calibration has not learned to ignore it." if untaught else ""
                self._show_consent()

    def _show_consent(self) -> None:
        from app.store.consent import consents

        history = consents(self._session.setup.participant)
        self._given = bool(history and history[0].given)
        state = str(history[0]) if history else "Private: decoding it takes the participant’s consent."
        self.state.say(state + self._protection)
        self.consent.setText("Withdraw consent" if self._given else "Note their consent")
        self._unlocking.setVisible(self._given)
        self.consent_changed.emit(self._given)

    def _note_consent(self) -> None:
        from app.store.consent import record_consent

        record_consent(self._session.setup.participant, given=not self._given, noted_by=self.noted_by.text())
        self.noted_by.clear()
        self._show_consent()

    def _keyword_edited(self) -> None:
        engine, keyword = self._session.engine, " ".join(self.keyword.text().split())
        self.keyword.setText(engine.settings.keyword)  # until the decoder has taken it
        if keyword != engine.settings.keyword:
            engine.set_settings(replace(engine.settings, keyword=keyword))
