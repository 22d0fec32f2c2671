"""The first screen: a place to drop files, recent projects, and the templates' examples."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from ..api import Template
from ..api.words import shortened
from ..engine.registry import Registry
from .drops import DropPage
from .preferences import Preferences
from .widgets import STRETCH, Card, Slot, button, column, holding, label, row, scrolling

PAGE_WIDTH = 1000


def by_rank(templates: Iterable[Template]) -> list[Template]:
    return sorted(templates, key=lambda template: (template.rank, template.title))


def card_grid(cards: Sequence[QWidget], across: int = 3) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(10)
    grid.setContentsMargins(0, 0, 0, 0)
    for place, card in enumerate(cards):
        grid.addWidget(card, place // across, place % across)
    for place in range(across):
        grid.setColumnStretch(place, 1)
    return grid


def centred_page(content: QWidget) -> QWidget:
    content.setMaximumWidth(PAGE_WIDTH)
    middle = row(STRETCH, content, STRETCH, margin=16)
    middle.setStretch(1, 100)
    return scrolling(holding(column(STRETCH, middle, STRETCH, gap=0), "backdrop"))


def _card(title: str, text: str, act: Callable[[], None], *foot: QWidget) -> Card:
    lines = (label(title, "strong"), label(text, "muted", wrap=True), STRETCH, *foot)
    return Card(title, column(*lines, gap=2, margin=12), act)


class Welcome(DropPage):
    data_wanted = Signal()
    project_wanted = Signal()
    empty_wanted = Signal()
    example_chosen = Signal(object)
    start_chosen = Signal(object)

    def __init__(self, registry: Registry, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        invitation = label("Drop your data here, or click to choose files", "title")
        kinds = label(
            "Sequences, counts or any table, with a sample sheet and annotation if you have them.",
            "muted",
            wrap=True,
        )
        for text in (invitation, kinds):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.drop = Card(
            "Choose data files",
            column(STRETCH, invitation, kinds, STRETCH, margin=22),
            self.data_wanted.emit,
            "drop",
        )
        self.examples = {
            template.id: _card(
                template.title,
                template.question,
                partial(self.example_chosen.emit, template),
                label(f"Example: {template.example.title}", "help", wrap=True),
            )
            for template in by_rank(registry.templates.values())
        }
        self.starts = {
            start.id: _card(start.title, start.help, partial(self.start_chosen.emit, start))
            for start in registry.starts.values()
        }
        self.empty = button("Start with an empty canvas", self.empty_wanted.emit, "link")
        self._recent = Slot()
        projects = column(
            label("PROJECTS", "heading"),
            self._recent,
            button("Open a project…", self.project_wanted.emit, "link"),
            self.empty,
            STRETCH,
            gap=1,
        )
        top = row(self.drop, projects, gap=24)
        top.setStretch(0, 2)
        top.setStretch(1, 1)
        heading = column(
            label("Genomix", "hero"),
            label("Cluster and classify genomic data, with scores that you can trust.", "muted"),
            gap=0,
        )
        examples = column(
            label("OR TRY AN EXAMPLE", "heading"), card_grid(list(self.examples.values()))
        )
        if self.starts:
            examples.addSpacing(10)
            examples.addWidget(label("OR FETCH PUBLIC DATA", "heading"))
            examples.addLayout(card_grid(list(self.starts.values())))
        self.setLayout(column(centred_page(holding(column(heading, top, examples, gap=18)))))
        self.refresh()

    def refresh(self) -> None:
        links = (
            button(shortened(path.stem, 36), partial(self.dropped.emit, [path]), "link")
            for path in self._preferences.recent[:4]
        )
        self._recent.hold(holding(column(*links, gap=1)))
