"""The traces and the channel map of a running session, kept in step with each other."""

from PySide6.QtWidgets import QFrame

from app.session import messages
from app.session.ring import Ring
from app.session.session import Session
from app.signals import SignalInfo
from app.ui.signal.channel_map import ChannelMap
from app.ui.signal.timeline import Timeline
from app.ui.signal.traces import Traces
from app.ui.widgets import split
from decoder.arrays import Floats
from decoder.events import Fault, QualityChanged

LEAST_GAP_S = 0.05  # a break is drawn wide enough to see, however little was lost


class SignalView(QFrame):
    def __init__(self, session: Session, info: SignalInfo, ring: Ring) -> None:
        super().__init__()
        self._session, self._ring = session, ring
        self._marked: set[str] = set()
        self._high_gamma: Floats | None = None
        self._timeline = Timeline(ring.read, info.rate_hz)
        self.traces, self.map = Traces(info, self._timeline), ChannelMap(info)
        self.traces.plot.set_left_out(self.map.left_out())
        self.map.toggled.connect(self._toggle)
        self.setLayout(split(self.traces, self.map))

    def refresh(self) -> None:
        ring, written = self._ring, self._ring.written
        for sample in ring.breaks(self._timeline.sample_count, written):
            self._timeline.add_gap(sample, max(ring.age_s(sample - 1) - ring.age_s(sample), LEAST_GAP_S))
        waited_s = ring.waited_s(written - 1) if written and not ring.ended else 0
        if self._timeline.overdue_s and written > self._timeline.sample_count:
            self.traces.plot.start_again()  # the blank that was drawn may now have samples
        self._timeline.sample_count = written
        self._timeline.overdue_s = waited_s if waited_s > messages.STALE_S else 0
        if self._timeline.overdue_s:
            self._high_gamma = None
        self.map.set_activity(self._high_gamma)
        self.traces.plot.refresh()

    def handle(self, update: messages.Update) -> None:
        match update:
            case messages.Stepped(high_gamma=high_gamma):
                self._high_gamma = high_gamma
            case QualityChanged(faults=faults):
                self._marked = {name for name, fault in faults.items() if fault is Fault.MARKED}
                self.map.set_faults(faults)
                self.traces.plot.set_left_out(self.map.left_out())

    def _toggle(self, name: str) -> None:
        self._marked ^= {name}
        self._session.engine.mark_bad(self._marked)
        self.traces.plot.show_channel(name)
