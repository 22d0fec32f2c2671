"""The cluster's end of `cluster.py`: what a Dask worker does with a batch of tasks.

Each of the worker's threads hands its tasks to one of our own worker processes. They so run exactly
as on the desktop (one numerical thread, one context, one cache), and can be stopped, which Dask
cannot do to a running task.
"""

import os
import pickle
import pkgutil
import queue
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from ..api import Cancelled, UserError, hooks
from ..api.versions import package_versions
from .parcels import Files, unpack
from .processes import KILL_AFTER, Failed, JobSettings, Worker
from .store import Store


@dataclass(frozen=True)
class Batch:
    task: bytes
    items: tuple[bytes, ...]
    parcels: frozenset[str]
    code: Mapping[str, str]
    versions: Mapping[str, str]
    settings: JobSettings


@dataclass(frozen=True)
class Answer:
    worker: str
    outcomes: tuple[bytes | None, ...] = ()
    """Pickled; None where the task failed."""
    seconds: float = 0.0
    """What the last task took. The first may have waited for imports."""
    lacks: tuple[str, ...] = ()
    """Parcels without which the worker cannot begin."""
    problem: str = ""
    """Why this worker cannot do such tasks at all."""


@dataclass
class _Seat:
    worker: Worker = field(default_factory=Worker)
    prepared: object = None


_idle: queue.LifoQueue[_Seat] = queue.LifoQueue()
_unloading = threading.Lock()


def versions_for(code: Mapping[str, str]) -> dict[str, str]:
    """Of the packages that decide what these nodes compute."""
    modules = {name.partition(":")[0].partition(".")[0] for name in code}
    plugins = {name: version for module, name, version in _plugins() if module in modules}
    python = "{}.{}".format(*sys.version_info)  # Its patch releases compute alike.
    return package_versions() | {"Python": python} | plugins


@cache
def _plugins() -> list[tuple[str, str, str]]:
    points = entry_points(group=hooks.GROUP)
    return [(p.module.partition(".")[0], p.dist.name, p.dist.version) for p in points if p.dist]


def run(key: str, pickled: bytes, parcels: Mapping[str, Files]) -> bytes:
    """A pickled `Answer` to a pickled `Batch`, so that the scheduler need not know either."""
    from distributed import get_worker

    host, batch = get_worker(), pickle.loads(pickled)
    store = Store(Path(host.local_directory) / "genomix")

    def unwanted() -> bool:
        # So Dask marks a running task whose client has let go of it, or has died.
        return getattr(host.state.tasks.get(key), "state", "cancelled") == "cancelled"

    answer = Answer(host.address, problem=_other_version(batch))
    if not answer.problem:
        answer = replace(answer, lacks=_unload(store, parcels, batch.parcels))
    if not answer.problem and not answer.lacks:
        with suppress(Cancelled), _seat(unwanted) as seat:
            answer = _work(seat, batch, store.folder, answer)
    return pickle.dumps(answer)


def _other_version(batch: Batch) -> str:
    here = versions_for(batch.code)
    for name, version in batch.versions.items():
        if here.get(name, version) != version:
            return (
                f"has {name} {here[name]}, and this computer {version}, so results could differ. "
                "Install the same version on both."
            )
    return ""


def _unload(store: Store, parcels: Mapping[str, Files], needed: frozenset[str]) -> tuple[str, ...]:
    """Keep the parcels that came, and name those that are still lacking."""
    with _unloading:
        for name, files in parcels.items():
            if not store[name].folder.exists():
                with store.filling(name) as folder:
                    for file, content in files.items():
                        (folder / file).write_bytes(content)
        lacking = {name for name in needed if not store[name].folder.exists()}
        for name in needed - lacking:
            os.utime(store[name].folder)
        if parcels:
            store.trim(needed)
    return tuple(sorted(lacking))


@contextmanager
def _seat(unwanted: Callable[[], bool]) -> Iterator[_Seat]:
    """A process for this thread alone, which is stopped once nobody waits for its work."""
    try:
        while not (seat := _idle.get_nowait()).worker.alive:
            seat.worker.close()
    except queue.Empty:
        seat = _Seat()
    over = threading.Event()

    def watch() -> None:
        while not over.wait(0.1):
            if unwanted():
                seat.worker.send("cancel")
                if not over.wait(KILL_AFTER):
                    seat.worker.close()
                seat.prepared = None
                return

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield seat
    finally:
        over.set()
        watcher.join()
        _idle.put(seat)


def _work(seat: _Seat, batch: Batch, folder: Path, answer: Answer) -> Answer:
    wanted = (batch.task, batch.code, batch.settings)
    try:
        if seat.prepared != wanted:
            seat.prepared = None
            settings = replace(batch.settings, cores=1, processes=os.cpu_count() or 1, scheduler="")
            seat.worker.prepare(_Task(batch.task, batch.code, folder), settings)
            seat.worker.call(None)
            seat.prepared = wanted
    except Failed as failure:
        return replace(answer, problem=f"cannot do this work. {failure.message}")
    outcomes: list[bytes | None] = [None] * len(batch.items)
    seconds = 0.0
    for place, item in enumerate(batch.items):
        began = time.monotonic()
        with suppress(Failed):
            outcomes[place] = seat.worker.call(item)
        seconds = time.monotonic() - began
    return replace(answer, outcomes=tuple(outcomes), seconds=seconds)


@dataclass(frozen=True)
class _Task:
    """It stays pickled on the way, so that only the process that runs it imports its code."""

    pickled: bytes
    code: Mapping[str, str]
    folder: Path

    def __call__(self, item: bytes | None) -> bytes | None:
        """Without an item, it only gets ready."""
        task = self._loaded
        if item is None:
            return None
        return pickle.dumps(task(unpack(item, self.folder)), pickle.HIGHEST_PROTOCOL)

    @cached_property
    def _loaded(self) -> Any:
        # Nodes' code is imported now: inside a search, its absence would pass for a failed trial.
        for name, title in self.code.items():
            with _needed_by(f"“{title}”"):
                pkgutil.resolve_name(name)
        with _needed_by("this step"):
            return unpack(self.pickled, self.folder)


@contextmanager
def _needed_by(who: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise UserError(
            f"It lacks “{error.name}”, which {who} needs. Install the same plugins on every "
            "worker as on this computer."
        ) from error
