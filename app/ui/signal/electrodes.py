"""Electrodes drawn in their places, chosen by pointer or keyboard."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QBrush, QFocusEvent, QKeyEvent, QMouseEvent, QPaintEvent, QPen

from app.ui.signal.projection import neighbour
from app.ui.theme import theme
from decoder.arrays import Floats

DIAMETER = 0.8  # of the spacing between electrodes
LARGEST_PX, SMALLEST_PX = 34, 6
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class ElectrodePlot(pg.GraphicsView):  # type: ignore[misc]
    """`points` is ``[electrodes, 2]`` in units of their spacing. Signals carry an index into it."""

    pointed = Signal(int)
    activated = Signal(int)

    def __init__(self, points: Floats) -> None:
        super().__init__(background=theme().card)
        self.points, self.current, self.frames_drawn = points, 0, 0
        self._box = pg.ViewBox(lockAspect=True, enableMouse=False, enableMenu=False)
        self._spots = pg.ScatterPlotItem(pos=points)
        self._cursor = pg.ScatterPlotItem(pos=points[:1], pen=pg.mkPen(theme().text, width=2), brush=None)
        self._cursor.hide()
        self._box.addItem(self._spots)
        self._box.addItem(self._cursor)
        self.setCentralItem(self._box)
        low, high = points.min(axis=0) - 0.7, points.max(axis=0) + 0.7
        self._box.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0.02)
        self._box.sigTransformChanged.connect(self._fit_spots)
        self.setMinimumSize(140, 120)
        self.setAccessibleName("Channel map")
        self.setAccessibleDescription("Arrow keys choose a channel; Space marks it bad or clears the mark.")

    def set_shapes(self, symbols: Sequence[str], pens: Sequence[QPen]) -> None:
        self._spots.setSymbol(list(symbols), update=False)
        self._spots.setPen(list(pens))

    def set_fills(self, brushes: Sequence[QBrush]) -> None:
        self._spots.setBrush(list(brushes))

    def pixels(self) -> Floats:
        """Where each electrode is in the widget."""
        matrix = self._box.childTransform()
        return np.asarray(self.points * (matrix.m11(), matrix.m22()) + (matrix.dx(), matrix.dy()))

    def _fit_spots(self) -> None:
        spacing_px = abs(self._box.childGroup.transform().m11())
        size = round(min(max(DIAMETER * spacing_px, SMALLEST_PX), LARGEST_PX))
        self._spots.setSize(size)
        self._cursor.setSize(size + 6)

    def _point_at(self, index: int) -> None:
        self.current = index
        self._cursor.setData(pos=self.points[[index]], size=self._cursor.opts["size"])
        self._cursor.show()
        self.pointed.emit(index)

    def _under(self, event: QMouseEvent) -> int | None:
        distances = np.linalg.norm(self.pixels() - (event.position().x(), event.position().y()), axis=1)
        return int(distances.argmin()) if distances.min() <= self._cursor.opts["size"] / 2 else None

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.frames_drawn += 1

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (index := self._under(event)) is not None:
            self._point_at(index)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (index := self._under(event)) is not None:
            self._point_at(index)
            self.activated.emit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self._point_at(neighbour(self.points, self.current, ARROWS[event.key()]))
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self.activated.emit(self.current)
        else:
            event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._point_at(self.current)
