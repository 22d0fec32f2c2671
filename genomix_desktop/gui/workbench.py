"""The window's pages and panels: welcome screen, guided start or canvas, and the docks around."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QStackedWidget, QWidget

from ..engine.pipeline import Pipeline
from ..engine.session import Session, available_cores
from . import dialogs
from .canvas.view import Canvas
from .document import Document
from .editing import Editing
from .exporting import Exporting
from .guide import Guide
from .inspector.panel import Inspector
from .node_list import Palette
from .preferences import Preferences
from .project_files import ProjectFiles
from .theme import apply_theme
from .views.results import ResultsPanel
from .welcome import Welcome
from .widgets import ask, label, with_native_keys

_AREA = Qt.DockWidgetArea


class Workbench(QMainWindow):
    welcome_left = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.preferences, self.document = Preferences(), Document(session, self)
        document, self._enlarged = self.document, False
        self._layout = self.preferences.bytes("layout")
        self.files = files = ProjectFiles(
            self, document, self.preferences, lambda paths: self.guide.start_files(paths)
        )
        self.editing, self.exporting = Editing(document), Exporting(self, document, files)
        self.welcome = Welcome(session.registry, self.preferences)
        self.canvas = Canvas(document, self.editing)
        document.opened.connect(self.show_canvas)
        self.guide: Guide = Guide(document, self.editing, files)
        self.pages = QStackedWidget()
        for page in (self.welcome, self.guide, self.canvas):
            self.pages.addWidget(page)
        self.setCentralWidget(self.pages)

        self.inspector = Inspector(document, self.editing)
        self.results = ResultsPanel(document, self.editing, self.exporting)
        prompt = with_native_keys("Search nodes  (Ctrl+K)")
        self.nodes = Palette(session.registry.nodes.values(), prompt)
        self.docks = {
            "palette": self._dock("Nodes", _AREA.LeftDockWidgetArea, self.nodes),
            "inspector": self._dock("Inspector", _AREA.RightDockWidgetArea, self.inspector),
            "results": self._dock("Results", _AREA.BottomDockWidgetArea, self.results),
        }
        self.setCorner(Qt.Corner.BottomLeftCorner, _AREA.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _AREA.RightDockWidgetArea)

        self.toast = label(look="toast", wrap=True)
        self.toast.setParent(self)
        self.toast.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.toast.hide()
        self._toast_timer = QTimer(self, singleShot=True)
        self._connect()
        self._apply_preferences()

    def _connect(self) -> None:
        welcome, files = self.welcome, self.files
        welcome.dropped.connect(files.open_any)
        welcome.data_wanted.connect(files.choose_data)
        welcome.project_wanted.connect(files.choose_project)
        welcome.empty_wanted.connect(lambda: files.start(Pipeline()))
        welcome.example_chosen.connect(self.guide.start_example)
        welcome.start_chosen.connect(self.guide.start_from)
        self.document.told.connect(self.tell)
        self.document.progressed.connect(self._show_title)
        self.nodes.chosen.connect(self.canvas.add)
        self.guide.started.connect(lambda: self._show(self.guide))
        self.guide.finished.connect(self.show_canvas)
        self.canvas.node_opened.connect(self.inspector.focus_first)
        self.canvas.project_dropped.connect(files.open, Qt.ConnectionType.QueuedConnection)
        self.inspector.renamed.connect(self.canvas.setFocus)
        self.inspector.help_wanted.connect(self.show_help)
        self._toast_timer.timeout.connect(self.toast.hide)
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    def show_welcome(self) -> None:
        if self.files.start(Pipeline()):
            self.welcome.refresh()
            self._show(self.welcome)

    def show_canvas(self) -> None:
        self._show(self.canvas)
        self.canvas.setFocus()
        self.canvas.fit()

    def search(self) -> None:
        if self.pages.currentWidget() is not self.canvas:
            self.show_canvas()
        self.canvas.search()

    def show_help(self, type: str) -> None:
        dialogs.show_help(self, self.document.registry, type)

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
        self._enlarged = enlarged = not self._enlarged
        self.docks["palette"].setVisible(not enlarged and self.pages.currentWidget() is self.canvas)
        self.docks["inspector"].setVisible(not enlarged)
        share = 0.9 if enlarged else 0.48
        self.resizeDocks(
            [self.docks["results"]], [int(self.height() * share)], Qt.Orientation.Vertical
        )

    def focus_next_panel(self) -> None:
        onwards: dict[QWidget, Callable[[], None]] = {
            self.canvas: self.inspector.focus_first,
            self.inspector: self.results.tabs.setFocus,
            self.results: self.nodes.field.setFocus,
        }
        focused = QApplication.focusWidget()
        moves = (move for panel, move in onwards.items() if focused and panel.isAncestorOf(focused))
        next(moves, self.canvas.setFocus)()
        if QApplication.focusWidget() is focused:
            self.nodes.field.setFocus()

    def choose_theme(self, choice: str) -> None:
        self.preferences.put("theme", choice)
        self._restyle()

    def edit_preferences(self) -> None:
        if dialogs.edit_preferences(self, self.preferences):
            self._apply_preferences()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_toast()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.document.recheck_files()

    def closeEvent(self, event: QCloseEvent) -> None:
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

    def _dock(self, title: str, area: Qt.DockWidgetArea, panel: QWidget) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setWidget(panel)
        dock.setTitleBarWidget(QWidget())
        dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self.addDockWidget(area, dock)
        dock.hide()
        return dock

    def _remember_layout(self) -> None:
        if self.pages.currentWidget() is self.canvas and not self._enlarged:
            self._layout = self.saveState()

    def _show(self, page: QWidget) -> None:
        if page is self.pages.currentWidget() and page is not self.welcome:
            return
        self._remember_layout()
        self.pages.setCurrentWidget(page)
        for part in self.docks.values():
            part.setVisible(page is not self.welcome)
        self.welcome_left.emit(page is not self.welcome)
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
        self.setWindowTitle(
            f"{self.document.name}{' •' if self.document.unsaved else ''} – Genomix"
        )

    def _place_toast(self) -> None:
        area = self.pages.geometry()
        self.toast.move(
            area.center().x() - self.toast.width() // 2, area.bottom() - self.toast.height() - 14
        )

    def _apply_preferences(self) -> None:
        session = self.document.session
        session.cores = int(self.preferences.text("cores", "0")) or available_cores()
        session.scheduler = self.preferences.text("scheduler")

    def _restyle(self) -> None:
        apply_theme(self.preferences.text("theme", "system"))
        self.canvas.board.restyle()
        self.results.restyle()
