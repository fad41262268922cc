"""The main window: the start page, or the session that it is polling."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLabel, QMainWindow, QStackedWidget

from app.preferences import load_preferences
from app.session import messages
from app.session.demo import start_demo
from app.session.link import explain
from app.session.session import Session
from app.sources.descriptions import Simulated
from app.store.summaries import DEMO_PARTICIPANT
from app.ui.banner import Banner
from app.ui.operator import OperatorView
from app.ui.start.page import StartPage
from app.ui.theme import icon
from app.ui.widgets import CARD_GAP_PX, STRETCH, Line, Text, button, column, frame, row, scrolling
from app.ui.wording import clock

FRAME_MS = 32  # a little over 30 frames a second


class MainWindow(QMainWindow):
    updated = Signal(object)  # each of the session's updates, once it is shown

    def __init__(self) -> None:
        super().__init__()
        self.view: OperatorView | None = None
        self._started: messages.Started | None = None
        self._after_session: Callable[[], object] | None = None
        self.banner, self.start_page = Banner(), StartPage()
        self.start_page.demo_requested.connect(self.start_demo)
        self.start_page.session_requested.connect(lambda setup: self.show_session(Session(setup)))
        self._pages = QStackedWidget()
        self._pages.addWidget(scrolling(self.start_page))

        self.participant, self.source = Text(look="strong"), Line(tone="muted")
        self.simulated = Text("SIMULATED · not a real person", "badge", "warning")
        self.set_up = button("Set up a real participant", self._set_up_real_participant, "primary")
        self.silence = button("Stop voice (Esc)", self._stop_speaking)
        self.end = button("End session", self.end_session)
        self._session_bar = frame(
            row(
                self.participant,
                self.simulated,
                self.source,
                STRETCH,
                self.set_up,
                self.silence,
                self.end,
                gap=10,
            )
        )
        self.simulated.setFixedHeight(24)
        logo = QLabel(pixmap=icon("sayso").pixmap(28, 28))
        heading = row(logo, Text("Sayso", "brand"), 16, self._session_bar, STRETCH)
        heading.setStretchFactor(self._session_bar, 10_000)
        heading.setContentsMargins(16, 0, CARD_GAP_PX, 0)
        header = frame(heading, "header")
        header.setFixedHeight(50)
        layout = column(header, self.banner, self._pages, gap=0)
        layout.setStretchFactor(self._pages, 1)
        self.setCentralWidget(frame(layout, "page"))
        self._session_bar.hide()
        self.setWindowTitle("Sayso")
        self.setMinimumSize(1200, 620)
        self.resize((self.screen().availableSize() * 0.96).boundedTo(QSize(1680, 1000)))

        QShortcut(Qt.Key.Key_Escape, self).activated.connect(self._stop_speaking)
        QShortcut(QKeySequence("Ctrl+Q"), self).activated.connect(self.close)
        # It runs with no session too: Python sees Ctrl-C only when some Python code runs.
        self.frames = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self.frames.timeout.connect(self._next_frame)
        self.frames.start(FRAME_MS)

    def begin(self, *, demo: bool) -> None:
        """Go to the demo if it is asked for, or if there is no real participant yet."""
        self.start_page.reload()
        self.start_page.start.setFocus()
        if demo or self.start_page.first_run:
            self.start_demo()

    def start_demo(self, day: int = 0) -> None:
        source = Simulated(day=day, restless=True)
        self.show_session(start_demo(source, voice=load_preferences(DEMO_PARTICIPANT).voice))

    def show_session(self, session: Session) -> None:
        self.view, self._started = OperatorView(session), None
        self.banner.dismiss()
        self._pages.setCurrentIndex(self._pages.addWidget(self.view))
        self.participant.say(f"Participant {session.setup.participant}")
        self.source.say(str(session.setup.source), "muted")
        self.simulated.setVisible(session.simulated)
        self.set_up.setVisible(session.simulated)
        self._session_bar.setEnabled(True)
        self._session_bar.show()
        self.setWindowTitle(
            f"Sayso: {session.setup.participant}{' (simulated)' if session.simulated else ''}"
        )
        self.view.tabs.setFocus()

    def end_session(self, then: Callable[[], object] | None = None) -> None:
        """Returns at once; the start page comes back, and `then` is called, when everything is saved."""
        if self.view:
            self._after_session = then
            self.view.session.stop()
            self._session_bar.setEnabled(False)
            self.view.tabs.setEnabled(False)

    def report(self, error: Exception) -> None:
        self.banner.tell(explain(error, "window"), problem=True)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.view is None)
        self.end_session(then=self.close)

    def _next_frame(self) -> None:
        if (view := self.view) is None:
            return
        for update in view.session.poll():
            try:
                self._handle(view, update)
            except Exception as error:  # the updates behind it must still arrive
                self.report(error)
            self.updated.emit(update)
        if self.view and view.signal:
            view.signal.refresh()

    def _handle(self, view: OperatorView, update: messages.Update) -> None:
        match update:
            case messages.Problem(message):
                self.banner.tell(message, problem=True)
            case messages.Connected(montage=montage, warnings=warnings):
                signal = f"{len(montage.channels)} {montage.signal} channels at {montage.rate_hz:g} Hz"
                source = f"{view.session.setup.source} · "
                self.source.say(source + signal, "muted")
                for warning in warnings:
                    self.banner.tell(warning, problem=True)
            case messages.Started():
                self._started = update
            case messages.Ended():
                self._session_ended(view)
                return
        view.handle(update)

    def _session_ended(self, view: OperatorView) -> None:
        self.view, then, self._after_session = None, self._after_session, None
        self._pages.removeWidget(view)
        view.deleteLater()
        self._session_bar.hide()
        self.setWindowTitle("Sayso")
        if started := self._started:  # otherwise the choices stay, to be put right
            length, folder = clock(view.session.status.recorded_s), started.recording.parent
            self.banner.tell(
                f"Session {started.session_id} has ended. Its recording ({length}) is in {folder}"
            )
            self.start_page.reload(view.session.setup.participant)
        if then:
            then()

    def _set_up_real_participant(self) -> None:
        self.end_session(then=self.start_page.begin_real_setup)

    def _stop_speaking(self) -> None:
        if self.view:
            self.view.session.engine.stop_speaking()
