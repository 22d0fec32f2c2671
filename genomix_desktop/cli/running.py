"""What the commands share: a session that is always closed, and running it with progress."""

import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn

from ..api import UserError
from ..engine.registry import discover
from ..engine.session import Session
from ..engine.store import Store
from ..export.folder import write_folder
from ..export.report import Report, drawing_ahead

LONG_JOB = 0.3
"""Seconds. Drawing during a shorter job would hold up the next."""


@contextmanager
def open_session(cores: int = 0, cache: bool = True) -> Iterator[Session]:
    with ExitStack() as stack:
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        store = None if cache else Store(Path(stack.enter_context(scratch)))
        session = stack.enter_context(closing(Session(discover(), store, cores)))
        session.watched = False
        yield session


def run_with_progress(
    session: Session, ids: Iterable[str] | None = None, draw: bool = False
) -> None:
    """Run to the end, with bars on a terminal. With `draw`, the report is begun meanwhile."""
    drawing = drawing_ahead(session)
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn()
    bars: dict[str, TaskID] = {}
    session.run(ids)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        while session.busy:
            running = {job.step.node: job for job in session.jobs}
            for id in set(bars) - set(running):
                bar.remove_task(bars.pop(id))
            for id, job in running.items():
                if id not in bars:
                    bars[id] = bar.add_task(job.step.title, total=None)
                if job.progress:
                    share, text = job.progress
                    bar.update(
                        bars[id], total=1, completed=share, description=f"{job.step.title}: {text}"
                    )
            if draw and any(time.monotonic() - job.began > LONG_JOB for job in session.jobs):
                next(drawing)
            session.rest()


def write_results(report: Report, out: Path) -> None:
    try:
        write_folder(report, out)
    except OSError as error:
        raise UserError(f"Could not write to {out}: {error.strerror or error}.") from error
