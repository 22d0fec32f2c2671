"""A plot with its title, legend and tools."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QWidget, QWidgetAction

from ...api import Groups, Image, Plot, Points, UserError
from ..background import in_background
from ..document import Document
from ..exporting import Exporting
from ..widgets import STRETCH, ShortLabel, column, icon_button, literal, popup_menu, row
from . import colouring
from .legend import Legend
from .plot_view import PlotView

MOST_COLUMNS_OFFERED = 16
"""Any other can be typed."""


class PlotCard(QWidget):
    coloured = Signal(str)

    def __init__(
        self, document: Document, exporting: Exporting, node: str, pin: QWidget, colouring: str
    ) -> None:
        super().__init__()
        self._colouring = colouring
        self._document, self._exporting, self._node = document, exporting, node
        self._original: Plot | None = None
        self.title, self.view, self.legend = (
            ShortLabel(look="strong"),
            PlotView(document, node),
            Legend(),
        )
        self.finder = QLineEdit(placeholderText="Find a gene")
        self.finder.setAccessibleName("Find a row by name")
        self.finder.setMaximumWidth(130)
        self.finder.hide()
        self.magnifier = icon_button("magnify", "Find a gene or sample", self._show_finder)
        self.finder.returnPressed.connect(self._find_row)
        self.lasso = icon_button(
            "lasso", "Drag to select samples; switch off to pan", self._switch_tool
        )
        self.lasso.setCheckable(True)
        self.lasso.setChecked(True)
        self.colour = icon_button(
            "palette-outline", "Colour by a column or gene", self._offer_colours
        )
        self.more = icon_button("export-variant", "Copy or save this figure")
        self.more.clicked.connect(
            lambda: self._offer_menu(self.more.mapToGlobal(self.more.rect().bottomLeft()))
        )
        head = row(
            self.title,
            STRETCH,
            self.finder,
            self.magnifier,
            self.lasso,
            self.colour,
            pin,
            self.more,
            gap=0,
        )
        rows = column(head, self.view, self.legend, gap=3)
        rows.setStretch(1, 1)
        self.setLayout(rows)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(lambda at: self._offer_menu(self.mapToGlobal(at)))

    @property
    def plot(self) -> Plot:
        assert self.view.plot is not None
        return self.view.plot

    def display(self, plot: Plot) -> None:
        if plot is not self._original:
            self._original = plot
            self._show(plot)
            if self._colouring and self.view.has_sample_points:
                self.colour_by(self._colouring)

    def colour_by(self, name: str) -> None:
        """By a sample column or a feature; an empty name restores the plot's own colours."""
        session, plot = self._document.session, self._original
        step = session.plan.steps.get(self._node)
        if step is None or plot is None:
            return
        columns = colouring.sample_columns(step, session, self._document.saw_labels(self._node))
        if name and name not in columns and session.restore_data(step):
            self._document.watch()
            QTimer.singleShot(200, self, lambda: self.colour_by(name))
            return

        def work() -> Plot:
            if name not in columns:
                return (
                    colouring.coloured(plot, *colouring.gene_values(step, session, name))
                    if name
                    else plot
                )
            table, result = columns[name]
            marks = (
                mark for each in result.plots for mark in each.layers if isinstance(mark, Points)
            )
            known: Groups | None = next((mark.groups for mark in marks if mark.groups), None)
            return colouring.coloured(
                plot, name, *colouring.column_values(name, table), known.names if known else ()
            )

        def show(future: Future[Plot]) -> None:
            try:
                if plot is self._original:
                    self._show(future.result())
                    self._colouring = name
                    self.coloured.emit(name)
            except UserError as error:
                self._document.told.emit(str(error))

        in_background(self, work, show)

    def _show(self, plot: Plot) -> None:
        self.title.setText(plot.title)
        self.view.show_plot(plot)
        self.legend.show_plot(plot)
        self.lasso.setVisible(self.view.has_sample_points)
        self.colour.setVisible(self.view.has_sample_points)
        images = [mark for mark in plot.layers if isinstance(mark, Image)]
        self.magnifier.setVisible(bool(images) and len(plot.y.ticks) > 10)
        self.finder.setPlaceholderText(
            "Find a sample" if images and images[0].row_samples is not None else "Find a gene"
        )
        self._switch_tool()

    def _show_finder(self) -> None:
        self.finder.setVisible(not self.finder.isVisible())
        self.finder.setFocus()

    def _switch_tool(self) -> None:
        self.view.lassoing = self.view.has_sample_points and self.lasso.isChecked()

    def _find_row(self) -> None:
        wanted, names = (
            self.finder.text().strip().casefold(),
            np.asarray(self.plot.y.ticks).tolist(),
        )
        tests: tuple[Callable[[str], bool], ...] = (wanted.__eq__, lambda name: wanted in name)
        found = (
            place for test in tests for place, name in enumerate(names) if test(name.casefold())
        )
        place = next(found, None) if wanted else None
        if place is not None:
            self.view.go_to_row(place)
        elif wanted:
            self._document.told.emit(f"“{self.finder.text().strip()}” is not in this heat map.")
        else:
            self.view.reset()

    def _offer_colours(self) -> None:
        session, menu = self._document.session, popup_menu(self)
        gene, holder = QLineEdit(placeholderText="A gene or column…"), QWidgetAction(menu)
        gene.setAccessibleName("Gene or column to colour by")
        gene.returnPressed.connect(lambda: self.colour_by(gene.text().strip()))
        gene.returnPressed.connect(menu.close)
        holder.setDefaultWidget(gene)
        menu.addAction(holder)
        menu.addAction("As first drawn", lambda: self.colour_by(""))
        step = session.plan.steps.get(self._node)
        for name in list(
            colouring.sample_columns(step, session, self._document.saw_labels(self._node))
            if step
            else ()
        )[:MOST_COLUMNS_OFFERED]:
            menu.addAction(literal(name), partial(self.colour_by, name))
        menu.popup(self.colour.mapToGlobal(self.colour.rect().bottomLeft()))
        gene.setFocus()

    def _offer_menu(self, at: QPoint) -> None:
        menu = popup_menu(self)
        menu.addAction("Copy figure", lambda: self._exporting.copy_figure(self.view.as_seen()))
        menu.addAction("Save figure…", lambda: self._exporting.save_figure(self.view.as_seen()))
        menu.addSeparator()
        menu.addAction("Reset zoom", self.view.reset)
        menu.popup(at)
