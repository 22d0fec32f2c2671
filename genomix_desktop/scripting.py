"""The Python interface, on the same nodes and engine as the window. See `docs/scripting.md`."""

from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from .api import Choice, Draft, Range, Result, UserError
from .engine.drafts import with_draft
from .engine.inputs import with_paths
from .engine.pipeline import Pipeline
from .engine.registry import discover
from .engine.session import Session
from .export.folder import check_folder, write_folder
from .export.report import Report

__all__ = ["Analysis", "Choice", "Range", "Result", "UserError"]


@dataclass
class Analysis(Draft):
    """Add nodes with `add`, then `run`."""

    seed: int = 0
    folder: Path = field(default_factory=Path)
    """What relative file names start from."""

    def run(self, out: str | Path | None = None, jobs: int = 0) -> dict[str, Result]:
        """Each node's result by id. With `out`, also writes what `genomix run` does."""
        registry = discover()
        pipeline = with_draft(Pipeline(seed=self.seed), self, registry)
        with closing(Session(registry, cores=jobs)) as session:
            session.watched = session.checksums.in_background = False
            session.set(
                with_paths(pipeline, registry, lambda name: str((self.folder / name).absolute()))
            )
            if out is not None:
                session.read_inputs()
                session.wait()
                check_folder(session, Path(out), session.pipeline.nodes)
            session.run()
            session.wait()
            if out is not None:
                session.run_task(
                    partial(write_folder, Report.of(session, "Analysis"), Path(out).absolute())
                )
            session.raise_first_error()
            return session.results()
