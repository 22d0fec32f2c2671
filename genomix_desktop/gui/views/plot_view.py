"""A plot description on screen: pan, zoom, hover, and selecting samples."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QToolTip

from ...api import About, Axis, Bars, Image, Plot, Points
from ...export import style
from ..document import Document
from ..theme import theme
from ..widgets import tip
from .axes import NAME_HEIGHT, AxisView, GridLines, StripLabel
from .marks import Drawn, boxes, draw

_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


def _shows_labels(plot: Plot, about: About) -> bool:
    """Whether the eye can tell the classes apart here, and so pick the samples that suit them."""
    strips = (*plot.above, *plot.beside)
    marks = (*plot.layers, *(mark for strip in strips for mark in strip.layers))
    colourings = (m.groups for m in marks if isinstance(m, Points | Bars) and m.groups)
    return about.label is not None and (
        about.label in (plot.x.label, plot.y.label, *(strip.label for strip in strips))
        or plot.title.endswith(f"coloured by {about.label}")
        or any(set(groups.names) & set(about.classes) for groups in colourings)
    )


class _Box(pg.ViewBox):
    def __init__(self, view: "PlotView") -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self._view, self.depth = view, 0
        self.drawn: list[Drawn] = []
        self._path: list[tuple[float, float]] = []
        self._lasso = pg.PlotCurveItem(pen=pg.mkPen(theme().accent, style=Qt.PenStyle.DashLine))
        self._lasso.setZValue(1000)
        self.disableAutoRange()

    def fill(self, marks: Any, plot: Plot) -> None:
        for drawn in self.drawn:
            drawn.show([])
        self.drawn = draw(self, marks, plot)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if not (self._view.lassoing and event.button() == Qt.MouseButton.LeftButton):
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        if event.isStart():
            self._path = [self.mapSceneToView(event.buttonDownScenePos()).toTuple()]
            self.addItem(self._lasso, ignoreBounds=True)
        self._path.append(self.mapSceneToView(event.scenePos()).toTuple())
        self._lasso.setData(*np.array([*self._path, self._path[0]]).T)
        if event.isFinish():
            self.removeItem(self._lasso)
            lasso = np.array(self._path[:: 1 + len(self._path) // 100])
            self._view.choose([id for drawn in self.drawn for id in drawn.samples_within(lasso)])

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not event.double():
            event.accept()
            at, pixel = self.mapSceneToView(event.scenePos()), self.viewPixelSize()
            found = (drawn.samples_at(at, pixel) for drawn in reversed(self.drawn))
            self._view.choose(next(filter(None, found), []))


class PlotView(pg.GraphicsLayoutWidget):
    def __init__(self, document: Document, node: str) -> None:
        super().__init__()
        self._document, self._node = document, node
        self.setBackground(theme().surface)
        self.setMinimumSize(140, 110)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.ci.setContentsMargins(0, 6, 10, 0)
        self.ci.setSpacing(0)
        self.plot: Plot | None = None
        self.lassoing = False
        self.box = _Box(self)
        self._strips: list[_Box] = []
        self._axes = AxisView(self.box, 0), AxisView(self.box, 1)
        self._grids = [GridLines(axis, dimension) for dimension, axis in enumerate(self._axes)]
        for grid in self._grids:
            self.box.addItem(grid, ignoreBounds=True)
        self.box.depth = 999
        self._found = Drawn(self.box)
        self._moved = False
        self.box.sigRangeChangedManually.connect(self._note_move)
        self.box.sigRangeChanged.connect(self._align_strips)
        document.samples_selected.connect(self._light)

    @property
    def has_sample_points(self) -> bool:
        layers = self.plot.layers if self.plot else ()
        return any(isinstance(mark, Points) and mark.samples is not None for mark in layers)

    def sizeHint(self) -> QSize:
        """Small, so that a plot takes the room it is given rather than making its page scroll."""
        return QSize(140, 110)

    def show_plot(self, plot: Plot) -> None:
        """A later version of the same plot keeps the user's zoom."""
        shape = len(plot.above), len(plot.beside)
        if self.plot is None or shape != (len(self.plot.above), len(self.plot.beside)):
            self._arrange(plot)
        self.plot = plot
        self.setAccessibleName(plot.title)
        self.box.fill(plot.layers, plot)
        for box, strip in zip(self._strips, (*plot.above, *plot.beside), strict=True):
            box.fill(strip.layers, plot)
        pictured = any(isinstance(mark, Image) for mark in plot.layers)
        self._grids[0].setVisible(not pictured and len(plot.y.ticks) > 0 and not len(plot.x.ticks))
        self._grids[1].setVisible(not pictured and not len(plot.y.ticks))
        self.box.invertX(plot.x.reversed)
        self.box.invertY(plot.y.reversed)
        for view, axis in zip(self._axes, (plot.x, plot.y), strict=True):
            view.show_axis(axis, [strip.label for strip in plot.above])
        # A bar without its name is a puzzle, so the page scrolls rather than leave any out.
        of_samples = any(isinstance(m, Image) and m.row_samples is not None for m in plot.layers)
        most = 0 if of_samples else 24 if pictured else 40
        named = len(plot.y.ticks) if len(plot.y.ticks) <= most else 0
        strips = sum(strip.thickness for strip in plot.above)
        self.setMinimumHeight(max(120, named * NAME_HEIGHT + 50) + strips)
        if not self._moved:
            self.reset()
        self._light()

    def reset(self) -> None:
        assert self.plot is not None
        x, y = (
            style.bounds(self.plot.layers, d, axis)
            for d, axis in enumerate((self.plot.x, self.plot.y))
        )
        if any(isinstance(mark, Image) for mark in self.plot.layers):
            self.box.setLimits(xMin=x[0], xMax=x[1], yMin=y[0], yMax=y[1], minXRange=1, minYRange=1)
        else:
            least = {"minXRange": (x[1] - x[0]) * 1e-6, "minYRange": (y[1] - y[0]) * 1e-6}
            self.box.setLimits(
                maxXRange=(x[1] - x[0]) * 100, maxYRange=(y[1] - y[0]) * 100, **least
            )
        self.box.setRange(xRange=x, yRange=y, padding=0)
        self._moved = False
        self._align_strips()

    def as_seen(self) -> Plot:
        """The plot with the user's zoom."""
        assert self.plot is not None
        if not self._moved:
            return self.plot
        x, y = map(tuple, self.box.viewRange())
        return replace(
            self.plot, x=replace(self.plot.x, limits=x), y=replace(self.plot.y, limits=y)
        )

    def viewportEvent(self, event: QEvent) -> bool:
        # Qt's own tooltip, which is empty, would wipe the one for the sample under the mouse.
        return event.type() == QEvent.Type.ToolTip or bool(super().viewportEvent(event))

    def go_to_row(self, row: int) -> None:
        self.box.setYRange(row - 7.5, row + 7.5, padding=0)
        self._moved = True
        assert self.plot is not None
        left, right = style.bounds(self.plot.layers, 0, self.plot.x)
        self._found.show(
            [boxes(([left], [right], [row - 0.5], [row + 0.5]), None, pg.mkPen("k", width=2))]
        )

    def choose(self, samples: list[str]) -> None:
        adding = QApplication.keyboardModifiers() & _ADDING
        document, about = self._document, self._document.about(self._node)
        by_class = about is not None and self.plot is not None and _shows_labels(self.plot, about)
        by_label = (
            by_class
            or document.saw_labels(self._node)
            or bool(adding and document.samples_by_label)
        )
        document.select_samples({*samples, *(document.samples if adding else ())}, by_label)

    def hover_text(self, place: QPointF) -> str:
        for box in (
            box for box in (self.box, *self._strips) if box.sceneBoundingRect().contains(place)
        ):
            at, pixel = box.mapSceneToView(place), box.viewPixelSize()
            return next(filter(None, (drawn.hover(at, pixel) for drawn in reversed(box.drawn))), "")
        return ""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons():
            text = self.hover_text(self.mapToScene(event.position().toPoint()))
            QToolTip.showText(event.globalPosition().toPoint(), tip(text), self)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        moves = {
            Qt.Key.Key_Left: (-1, 0),
            Qt.Key.Key_Right: (1, 0),
            Qt.Key.Key_Up: (0, 1),
            Qt.Key.Key_Down: (0, -1),
        }
        self._moved |= event.key() in moves or event.text() in ("+", "=", "-")
        key, view = Qt.Key(event.key()), self.box.viewRect()
        if key in moves:
            upward = -1 if self.box.yInverted() else 1
            self.box.translateBy(
                x=moves[key][0] * view.width() / 8, y=moves[key][1] * upward * view.height() / 8
            )
        elif event.text() in ("+", "=", "-"):
            self.box.scaleBy((1.25 if event.text() == "-" else 0.8,) * 2)
        elif key == Qt.Key.Key_Escape:
            self._document.select_samples(())
        elif key == Qt.Key.Key_Home:
            self.reset()
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        QToolTip.hideText()
        super().leaveEvent(event)

    def _arrange(self, plot: Plot) -> None:
        self.ci.clear()
        self._strips, last = [], len(plot.above)
        self.ci.addItem(self._axes[1], last, 0)
        self.ci.addItem(self.box, last, 1)
        self.ci.addItem(self._axes[0], last + 1, 1)
        for index, strip in enumerate((*plot.above, *plot.beside)):
            box = _Box(self)
            box.setMouseEnabled(False, False)
            self._strips.append(box)
            if index < last:
                box.setFixedHeight(strip.thickness)
                self.ci.addItem(box, index, 1)
                self.ci.addItem(StripLabel(strip.label, strip.thickness), index, 0)
            else:
                box.setFixedWidth(strip.thickness)
                self.ci.addItem(box, last, 2 + index - last)

    def _align_strips(self, *changed: object) -> None:
        if self.plot is None:
            return
        x, y = self.box.viewRange()
        for index, (box, strip) in enumerate(
            zip(self._strips, (*self.plot.above, *self.plot.beside), strict=False)
        ):
            above = index < len(self.plot.above)
            own = None if changed else style.bounds(strip.layers, int(above), Axis())
            box.invertY(not above and self.plot.y.reversed)
            box.setRange(xRange=x if above else own, yRange=own if above else y, padding=0)

    def _note_move(self) -> None:
        self._moved = True

    def _light(self) -> None:
        for box in (self.box, *self._strips):
            for drawn in box.drawn:
                drawn.light(self._document.samples)
