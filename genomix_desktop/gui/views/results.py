"""The results panel: the selected node's finding, plots and tables, with pinned views beside."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QSplitter, QTabBar, QWidget

from ...api import About, Plot, Question, Result, Table, count
from ..document import Document
from ..editing import Editing
from ..exporting import Exporting
from ..widgets import (
    STRETCH,
    Banner,
    ShortLabel,
    Slot,
    button,
    column,
    discard,
    for_window,
    holding,
    icon_button,
    label,
    literal,
    row,
    rule,
    scrolling,
    spoken,
)
from .chips import Chips
from .columns_card import COLUMNS, ColumnsCard
from .design_card import CLASSES, DESIGN, DesignCard, sets_roles
from .pages import NOTES, OVERVIEW, PREVIEW, STUDY, TABLES, Views, answers_to, headline, pages_of
from .table_card import TableCard

if TYPE_CHECKING:
    from .plot_card import PlotCard

ROW_HEIGHT = 230


@dataclass
class _Pin:
    node: str
    name: str
    card: PlotCard | TableCard
    heading: ShortLabel
    frame: QWidget
    result: Result | None = None


class ResultsPanel(QSplitter):
    def __init__(self, document: Document, editing: Editing, exporting: Exporting) -> None:
        super().__init__()
        self._document, self._exporting = document, exporting
        self._node: str | None = None
        self._result: Result | None = None
        self._pages: dict[str, Views] = {}
        self._page = OVERVIEW
        self.cards: dict[str, PlotCard | TableCard] = {}
        self.pins: list[_Pin] = []
        self._colourings: dict[tuple[str, str], str] = {}
        """What the user coloured each view by, so that it lasts when the view is made again."""

        self.tabs = QTabBar(expanding=False, usesScrollButtons=True)
        self.tabs.setAccessibleName("Result pages")
        self.tabs.currentChanged.connect(self._turn_to)
        self.finding, self.note = Banner(), label(look="help", wrap=True)
        for text in (self.finding, self.note):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.run = button("Run up to here", lambda: document.run([self._node or ""]))
        self.selected = label(look="muted")
        self.subset = button("Make a subset", editing.add_subset, "link")
        clear = icon_button("close", "Clear the selection", lambda: document.select_samples(()))
        self._selection = holding(row(self.selected, self.subset, clear, gap=8))
        self.tables = QTabBar(expanding=False, usesScrollButtons=True)
        self.tables.setAccessibleName("Tables")
        self.tables.setObjectName("pills")
        self.tables.currentChanged.connect(lambda: self._show_page(TABLES))
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(18)
        self._question: Question | None = None
        self.answers = Slot()
        banner = row(self.finding, self.answers, self.run)
        banner.setStretch(0, 1)
        self.chips = Chips(document, editing)
        tables = row(self.tables, STRETCH)
        body = column(banner, self.chips, self.note, tables, self._grid, margin=10)
        body.setStretch(4, 1)
        self._top = holding(column(row(self.tabs, STRETCH, self._selection), rule(), gap=0))
        self.addWidget(holding(column(self._top, scrolling(holding(body, "sheet")), gap=0)))
        self.setChildrenCollapsible(False)
        self.setMinimumHeight(170)
        document.progressed.connect(self.refresh)
        document.selected.connect(self.refresh)
        document.samples_selected.connect(self._show_selection)
        document.opened.connect(self._colourings.clear)
        document.opened.connect(self._forget)
        self._show_selection()
        self.refresh()

    def restyle(self) -> None:
        pinned = [(pin.node, pin.name) for pin in self.pins]
        self._forget()
        for node, name in pinned:
            self.pin(node, name)

    def refresh(self) -> None:
        document, node = self._document, self._document.current
        spec = document.spec(node) if node else None
        # An optimizer's work shows on the node that it searches.
        if (
            node
            and spec
            and spec.gives == "optimizer"
            and len(wires := document.pipeline.out_of(node)) == 1
        ):
            node = wires[0].target
        status = document.session.status(node) if node else None
        result = status.result if status else None
        if node != self._node:
            self._show_views({})
            self._page = OVERVIEW
        # The design is being edited, and must keep its place and the focus while it is read again.
        editing = (
            node == self._node
            and self._page in (STUDY, spoken(COLUMNS))
            and status
            and status.state == "running"
        )
        if node != self._node or (result is not self._result and not editing):
            self._node, self._result = node, result
            self._show_pages(pages_of(result) if result else {})

        text, look = (
            headline(status, document.title(node))
            if node and status
            else ("Select a node to see its results.", "neutral")
        )
        doubtful = (
            status is not None
            and (not status.current or status.state == "partial")
            and status.state != "running"
        )
        page = self._page if self._page in self._pages else OVERVIEW
        self.finding.say(text, look)
        self.finding.setVisible(page == OVERVIEW or doubtful)
        runnable = (
            doubtful
            and status is not None
            and status.state != "queued"
            and node in document.session.plan.steps
        )
        self.chips.display(result.verdicts if result and page == OVERVIEW and not doubtful else {})
        self._offer(status.question if status else None)
        self.run.setVisible(runnable and not self._question)
        notes = [*map(for_window, result.notes)] if result else []
        more = f" ({len(notes) - 1} more under Notes)" if len(notes) > 1 else ""
        self.note.setText("\n\n".join(notes) if page == NOTES else "".join(notes[:1]) + more)
        self.note.setVisible(bool(notes) and page in (OVERVIEW, NOTES))
        self._refresh_pins()

    def _offer(self, question: Question | None) -> None:
        if question is not self._question:
            self._question = question
            answers = answers_to(question).items() if question else ()
            buttons = (
                button(literal(text), partial(self._answer, values), "primary")
                for text, values in answers
            )
            self.answers.hold(holding(row(*buttons, gap=6)))
        self.answers.setVisible(question is not None)

    def _answer(self, values: Mapping[str, object]) -> None:
        assert self._node
        self._document.set_values(self._node, values, "Answer")
        self._document.run([self._node])

    def pin(self, node: str, name: str) -> None:
        view = self._view(node, name)
        if view is not None:
            heading = ShortLabel(look="heading")
            card = self._card(
                node, name, view, "pin-off-outline", "Unpin", lambda: self._unpin(pin)
            )
            pin = _Pin(
                node, name, card, heading, holding(column(heading, card, margin=10), "sheet")
            )
            self.pins.append(pin)
            self.addWidget(pin.frame)
            self.setSizes([2000, *[1100] * len(self.pins)])
            self._refresh_pins()
            self._show_pages(self._pages)

    def _view(self, node: str, name: str) -> Plot | Table | None:
        result = (
            self._document.session.status(node).result
            if node in self._document.pipeline.nodes
            else None
        )
        pages = pages_of(result).values() if result else ()
        return next((views[name] for views in pages if name in views), None)

    def _refresh_pins(self) -> None:
        for pin in list(self.pins):
            if pin.node not in self._document.pipeline.nodes:
                self._unpin(pin)
                continue
            status = self._document.session.status(pin.node)
            state = "" if status.state in ("done", "note", "doubt") else f" · {status.state}"
            pin.heading.setText(self._document.title(pin.node) + state)
            if status.result is not pin.result:
                pin.result, view = status.result, self._view(pin.node, pin.name)
                pin.card.setVisible(view is not None or status.state == "running")
                _display(pin.card, view, pin.result)

    def _unpin(self, pin: _Pin) -> None:
        self.pins.remove(pin)
        discard(pin.frame)
        self._show_pages(self._pages)

    def _forget(self) -> None:
        for pin in list(self.pins):
            self._unpin(pin)
        self._show_views({})
        self._node = self._result = None
        self._show_pages({})
        self.refresh()

    def _show_pages(self, pages: dict[str, Views]) -> None:
        self._pages = pages
        page = self._page if self._page in pages else OVERVIEW
        _set_tabs(self.tabs, list(pages), list(pages).index(page) if pages else -1)
        _set_tabs(
            self.tables,
            [spoken(name) for name in pages.get(TABLES, ())],
            self.tables.currentIndex(),
        )
        self._top.setVisible(bool(pages))
        self.tabs.updateGeometry()
        self._show_page(page)

    def _turn_to(self, index: int) -> None:
        self._page = list(self._pages)[index]
        self._show_page(self._page)
        self.refresh()

    def _show_page(self, page: str) -> None:
        views = self._pages.get(page, {})
        self.tables.setVisible(page == TABLES)
        self._show_views(
            dict([list(views.items())[self.tables.currentIndex()]]) if page == TABLES else views
        )

    def _show_views(self, views: Views) -> None:
        node = self._node or ""
        for name in [name for name in self.cards if name not in views]:
            self._grid.removeWidget(self.cards[name])
            discard(self.cards.pop(name))
        room = self.width() // (1 + 0.55 * len(self.pins))
        across = min(
            len(views),
            3 if len(views) == 3 and room > 1000 else 1 if self.pins and room < 700 else 2,
        )
        for place, (name, view) in enumerate(views.items()):
            if name not in self.cards:
                self.cards[name] = self._card(
                    node, name, view, "pin-outline", "Pin beside", partial(self.pin, node, name)
                )
            card = self.cards[name]
            card.setMinimumHeight(ROW_HEIGHT if len(views) > across else 0)
            self._grid.addWidget(card, place // across, place % across)
            _display(card, view, self._result)
        for place, share in enumerate((5, 2, 0) if DESIGN in views else (1, 1, 1)):
            self._grid.setColumnStretch(place, share if place < max(1, across) else 0)
        self._grid.setRowStretch(0, 1)

    def _card(
        self,
        node: str,
        name: str,
        view: Plot | Table,
        glyph: str,
        purpose: str,
        act: Callable[[], None],
    ) -> PlotCard | TableCard:
        pin = icon_button(glyph, purpose, act)
        if isinstance(view, Table):
            editors = {DESIGN: DesignCard, CLASSES: DesignCard, COLUMNS: ColumnsCard}
            edits = name in editors and sets_roles(self._document, node)
            kind = editors[name] if edits else TableCard
            return kind(self._document, self._exporting, node, name, pin)
        from .plot_card import PlotCard  # It brings pyqtgraph, which is slow to import.

        card = PlotCard(
            self._document, self._exporting, node, pin, self._colourings.get((node, name), "")
        )
        card.coloured.connect(partial(self._colourings.__setitem__, (node, name)))
        return card

    def _show_selection(self) -> None:
        chosen = len(self._document.samples)
        self._selection.setVisible(chosen > 0)
        self.selected.setText(f"{count(chosen, 'sample')} selected")
        self.subset.setVisible(bool(self._document.registry.node_for("selection")))


def _set_tabs(bar: QTabBar, titles: list[str], current: int) -> None:
    with QSignalBlocker(bar):
        if [bar.tabText(index) for index in range(bar.count())] != [*map(literal, titles)]:
            while bar.count():
                bar.removeTab(0)
            for title in titles:
                bar.addTab(literal(title))
        bar.setCurrentIndex(current)


def _display(card: PlotCard | TableCard, view: Plot | Table | None, result: Result | None) -> None:
    if isinstance(card, TableCard) and isinstance(view, Table):
        previews = result and result.tables.get(PREVIEW) is view
        card.display(view, _preview_caption(view, result.about) if result and previews else "")
    elif not isinstance(card, TableCard) and isinstance(view, Plot):
        card.display(view)


def _preview_caption(preview: Table, about: About | None) -> str:
    """What the preview leaves out."""
    if about is None:
        return ""
    features = sum(column.dtype.kind != "U" for column in preview.columns.values())
    shares = {"samples": (len(preview), about.samples), "features": (features, about.features)}
    parts = [f"{some} of {all:,} {what}" for what, (some, all) in shares.items() if some < all]
    return f"Only the first {' and '.join(parts)}" if parts else ""
