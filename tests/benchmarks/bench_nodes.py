"""Every node with its defaults, through the command line and through the window, at each size.

Its input is computed beforehand. Two plain models stand on a port that takes models, and an
optimizer searches an SVM. The command line's time includes starting and the report; its memory is
that of a fresh process. One window runs all the nodes of a size, so its memory includes caches.
"""

import tempfile
from contextlib import closing
from pathlib import Path

from genomix_desktop.engine import project
from genomix_desktop.engine.session import Session
from genomix_desktop.engine.store import Store
from tests.benchmarks.node_pipelines import pipelines_for, timed_nodes
from tests.benchmarks.simulations import SIZES
from tests.benchmarks.watching import LIMIT, chosen, command_row, window_rows
from tests.support import finished, registry


def node_rows(ids, size, folder):
    home, file, in_time = folder / f"home-{size}", folder / "node.genomix", []
    with closing(Session(registry(), Store(home / "results"))) as session:
        for id in ids:
            before, whole = pipelines_for(id, size, folder)
            finished(session, before)
            project.save(project.Project(whole), file, registry(), session.store, session.checksums)
            row = command_row(f"`{id}`, {size}", "run", file, "--out", folder / "out", home=home)
            in_time += [id] * (row.ours < LIMIT)
            yield row
    yield from window_rows(size, "nodes", size, folder, *in_time, limit=LIMIT * len(ids))


def measure():
    with tempfile.TemporaryDirectory() as folder:
        for size in (size for size in SIZES if size != "example"):
            if ids := chosen(timed_nodes()):
                yield from node_rows(ids, size, Path(folder))
