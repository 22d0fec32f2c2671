"""The real application on an example. It prints the times of the first result and of the end."""

import os
import sys
import time

from PySide6.QtCore import QTimer

from genomix_desktop.cli.main import main
from genomix_desktop.gui.window import MainWindow


def show_and_watch(window, show=MainWindow.show):
    session, times, timer = window.document.session, [], QTimer(window)

    def look():
        if "result" in session.pipeline.nodes and session.status("result").result:
            times.append(time.time())
            if not session.busy:
                print(times[0], times[-1], flush=True)
                os._exit(0)

    timer.timeout.connect(look)
    timer.start(20)
    show(window)


MainWindow.show = show_and_watch
sys.argv.insert(1, "--example")
main()
