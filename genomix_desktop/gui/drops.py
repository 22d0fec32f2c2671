"""Files that arrive from the desktop: dropped on the window, or on its icon in the macOS Dock."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, Qt, QTimer, Signal
from PySide6.QtGui import QDragMoveEvent, QDropEvent, QFileOpenEvent
from PySide6.QtWidgets import QApplication, QWidget

from ..io.file_names import files_in


def dropped_files(data: QMimeData) -> list[Path]:
    return files_in(Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile())


def accept_copy(event: QDropEvent) -> None:
    """As a copy: after a move, a file manager would delete the user's file."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()


class DropPage(QWidget):
    """A page that takes files dropped anywhere on it."""

    dropped = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)

    def dragEnterEvent(self, event: QDragMoveEvent) -> None:
        accept_copy(event) if event.mimeData().hasUrls() else event.ignore()

    dragMoveEvent = dragEnterEvent

    def dropEvent(self, event: QDropEvent) -> None:
        accept_copy(event)
        if files := dropped_files(event.mimeData()):
            # Explorer and the Finder hang until a drop returns, so questions wait until it has.
            QTimer.singleShot(0, self, partial(self.dropped.emit, files))


class Application(QApplication):
    """macOS hands over files as events, one a file, rather than on the command line."""

    files_opened = Signal(object)
    _arrived: tuple[Path, ...] = ()

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        if not self._arrived:
            QTimer.singleShot(0, self, self._hand_over)
        self._arrived += (Path(event.file()),)
        return True

    def _hand_over(self) -> None:
        files, self._arrived = files_in(self._arrived), ()
        self.files_opened.emit(files)
