"""The channel map: activity or quality at each electrode, and the place to mark a channel bad."""

from collections.abc import Mapping

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPixmap, QShortcut
from PySide6.QtWidgets import QButtonGroup, QFrame, QGridLayout, QLabel

from app.signals import SignalInfo
from app.ui.signal.electrodes import ElectrodePlot
from app.ui.signal.projection import flatten, in_rows
from app.ui.theme import theme
from app.ui.widgets import STRETCH, Line, Text, button, column, frame, listing, row
from decoder.arrays import Floats
from decoder.events import Fault
from decoder.montage import Signal as SignalKind

LOWEST_Z, HIGHEST_Z, LEVELS = -0.5, 2.5, 24
SMOOTHING = 0.2  # how far each frame moves towards the newest step; one step alone flickers
SYMBOLS = {Fault.FLAT: "t", Fault.RAILED: "t1", Fault.NOISY: "star", Fault.MAINS: "d", Fault.MARKED: "x"}


class ChannelMap(QFrame):
    """Decoded channels with a position are drawn there, and every other channel is listed beside them.

    With no positions at all, the decoded channels are squares in stream order, and a caption says so.
    """

    toggled = Signal(str)

    def __init__(self, info: SignalInfo) -> None:
        super().__init__()
        self.setProperty("look", "card")
        montage, colours = info.montage(), theme()
        self._decoded = montage.channels
        self._types = {channel.name: channel.type for channel in info.channels}
        places = {c.name: c.position for c in info.channels if c.position and c.name in self._decoded}
        self.drawn = list(places or self._decoded)
        self._listed = [name for name in info.names if name not in self.drawn]
        self._listed.sort(key=lambda name: name in self._decoded)
        self._columns = [self._decoded.index(name) for name in self.drawn]
        self._good_symbol = "o" if places else "s"
        self._faults: Mapping[str, Fault] = {}
        self._z = np.full(len(self.drawn), LOWEST_Z)
        heat = pg.ColorMap(None, colours.heat).getLookupTable(nPts=LEVELS, mode="qcolor")
        self._heat = [pg.mkBrush(colour) for colour in heat]
        self._good, self._bad = pg.mkBrush(colours.accent_wash), pg.mkBrush(colours.danger)
        self._pens = pg.mkPen(colours.outline), pg.mkPen(colours.danger)

        self.plot = ElectrodePlot(
            flatten(np.array([*places.values()])) if places else in_rows(len(self.drawn))
        )
        self.plot.pointed.connect(self._describe_current)
        self.plot.activated.connect(lambda index: self.toggled.emit(self.drawn[index]))
        self.others = listing("Channels that are not on the map")
        self.others.addItems(self._listed)
        self.others.itemClicked.connect(self._toggle_listed)
        space = QShortcut(Qt.Key.Key_Space, self.others, context=Qt.ShortcutContext.WidgetShortcut)
        space.activated.connect(self._toggle_listed)
        beside = frame(column(Text("Not on the map", "note"), self.others, gap=4))
        beside.setFixedWidth(116)
        self.caption = Line("Click a channel to mark it bad.", "note")
        self.dropped = Line(look="note")
        unknown = Line("No positions known: shown in stream order.", "note")

        name = "High gamma" if montage.signal is SignalKind.ECOG else "Activity"
        self.activity = button(name, self._redraw, "segment")
        self.quality = button("Quality", self._redraw, "segment")
        modes = QButtonGroup(self)
        for mode in (self.activity, self.quality):
            mode.setCheckable(True)
            modes.addButton(mode)
        self.activity.setChecked(True)
        self._heat_legend, self._quality_legend = self._make_heat_legend(), self._make_quality_legend()
        heading = row(Text("Channels", "heading"), STRETCH, self.activity, self.quality, gap=2)
        body = row(self.plot, beside)
        layout = column(
            heading,
            self.dropped,
            unknown,
            body,
            self._heat_legend,
            self._quality_legend,
            self.caption,
            gap=6,
            margin=14,
        )
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
        beside.setVisible(bool(self._listed))
        unknown.setVisible(not places)
        self.set_faults({})

    def set_faults(self, faults: Mapping[str, Fault]) -> None:
        self._faults = faults
        dropped = ", ".join(f"{name} {fault.value}" for name, fault in faults.items())
        self.dropped.say(f"{len(faults)} dropped: {dropped}" if faults else "None dropped")
        left_out = self.left_out()
        for index, name in enumerate(self._listed):
            reason = left_out.get(name)
            self.others.item(index).setText(f"{name} · {reason}" if reason else name)
        if self.plot.hasFocus():
            self._describe_current()
        self._redraw()

    def set_activity(self, z_scores: Floats | None) -> None:
        """Ease one frame towards `z_scores`, a value for each decoded channel, or fade if there are none."""
        target = LOWEST_Z if z_scores is None else np.nan_to_num(z_scores[self._columns])
        self._z += SMOOTHING * (target - self._z)
        if self.activity.isChecked():
            self._fill()

    def left_out(self) -> dict[str, str]:
        """Each channel that is out of the reference and the decoder, with a word for why."""
        decoded = set(self._decoded)
        others = {name: kind.upper() for name, kind in self._types.items() if name not in decoded}
        return others | {name: fault.value for name, fault in self._faults.items()}

    def _redraw(self) -> None:
        self._heat_legend.setVisible(self.activity.isChecked())
        self._quality_legend.setVisible(self.quality.isChecked())
        symbols = {
            name: SYMBOLS[fault] if self.quality.isChecked() else "x" for name, fault in self._faults.items()
        }
        self.plot.set_shapes(
            [symbols.get(name, self._good_symbol) for name in self.drawn],
            [self._pens[name in symbols] for name in self.drawn],
        )
        self._fill()

    def _fill(self) -> None:
        levels = np.interp(self._z, (LOWEST_Z, HIGHEST_Z), (0, LEVELS - 1)).round().astype(int)
        activity = self.activity.isChecked()
        self.plot.set_fills(
            [
                self._bad if name in self._faults else self._heat[level] if activity else self._good
                for name, level in zip(self.drawn, levels, strict=True)
            ]
        )

    def _toggle_listed(self) -> None:
        name = self._listed[self.others.currentRow()]
        if name in self._decoded:
            self.toggled.emit(name)
        else:
            self.caption.say(f"{name} is {self._types[name].upper()}: never in the reference or decoded.")

    def _describe_current(self) -> None:
        name = self.drawn[self.plot.current]
        fault = self._faults.get(name)
        action = "clears the mark" if fault is Fault.MARKED else "marks it bad"
        self.caption.say(f"{name}: {fault or 'good'}. Click or Space {action}.")

    def _make_heat_legend(self) -> QFrame:
        bar = QFrame()
        bar.setFixedHeight(8)
        heat = theme().heat
        stops = ", ".join(f"stop:{index / (len(heat) - 1)} {colour}" for index, colour in enumerate(heat))
        bar.setStyleSheet(f"border-radius: 4px; background: qlineargradient(x1:0, x2:1, {stops});")
        low, high = Text(f"{LOWEST_Z:g}", "note"), Text(f"+{HIGHEST_Z:g} SD", "note")
        layout = row(low, bar, high, 8, self._swatch("x", bad=True), Text("bad", "note"), gap=5)
        layout.setStretchFactor(bar, 1)
        return frame(layout)

    def _make_quality_legend(self) -> QFrame:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        for index, (word, symbol) in enumerate([("good", self._good_symbol), *SYMBOLS.items()]):
            entry = row(self._swatch(symbol, bad=index > 0), Text(str(word), "note"), STRETCH, gap=5)
            grid.addLayout(entry, *divmod(index, 3))
        return frame(grid)

    def _swatch(self, symbol: str, *, bad: bool) -> QLabel:
        picture = QPixmap(28, 28)
        picture.setDevicePixelRatio(2)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(7, 7)
            brush = self._bad if bad else self._good
            pg.graphicsItems.ScatterPlotItem.drawSymbol(painter, symbol, 11, self._pens[bad], brush)
        return QLabel(pixmap=picture)
