"""Work that would hold up the window runs in a thread. This is the one way back from it."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from .widgets import column, label

T = TypeVar("T")

NOTICE_AFTER_MS = 300

# Threads are made as needed. A save must never wait behind exports that take minutes.
_threads = ThreadPoolExecutor(32, "background")


def in_background(owner: QObject, work: Callable[[], T], then: Callable[[Future[T]], Any]) -> None:
    """Call `then` in the window's thread once `work` has ended, if the owner still lives."""
    future, timer = _threads.submit(work), QTimer(owner)

    def look() -> None:
        if future.done():
            timer.stop()
            timer.deleteLater()
            then(future)

    timer.timeout.connect(look)
    timer.start(10)


class _Notice(QDialog):
    def __init__(self, window: QWidget, doing: str) -> None:
        super().__init__(window, modal=True)
        self.setWindowTitle("Genomix")
        self.setMinimumWidth(320)
        bar = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self.setLayout(column(label(doing), bar, gap=12, margin=18))

    def reject(self) -> None:
        """Neither Escape nor its close button ends the work."""


def patiently(window: QWidget, doing: str, work: Callable[[], T]) -> T:
    """`work()`, while the window paints but takes no input. If it lasts, `doing` is shown."""
    future, loop, timer = _threads.submit(work), QEventLoop(), QTimer()
    notice, flags = _Notice(window, doing), QEventLoop.ProcessEventsFlag
    delay = QTimer(notice, singleShot=True)
    delay.timeout.connect(notice.show)
    delay.start(NOTICE_AFTER_MS)
    timer.timeout.connect(loop.quit)
    timer.start(10)
    while not future.done():
        # Input that is merely held back would land, all at once, on whatever comes next.
        loop.exec(flags.AllEvents if notice.isVisible() else flags.ExcludeUserInputEvents)
    timer.stop()
    delay.stop()
    notice.hide()
    notice.deleteLater()
    return future.result()
