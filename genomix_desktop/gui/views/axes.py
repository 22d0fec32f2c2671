"""An axis of numbers or of names, with its grid lines."""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from ...api import Axis
from ...api.words import shortened
from ...export import style
from ..theme import font, theme
from .overlay import Overlay

SLANT = 30
"""Degrees by which names lean when they would not fit side by side."""
LINE = 15
NAME_HEIGHT = 12
LONGEST_NAME = 26


class AxisView(pg.GraphicsWidget):
    """pyqtgraph's own axis can neither lean its names nor leave markup in them alone."""

    def __init__(self, box: Any, dimension: int) -> None:
        super().__init__()
        self._box, self._dimension, self._axis, self._least = box, dimension, Axis(), 0
        self._metrics, self._widest, self._leaning = QFontMetrics(font(11)), 0, False
        box.sigRangeChanged.connect(lambda *_: self._fit())
        box.sigResized.connect(self._fit)

    def show_axis(self, axis: Axis, strip_labels: list[str]) -> None:
        """The y axis also makes room for the labels of the strips above it."""
        self._axis = axis
        self._least = min(
            110, max(map(self._metrics.horizontalAdvance, strip_labels), default=0) + 6
        )
        names = axis.ticks[:: 1 + len(axis.ticks) // 60]
        widths = (self._metrics.horizontalAdvance(shortened(str(n), LONGEST_NAME)) for n in names)
        self._widest = max(widths, default=0)
        self._fit()

    def ticks(self) -> list[tuple[float, str]]:
        axis, (low, high) = self._axis, self._box.viewRange()[self._dimension]
        length = self._box.height() if self._dimension else self._box.width()
        if axis.hidden:
            return []
        if len(axis.ticks):
            each = (
                NAME_HEIGHT
                if self._dimension
                else 2 * LINE - 4
                if self._leaning
                else self._widest + 6
            )
            named = style.named_ticks(axis, low, high, int(length / each))
            return [(place, shortened(name, LONGEST_NAME)) for place, name in named]
        rough = (high - low) / max(2, length / (38 if self._dimension else 70))
        power = 10 ** math.floor(math.log10(rough))
        step = max(next(power * m for m in (1, 2, 5, 10) if power * m >= 0.8 * rough), axis.whole)
        places = (n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1))
        return [(place, _number(place, max(-low, high))) for place in places]

    def _fit(self) -> None:
        self.update()
        axis = self._axis
        title = LINE + 1 if axis.label and not axis.hidden else 0
        if self._dimension:
            # Hundreds of names are hidden until the user zooms in, and take no room till then.
            ticks = 44 if not len(axis.ticks) else self._widest + 10 if self.ticks() else 4
            self.setFixedWidth(max(self._least, title + (2 if axis.hidden else ticks)))
            return
        crowded = len(axis.ticks) * (self._widest + 6) > self._box.width()
        self._leaning = crowded and len(axis.ticks) <= 40 and self._widest > 2 * LINE
        lean = self._widest * math.sin(math.radians(SLANT)) if self._leaning else 0
        self.setFixedHeight(title + (2 if axis.hidden else LINE + 5 + lean))

    def boundingRect(self) -> QRectF:
        return QRectF(self.rect()).adjusted(-120, -10, 30, 10)

    def paint(self, painter: QPainter, *rest: Any) -> None:
        if self._axis.hidden:
            return
        width, height, flag = self.size().width(), self.size().height(), Qt.AlignmentFlag
        painter.setFont(font(11))
        painter.setPen(QColor(theme().muted))
        for place, text in self.ticks():
            at = self.mapFromScene(self._box.mapViewToScene(pg.Point(place, place)))
            painter.save()
            if self._dimension:
                painter.drawText(
                    QRectF(0, at.y() - 8, width - 6, 16), flag.AlignRight | flag.AlignVCenter, text
                )
            elif self._leaning:
                painter.translate(at.x() + 2, 9)
                painter.rotate(-SLANT)
                painter.drawText(
                    QRectF(-300, -8, 300, 16), flag.AlignRight | flag.AlignVCenter, text
                )
            else:
                painter.drawText(QRectF(at.x() - 100, 3, 200, 16), flag.AlignCenter, text)
            painter.restore()
        box = QRectF(0, height - LINE, width, LINE)
        if self._dimension:
            painter.rotate(-90)
            box = QRectF(-height, 0, height, LINE)
        title = self._metrics.elidedText(
            self._axis.label, Qt.TextElideMode.ElideRight, int(box.width())
        )
        painter.drawText(box, flag.AlignCenter, title)


def _number(value: float, largest: float) -> str:
    for size, suffix in ((1e9, " G"), (1e6, " M"), (1e3, " k")):
        if largest >= max(size, 1e5) and value:
            return f"{value / size:.6g}{suffix}"
    return f"{value + 0.0:,.6g}".replace("-", "−")


class GridLines(Overlay):
    """Faint lines at an axis's ticks."""

    def __init__(self, axis: AxisView, dimension: int) -> None:
        super().__init__()
        self._axis, self._dimension = axis, dimension
        self.setZValue(-1)

    def paint(self, painter: QPainter, *rest: Any) -> None:
        view = self.boundingRect()
        painter.setPen(pg.mkPen(theme().grid))
        for at, _ in self._axis.ticks():
            ends = (
                ((view.left(), at), (view.right(), at))
                if self._dimension
                else ((at, view.top()), (at, view.bottom()))
            )
            painter.drawLine(pg.Point(ends[0]), pg.Point(ends[1]))


class StripLabel(pg.GraphicsWidget):
    def __init__(self, text: str, height: int) -> None:
        super().__init__()
        self._text = text
        self.setPreferredWidth(0)
        self.setFixedHeight(height)

    def paint(self, painter: QPainter, *rest: Any) -> None:
        box = QRectF(self.rect()).adjusted(0, -2, -6, 2)
        painter.setFont(font(10))
        painter.setPen(QColor(theme().muted))
        text = painter.fontMetrics().elidedText(
            self._text, Qt.TextElideMode.ElideRight, int(box.width())
        )
        painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)
