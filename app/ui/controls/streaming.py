"""The switch between confirming each sentence and streaming it, with the evidence for choosing."""

from PySide6.QtWidgets import QCheckBox, QFrame

from app.session import messages
from app.session.remote import EngineRemote
from app.ui.widgets import column, note
from app.ui.wording import word_errors


class StreamingSwitch(QFrame):
    def __init__(self, engine: EngineRemote) -> None:
        super().__init__()
        self.setProperty("look", "well")
        self._cued = False
        self.switch = QCheckBox("Stream words as they come")
        self.switch.setChecked(engine.streaming)
        self.switch.toggled.connect(engine.set_streaming)
        self.switch.toggled.connect(self._explain)
        self.meaning, self.measured = note(), note(word_errors(None))
        self.setLayout(column(self.switch, self.meaning, self.measured, gap=3, margin=8))
        self._explain()

    def show_decoder(self, decoder: messages.DecoderChanged) -> None:
        calibration, size = decoder.calibration, len(decoder.repertoire.vocabulary)
        measured = word_errors(calibration)
        if calibration is None or calibration.held_out_wer is None:
            self.measured.say(measured, "warning")
        elif not size or size > 2 * calibration.held_out_vocabulary:
            self.measured.say(f"{measured} More words are in use, so expect more.", "warning")
        else:
            self.measured.say(measured, "accent")

    def show_for(self, *, cued: bool) -> None:
        self._cued = cued
        self._explain()

    def _explain(self) -> None:
        if self.switch.isChecked():
            self.meaning.say("A spoken word cannot be taken back.")
        else:
            self.meaning.say(
                f"Off: each sentence is {'said at its end' if self._cued else 'confirmed first'}."
            )
