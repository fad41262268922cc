"""The calibration in use, and the ways to make or load another."""

from PySide6.QtWidgets import QFrame, QTreeWidgetItem

from app.session import messages
from app.session.session import Session
from app.store.summaries import Calibration
from app.ui.files import FOLDER, RECORDINGS, ask_for_path, ask_for_paths
from app.ui.widgets import Line, Meter, Text, button, column, frame, note, row, table
from app.ui.wording import accuracy, counted, made


class CalibrationControls(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._kept: list[Calibration] = []
        self.headline, self.detail = Text(look="title"), note()
        self.stage, self.progress = Line(), Meter("Calibration progress")
        self.cancel = button("Cancel", session.cancel_calibration)
        self._working = frame(column(self.stage, self.progress, self.cancel))
        self.from_session = button("From this session’s trials", session.calibrate, "primary")
        self._idle = frame(
            column(
                self.from_session,
                button(
                    "From recordings…",
                    lambda: ask_for_paths(
                        self, "Calibrate from", RECORDINGS, session.calibrate, several=True
                    ),
                ),
                button(
                    "Load a model folder…", lambda: ask_for_path(self, "Model", FOLDER, session.load_model)
                ),
                gap=6,
            )
        )
        self.earlier = table("Earlier calibrations", ["Made", "Trials", "Right"])
        self.use = button("Use the selected one", self._use_selected)
        self.use.setEnabled(False)
        self.earlier.itemSelectionChanged.connect(
            lambda: self.use.setEnabled(bool(self.earlier.selectedItems()))
        )
        self.setLayout(
            column(
                frame(column(self.headline, self.detail, gap=2, margin=10), "well"),
                4,
                Text("Calibrate", "strong"),
                self._working,
                self._idle,
                4,
                Text("This participant’s calibrations", "strong"),
                self.earlier,
                row(self.use),
                margin=14,
            )
        )
        self._show_in_use(None)
        self.show_status(session.status)

    def show_status(self, status: messages.Status) -> None:
        self._working.setVisible(status.calibrating)
        self._idle.setVisible(not status.calibrating)
        if not status.calibrating or not self.stage.text():
            self.stage.say("Getting ready")
            self.progress.fill(0)

    def handle(self, update: messages.Update) -> None:
        match update:
            case messages.CalibrationProgress(stage, fraction):
                self.stage.say(f"{stage}: {fraction:.0%}")
                self.progress.fill(fraction)
            case messages.DecoderChanged(calibration):
                self._show_in_use(calibration)

    def _show_in_use(self, calibration: Calibration | None) -> None:
        from app.store.queries import calibrations

        if calibration is None:
            self.headline.say("None yet", "muted")
            self.detail.say("Run a calibration block, or use one of the ways below.")
        else:
            checked = calibration.held_out_accuracy is not None
            self.headline.say(f"{accuracy(calibration)} right" if checked else "In use")
            self.detail.say(
                f"{'on trials it had not seen' if checked else 'Not checked on unseen trials'}. "
                f"Made {made(calibration)} from {counted(calibration.trials, 'trial')}."
            )
        self._kept = calibrations(self._session.setup.participant)
        self.earlier.clear()
        for kept in self._kept:
            mark = "✓ " if calibration and kept.id == calibration.id else ""
            self.earlier.addTopLevelItem(
                QTreeWidgetItem([mark + made(kept), str(kept.trials), accuracy(kept)])
            )

    def _use_selected(self) -> None:
        self._session.load_model(self._kept[self.earlier.currentIndex().row()].folder)
