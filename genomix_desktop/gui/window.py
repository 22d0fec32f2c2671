"""The one window: welcome screen, guided start or canvas, with the panels around it."""

from __future__ import annotations

from concurrent.futures import Future
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QStackedWidget, QWidget

from ..engine.pipeline import Pipeline
from ..engine.session import Session, available_cores
from .background import in_background
from .icons import node_icon
from .preferences import Preferences
from .theme import apply_style, apply_theme
from .welcome import Welcome
from .widgets import ask, label, with_native_keys

if TYPE_CHECKING:
    from .document import Document
    from .guide import Guide
    from .project_files import ProjectFiles

MENUS = ("&File", "&Edit", "&View", "&Run", "&Plugins", "&Help")
_AREA = Qt.DockWidgetArea
_LATER = (
    ".menus",
    ".guide",
    ".toolbar",
    ".canvas.view",
    ".inspector.panel",
    ".inspector.spans",
    ".views.results",
    "numpy.ma",  # Or the first plot's `np.unique` would import it, in the window's thread.
)
"""Imported in the background, once the welcome screen is up."""


class MainWindow(QMainWindow):
    prepared = Signal()
    """The window is painted, and its last parts are in place."""

    def __init__(self, session: Session) -> None:
        apply_style()
        super().__init__()
        self._session, self.preferences = session, Preferences()
        self.welcome = welcome = Welcome(session.registry, self.preferences)
        welcome.dropped.connect(lambda paths: self.files.open_any(paths))
        welcome.data_wanted.connect(lambda: self.files.choose_data())
        welcome.project_wanted.connect(lambda: self.files.choose_project())
        welcome.empty_wanted.connect(lambda: self.files.start(Pipeline()))
        welcome.example_chosen.connect(lambda template: self._guide().start_example(template))
        welcome.start_chosen.connect(lambda start: self._guide().start_from(start))
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.setCentralWidget(self.pages)
        self.headings = [self.menuBar().addMenu(title) for title in MENUS]
        self.toast = label(look="toast", wrap=True)
        self.toast.setParent(self)
        self.toast.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.toast.hide()
        self._toast_timer = QTimer(self, singleShot=True)
        self._toast_timer.timeout.connect(self.toast.hide)
        self._painted = self.ready = False
        self._layout = self.preferences.bytes("layout")

        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        # Last, since under a style sheet every widget is styled again when it gets a parent.
        apply_theme(self.preferences.text("theme", "system"))
        self._apply_preferences()
        self.setWindowTitle("Genomix")
        if not self.restoreGeometry(self.preferences.bytes("geometry")):
            room = self.screen().availableGeometry()
            self.resize(min(1500, room.width()), min(940, room.height() - 28))

    @cached_property
    def document(self) -> Document:
        """Like `files`, it is imported and made only once the welcome screen is up."""
        from .document import Document

        document = Document(self._session, self)
        document.told.connect(self.tell)
        document.opened.connect(self.show_canvas)
        document.progressed.connect(self._show_title)
        return document

    @cached_property
    def files(self) -> ProjectFiles:
        from .project_files import ProjectFiles

        return ProjectFiles(
            self, self.document, self.preferences, lambda paths: self._guide().start_files(paths)
        )

    def _finish_building(self) -> None:
        """All that the welcome screen does not need."""
        if self.ready:
            return
        from .canvas.view import Canvas
        from .editing import Editing
        from .exporting import Exporting
        from .guide import Guide
        from .inspector.panel import Inspector
        from .menus import Menus
        from .node_list import Palette
        from .toolbar import TopBar
        from .views.results import ResultsPanel

        document = self.document
        self.editing, self.exporting = Editing(document), Exporting(self, document, self.files)
        self.canvas = Canvas(document, self.editing)
        self.guide: Guide = Guide(document, self.editing, self.files)
        self.inspector = Inspector(document, self.editing)
        self.results = ResultsPanel(document, self.editing, self.exporting)
        self.nodes = Palette(
            document.registry.nodes.values(), with_native_keys("Search nodes  (Ctrl+K)")
        )
        self.pages.addWidget(self.guide)
        self.pages.addWidget(self.canvas)
        self.docks = {
            "palette": self._dock("Nodes", _AREA.LeftDockWidgetArea, self.nodes),
            "inspector": self._dock("Inspector", _AREA.RightDockWidgetArea, self.inspector),
            "results": self._dock("Results", _AREA.BottomDockWidgetArea, self.results),
        }
        self.setCorner(Qt.Corner.BottomLeftCorner, _AREA.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _AREA.RightDockWidgetArea)
        self.menus = Menus(self)
        self.bar = TopBar(document, self.menus.actions, self.menus.exports)
        self.addToolBar(self.bar)
        self.nodes.chosen.connect(self.canvas.add)
        self.guide.started.connect(lambda: self._show(self.guide))
        self.guide.finished.connect(self.show_canvas)
        self.canvas.node_opened.connect(self.inspector.focus_first)
        self.canvas.project_dropped.connect(self.files.open, Qt.ConnectionType.QueuedConnection)
        self.inspector.renamed.connect(self.canvas.setFocus)
        self.inspector.help_wanted.connect(self.show_help)
        self.ready = True
        self._show(self.welcome)
        # A project that was opened this early is not on the canvas yet.
        self.canvas.board.mirror()

    def _guide(self) -> Guide:
        self._finish_building()
        return self.guide

    def show_welcome(self) -> None:
        if self.files.start(Pipeline()):
            self.welcome.refresh()
            self._show(self.welcome)

    def show_canvas(self) -> None:
        self._finish_building()
        self._show(self.canvas)
        self.canvas.setFocus()
        self.canvas.fit()

    def search(self) -> None:
        if self.pages.currentWidget() is not self.canvas:
            self.show_canvas()
        self.canvas.search()

    def show_help(self, type: str) -> None:
        from .dialogs import show_help

        show_help(self, self.document.registry, type)

    def tell(self, text: str) -> None:
        """A message that fades by itself."""
        self.toast.setText(text)
        width = min(560, self.toast.fontMetrics().horizontalAdvance(text) + 40)
        self.toast.resize(width, self.toast.heightForWidth(width))
        self._place_toast()
        self.toast.show()
        self.toast.raise_()
        self._toast_timer.start(2500 + 45 * len(text))

    def enlarge_results(self) -> None:
        enlarged = self.menus.actions["enlarge"].isChecked()
        self.docks["palette"].setVisible(not enlarged and self.pages.currentWidget() is self.canvas)
        self.docks["inspector"].setVisible(not enlarged)
        share = 0.9 if enlarged else 0.48
        self.resizeDocks(
            [self.docks["results"]], [int(self.height() * share)], Qt.Orientation.Vertical
        )

    def focus_next_panel(self) -> None:
        stops = (self.canvas, self.inspector, self.results, self.nodes)
        focused = QApplication.focusWidget()
        at = next(
            (
                i
                for i, stop in enumerate(stops)
                if focused and (stop is focused or stop.isAncestorOf(focused))
            ),
            -1,
        )
        (
            self.canvas.setFocus,
            self.inspector.focus_first,
            self.results.tabs.setFocus,
            self.nodes.field.setFocus,
        )[(at + 1) % 4]()
        if QApplication.focusWidget() is focused:
            self.nodes.field.setFocus()

    def choose_theme(self, choice: str) -> None:
        self.preferences.put("theme", choice)
        self._restyle()

    def edit_preferences(self) -> None:
        from .dialogs import edit_preferences

        if edit_preferences(self, self.preferences):
            self._apply_preferences()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._painted:
            self._painted = True
            QTimer.singleShot(0, self, self._prepare)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_toast()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.ready:
            self.document.recheck_files()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._finish_building()
        waiting = "An export is still being written. Quit anyway?"
        stays = self.exporting.pending and ask(self, waiting, ("Quit", "Wait")) == "Wait"
        if stays or not self.files.may_leave():
            event.ignore()
            return
        self._remember_layout()
        self.preferences.put("layout", self._layout)
        self.preferences.put("geometry", self.saveGeometry())
        self.files.close()
        self.document.close()

    def _prepare(self) -> None:
        """In several turns of the event loop, each too short to be felt."""

        def draw_icons(future: Future[object]) -> None:
            for spec in self._session.registry.nodes.values():
                node_icon(spec)
            QTimer.singleShot(1, self, build)

        def build() -> None:
            self._finish_building()
            self.prepared.emit()

        self._session.warm_up()
        in_background(
            self, lambda: [import_module(name, __package__) for name in _LATER], draw_icons
        )

    def _dock(self, title: str, area: Qt.DockWidgetArea, panel: QWidget) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setWidget(panel)
        dock.setTitleBarWidget(QWidget())
        dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self.addDockWidget(area, dock)
        return dock

    def _remember_layout(self) -> None:
        if (
            self.pages.currentWidget() is self.canvas
            and not self.menus.actions["enlarge"].isChecked()
        ):
            self._layout = self.saveState()

    def _show(self, page: QWidget) -> None:
        if page is self.pages.currentWidget() and page is not self.welcome:
            return
        self._remember_layout()
        self.pages.setCurrentWidget(page)
        for part in (self.bar, *self.docks.values()):
            part.setVisible(page is not self.welcome)
        if page is self.welcome or (page is self.canvas and self.restoreState(self._layout)):
            return
        self.docks["palette"].setVisible(page is self.canvas)
        self.resizeDocks(
            [self.docks["palette"], self.docks["inspector"]], [216, 300], Qt.Orientation.Horizontal
        )
        self.resizeDocks(
            [self.docks["results"]], [int(self.height() * 0.48)], Qt.Orientation.Vertical
        )

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.document.name}{' •' * self.document.unsaved} – Genomix")

    def _place_toast(self) -> None:
        area = self.pages.geometry()
        self.toast.move(
            area.center().x() - self.toast.width() // 2, area.bottom() - self.toast.height() - 14
        )

    def _apply_preferences(self) -> None:
        session = self._session
        session.cores = int(self.preferences.text("cores", "0")) or available_cores()
        session.scheduler = self.preferences.text("scheduler")

    def _restyle(self) -> None:
        apply_theme(self.preferences.text("theme", "system"))
        if self.ready:
            self.canvas.board.restyle()
            self.results.restyle()
