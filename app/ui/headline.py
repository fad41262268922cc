"""The large text of the speech view."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QTextCharFormat, QTextLayout

from app.ui.theme import theme
from app.ui.widgets import Text

SIZES_PX = (28, 22, 18)
LONGEST = 400  # characters: more than ever fit


class Headline(Text):
    """Settled text is upright, and unsettled text grey and slanted.

    Long text shrinks and then loses its start, so the layout never moves and the newest words always show.
    """

    def __init__(self) -> None:
        self.settled = self.unsettled = ""
        super().__init__(wrap=True)
        self.setFixedHeight(70)

    def say(self, text: str, tone: str = "") -> None:
        self._show(*(("", text) if tone == "muted" else (text, "")), tone)

    def stream(self, settled: str, unsettled: str) -> None:
        self._show(settled, unsettled, "")

    def fitted(self) -> QTextLayout:
        text = self.text()[-LONGEST:]
        for size_px in SIZES_PX:
            layout = self._laid_out(text, size_px)
            if layout.boundingRect().height() <= self.height():
                return layout
        while text and layout.boundingRect().height() > self.height():
            text = text.partition(" ")[2]
            layout = self._laid_out(f"… {text}", size_px)
        return layout

    def paintEvent(self, event: QPaintEvent) -> None:
        layout = self.fitted()
        with QPainter(self) as painter:
            layout.draw(painter, QPointF(0, (self.height() - layout.boundingRect().height()) / 2))

    def _show(self, settled: str, unsettled: str, tone: str) -> None:
        self.settled, self.unsettled = settled, unsettled
        super().say(settled + unsettled, tone)
        self.update()

    def _laid_out(self, text: str, size_px: int) -> QTextLayout:
        font = self.font()
        font.setPixelSize(size_px)
        font.setWeight(QFont.Weight.DemiBold)
        style = QTextCharFormat()
        style.setFontItalic(True)
        style.setFontWeight(QFont.Weight.Normal)
        style.setForeground(QColor(theme().muted))
        tail = QTextLayout.FormatRange()
        tail.start, tail.length, tail.format = (
            max(0, len(text) - len(self.unsettled)),
            len(self.unsettled),
            style,
        )
        layout = QTextLayout(text, font)
        layout.setFormats([tail])
        layout.beginLayout()
        top = 0.0
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self.width())
            line.setPosition(QPointF(0, top))
            top += line.height()
        layout.endLayout()
        return layout
