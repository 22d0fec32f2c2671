"""Does one thing in a real window, and prints each timed span of it as a line of JSON."""

import json
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer

from genomix_desktop.api import UserError
from genomix_desktop.engine.project import Project
from tests.benchmarks.in_window import open_window, rest, until

FEATURES = 20_000


@contextmanager
def timed(window, what):
    """To the moment when nothing runs any more."""
    beats, timer = [time.time()], QTimer(timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.time()))
    timer.start(5)
    span = {"what": what, "began": beats[0]}
    yield span
    until(lambda: not window.document.session.busy)
    span["seconds"] = time.time() - span["began"]
    until(lambda: window.document.settled)
    rest(0.15)
    timer.stop()
    try:
        window.document.session.raise_first_error()
    except UserError as error:
        span["failure"] = str(error)
    print(json.dumps({**span, "pause": 1000 * np.diff(beats).max()}), flush=True)


def template(window, name, file=None):
    """From the click on its card."""
    document = window.document
    if file:
        window.guide.start_files([Path(file)])
        until(lambda: document.settled)
    with timed(window, f"`{name}`") as span:
        if file:
            window.guide.cards[name].click()
        else:
            window.guide.start_example(document.registry.templates[name])
        until(lambda: "result" in document.pipeline.nodes)
        until(lambda: document.session.status("result").result is not None or document.settled)
        span["first"] = time.time() - span["began"]


def nodes(window, size, folder, *ids):
    """From adding each node and pressing Run."""
    from tests.benchmarks.node_pipelines import pipelines_for

    document = window.document
    for id in ids:
        before, whole = pipelines_for(id, size, Path(folder))
        document.open(Project(before), None)
        document.run()
        until(lambda: document.settled)
        with timed(window, f"`{id}`"):
            document.edit("Add", whole, ["result"])
            rest(0)
            document.run()


def save(window, folder):
    """A table as large as a project embeds, with its clusters and the heat map of all of it."""
    from tests.benchmarks.simulations import simulated
    from tests.support import pipeline

    file = simulated(Path(folder), "paper", ("counts", 2000, FEATURES))
    built = pipeline(
        ("data", "load", {"files": [str(file)]}, {}),
        ("logs", "normalise_counts", {}, {"data": "data"}),
        ("pca", "pca", {}, {"data": "logs"}),
        ("kmeans", "kmeans", {}, {"data": "pca"}),
        ("result", "heat_map", {"features": FEATURES}, {"data": "logs"}),
    )
    window.document.edit("Build", built)
    window.document.run()
    until(lambda: window.document.settled)
    for what in ("Saving", "Saving again"):
        with timed(window, f"{what} a project of {file.stat().st_size / 1e6:.0f} MB of input"):
            assert window.files.save_to(Path(folder, "large.genomix"))


def open_saved(window, folder):
    file = Path(folder, "large.genomix")
    with timed(window, f"Opening its {file.stat().st_size / 1e6:.0f} MB with an empty store"):
        window.files.open(file)
        until(lambda: window.document.session.status("result").current)


if __name__ == "__main__":
    tasks = {"template": template, "nodes": nodes, "save": save, "open": open_saved}
    main_window = open_window()
    tasks[sys.argv[1]](main_window, *sys.argv[2:])
    main_window.close()
