"""Spreading a job's tasks over a Dask cluster. `dask_worker.py` is the other end.

Tasks go out in chunks, without their data. A worker that lacks some says so, and gets the chunk
again with the blobs attached; so a worker may join, or replace a dead one, at any time. As with
local helpers, a task that fails is handed back, and fails where it is seen.
"""

import math
import pickle
import pkgutil
import queue
import time
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from .blobs import Blob, pack
from .dask_worker import Answer, Chunk, run, versions_for
from .executor import ExecutorFault
from .processes import JobSettings

CONNECT_SECONDS = 5
WORKER_SECONDS = 600
"""How long a cluster may be without workers: a batch system can keep them queued."""
SHORT_MAP = 0.06
"""Seconds of work that are done here sooner than they are sent and fetched."""
CHUNK_SECONDS = 0.25
MOST_TRIES = 5

_WITHOUT = "or clear the scheduler's address (Preferences, --scheduler) to use this computer."


class DaskExecutor:
    """A connection, which lasts from job to job, and what one job has learnt of its tasks."""

    def __init__(self) -> None:
        self.client: Any = None
        self.address = ""
        self._sent: dict[str, Any] = {}
        self._paces: dict[object, float] = {}
        self._threads, self._counted = 0, 0.0

    def start(
        self,
        task: Callable[[Any], Any],
        items: Sequence[Any],
        settings: JobSettings,
        wait: Callable[[str], None],
    ) -> AbstractContextManager[Iterator[Any]]:
        return closing(self._outcomes(task, items, settings, wait))

    def _outcomes(
        self,
        task: Callable[[Any], Any],
        items: Sequence[Any],
        settings: JobSettings,
        wait: Callable[[str], None],
    ) -> Generator[Any, None, None]:
        kind, began, first = _kind_of(task), time.monotonic(), 0
        while first < len(items):
            expected = self._paces.get(kind, math.inf) * (len(items) - first)
            if expected > SHORT_MAP or time.monotonic() - began > 2 * SHORT_MAP:
                break
            started = time.monotonic()
            outcome = task(items[first])
            self._paces[kind], first = time.monotonic() - started, first + 1
            yield outcome
        if first == len(items):
            return
        self._connect(settings.scheduler)
        spread = _Spread(self, task, items[first:], settings, self._paces.get(kind))
        try:
            for index, item in enumerate(spread.items):
                while index not in spread.done:
                    self._advance(spread, wait)
                self._paces[kind] = spread.pace or 0.0
                pickled = spread.done.pop(index)
                yield task(item) if pickled is None else pickle.loads(pickled)
        finally:
            for future in spread.out:
                future.release()

    def end_job(self) -> None:
        """Free the cluster's memory. The workers keep their blobs on disk, for the next job."""
        self._sent.clear()
        self._paces.clear()

    def blob(self, name: str, read: Callable[[], Blob]) -> Any:
        """Its future. It leaves this computer once, and the workers pass it on.

        It is a task, which outlives any worker: scattering fails if its receiver dies meanwhile.
        """
        if name not in self._sent:
            try:
                files = read()
            except OSError as error:
                raise ExecutorFault(
                    f"Could not read {error.filename}, to send it to the cluster: "
                    f"{error.strerror}. Run again."
                ) from error
            self._sent[name] = self.client.submit(dict, files, key=f"blob-{uuid.uuid4().hex}")
        return self._sent[name]

    def _connect(self, address: str) -> None:
        if self.client and (self.address, self.client.status) == (address, "running"):
            return
        try:
            from distributed import Client
        except ImportError:
            raise ExecutorFault(
                f"A cluster needs Dask. Install genomix-desktop[dask], {_WITHOUT}"
            ) from None
        if self.client:
            self.client.close()
        self.client, self.address, self._counted = None, address, 0.0
        self._sent.clear()
        try:
            self.client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            raise ExecutorFault(
                f"No Dask scheduler answers at {address} ({error}). Check that it is running, "
                f"and that the address has the form tcp://host:8786; {_WITHOUT}"
            ) from error

    def _advance(self, spread: "_Spread", wait: Callable[[str], None]) -> None:
        wait("")
        try:
            if self.client.status != "running":
                raise ConnectionError(self.client.status)
            spread.send(self._count_threads(wait))
            spread.receive()
        except Exception as error:
            # Dask reports a broken connection as an OSError that names no file.
            broken = isinstance(error, OSError) and not error.filename
            if self.client.status == "running" and not broken:
                raise ExecutorFault(f"The cluster at {self.address} failed: {error}") from error
            raise ExecutorFault(
                f"The connection to the Dask scheduler at {self.address} was lost. "
                f"Run again once it is back, {_WITHOUT}"
            ) from error

    def _count_threads(self, wait: Callable[[str], None]) -> int:
        began = time.monotonic()
        while not self._threads or time.monotonic() - self._counted > 1:
            self._threads = sum(self.client.nthreads().values())
            self._counted = time.monotonic()
            if not self._threads:
                if self._counted - began > WORKER_SECONDS:
                    raise ExecutorFault(
                        f"The cluster at {self.address} has no workers. Start some, {_WITHOUT}"
                    )
                wait("waiting for the cluster's workers")
                time.sleep(0.2)
        return self._threads


def _kind_of(task: Any) -> object:
    """The functions inside a task: tasks of one kind take about as long as each other."""
    if isinstance(task, partial):
        return _kind_of(task.func), *(_kind_of(part) for part in task.args if callable(part))
    return getattr(task, "__qualname__", type(task))


@dataclass(frozen=True)
class _Part:
    """Some items of a map that travel together."""

    indexes: tuple[int, ...]
    asked: Answer | None = None
    """The answer of a worker that lacked blobs for them."""
    tries: int = 0


class _Spread:
    """One map on its way through the cluster."""

    def __init__(
        self,
        cluster: DaskExecutor,
        task: Callable[[Any], Any],
        items: Sequence[Any],
        settings: JobSettings,
        pace: float | None,
    ) -> None:
        self.items, self.pace = items, pace
        self.done: dict[int, bytes | None] = {}
        self.out: dict[Any, _Part] = {}
        self._cluster, self._task, self._settings = cluster, pack(task), settings
        self._next, self._again = 0, deque[_Part]()
        self._ended: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def send(self, threads: int) -> None:
        """Keep a chunk waiting for each thread, but no more: their size follows the pace."""
        while self._again:
            self._submit(self._again.popleft())
        while len(self.out) < 2 * threads and (left := len(self.items) - self._next):
            fitting = int(CHUNK_SECONDS / self.pace) if self.pace else 1
            size = max(1, min(fitting, math.ceil(len(self.items) / threads), left))
            self._submit(_Part(tuple(range(self._next, self._next + size))))
            self._next += size

    def receive(self) -> None:
        ended = []
        with suppress(queue.Empty):
            ended.append(self._ended.get(timeout=0.05))
            while True:
                ended.append(self._ended.get_nowait())
        finished, answers = [future for future in ended if future.status == "finished"], {}
        with suppress(CancelledError):
            answers = dict(zip(finished, self._cluster.client.gather(finished), strict=True))
        for future in ended:
            part = self.out.pop(future)
            if future in answers:
                self._take(part, pickle.loads(answers[future]))
            elif future.status == "error":
                raise _fault(future.exception())
            else:
                # Its worker died before the answer was fetched.
                self._retry(replace(part, asked=None))

    def _submit(self, part: _Part) -> None:
        items = [pack(self.items[index]) for index in part.indexes]
        blobs = {name: read for p in (self._task, *items) for name, read in p.blobs.items()}
        code = {name: title for p in (self._task, *items) for name, title in p.code.items()}
        pickles = tuple(item.pickled for item in items)
        chunk = Chunk(
            self._task.pickled,
            pickles,
            frozenset(blobs),
            code,
            versions_for(code),
            self._settings,
        )
        attached, place = {}, {}
        if part.asked:
            attached = {name: self._cluster.blob(name, blobs[name]) for name in part.asked.lacks}
            place = {"workers": [part.asked.worker], "allow_other_workers": True}
        key, function = f"genomix-{uuid.uuid4().hex}", f"{run.__module__}:{run.__name__}"
        future = self._cluster.client.submit(
            # Looked up by name on the worker, so that the scheduler does not need Genomix.
            lambda *arguments: pkgutil.resolve_name(function)(*arguments),
            *(key, pickle.dumps(chunk), attached),
            key=key,
            **place,
        )
        self.out[future] = part
        future.add_done_callback(self._ended.put)

    def _take(self, part: _Part, answer: Answer) -> None:
        if answer.problem:
            raise ExecutorFault(f"The cluster's worker at {answer.worker} {answer.problem}")
        if answer.outcomes:
            self.done.update(zip(part.indexes, answer.outcomes, strict=True))
            self.pace = answer.seconds
        else:
            # Should the chunk land on yet another worker, that one must not have to ask again.
            lacks = {*answer.lacks, *(part.asked.lacks if part.asked else ())}
            self._retry(replace(part, asked=replace(answer, lacks=tuple(lacks))))

    def _retry(self, part: _Part) -> None:
        if part.tries == MOST_TRIES:
            raise ExecutorFault(
                "The cluster keeps losing this step's tasks. See its workers' logs."
            )
        self._again.append(replace(part, tries=part.tries + 1))


def _fault(error: BaseException) -> ExecutorFault:
    from distributed import KilledWorker

    if isinstance(error, ImportError):
        return ExecutorFault(
            f"A worker of the cluster lacks “{error.name}”. Install Genomix and its plugins on "
            "every worker, in the same versions as on this computer."
        )
    if isinstance(error, KilledWorker):
        return ExecutorFault(
            "The cluster's workers keep dying during this step. Give them more memory or time."
        )
    return ExecutorFault(f"A worker of the cluster failed: {error}")
