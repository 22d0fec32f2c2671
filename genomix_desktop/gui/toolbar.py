"""The bar on top: the project's name, Run and Stop, and the exports."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QToolBar

from ..api.words import duration
from .document import Document
from .icons import icon
from .widgets import STRETCH, ShortLabel, button, holding, row, tip


class TopBar(QToolBar):
    def __init__(self, document: Document, actions: dict[str, QAction], exports: QMenu) -> None:
        super().__init__("Run")
        self._document, self._actions = document, actions
        self.setObjectName("top")
        self.setMovable(False)
        self.toggleViewAction().setVisible(False)
        self.name, self.saved, self.activity = (
            ShortLabel(look="title"),
            ShortLabel(look="help"),
            ShortLabel(look="help"),
        )
        self.run, self.stop = self._button("Run", "run", "primary"), self._button("Stop", "stop")
        self.keep_best, self.report = (
            self._button("Stop, keep best", "keep_best"),
            self._button("Report", "report"),
        )
        self.run.setIcon(icon("play", "#FFFFFF"))
        self.stop.setIcon(icon("stop"))
        self.run.setIconSize(QSize(16, 16))
        self.export = button("Export…")
        self.export.setMenu(exports)
        left = holding(row(self.name, self.saved, STRETCH, gap=10))
        right = holding(
            row(self.keep_best, self.activity, STRETCH, self.export, self.report, gap=8)
        )
        for side in (left, right):
            side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        parts = row(left, self.run, self.stop, right, gap=8)
        parts.setStretch(0, 4)
        parts.setStretch(3, 5)
        whole = holding(parts)
        whole.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(whole)
        document.progressed.connect(self._refresh)
        self._refresh()

    def _button(self, text: str, name: str, look: str = "") -> QPushButton:
        action = self._actions[name]
        made = button(text, action.trigger, look)
        made.setToolTip(tip(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)))
        made.setEnabled(action.isEnabled())
        action.enabledChanged.connect(made.setEnabled)
        return made

    def _refresh(self) -> None:
        document = self._document
        jobs = [job for job in document.session.jobs if not job.cancelled]
        self.name.setText(document.name)
        self.saved.setText("not saved" if document.unsaved else "saved" if document.path else "")
        self.keep_best.setVisible(any(job.can_keep_best for job in jobs))
        left = max((job.seconds_left or 0 for job in jobs), default=0)
        running = f"{len(jobs)} running" + (f" · about {duration(left)} left" if left >= 1 else "")
        self.activity.setText(running if jobs else "")
