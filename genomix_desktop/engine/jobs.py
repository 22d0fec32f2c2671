"""A job: one node's run, watched by a thread while a worker process does the work."""

import secrets
import threading
import time
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..api import Cancelled, Result, Step, UserError, digest
from ..api.versions import package_versions
from .codec import fingerprint
from .inputs import stamp
from .plan import Stamps
from .processes import KILL_AFTER, Failed, JobSettings, Message, Worker
from .store import PARTIAL, Store


@dataclass(frozen=True)
class Finished:
    key: str
    result: Result


class Job:
    """Its fields are a mailbox of latest values: the thread writes, and anyone may read."""

    def __init__(
        self, step: Step, store: Store, worker: Worker, settings: JobSettings, stamps: Stamps
    ) -> None:
        self.step, self.worker, self._stamps = step, worker, stamps
        self.began = time.monotonic()
        self.progress: tuple[float, str] | None = None
        self.live: Result | None = None
        self.can_keep_best = False
        self.cancelled = False
        self.seconds = 0.0
        """How long the work took, without the wait for a cold worker."""
        self.outcome: Finished | Failed | None = None
        self._pace: tuple[float, float] | None = None
        self._killer = threading.Timer(KILL_AFTER, worker.close)
        self._killer.daemon = True
        self._thread = threading.Thread(target=self._run, args=(store, settings), daemon=True)
        self._thread.start()

    @property
    def ended(self) -> bool:
        return not self._thread.is_alive()

    @property
    def seconds_left(self) -> float | None:
        if self.progress is None or self._pace is None:
            return None
        gained, spent = self.progress[0] - self._pace[1], time.monotonic() - self._pace[0]
        return spent / gained * (1 - self.progress[0]) if gained > 0 and spent > 0.5 else None

    def cancel(self) -> None:
        if not self.cancelled and not self.ended:
            self.cancelled = True
            self._killer.start()
            self.worker.send("cancel")

    def keep_best(self) -> None:
        if self.can_keep_best:
            self.worker.send("finish")
        else:
            self.cancel()

    def join(self) -> None:
        """Wait for the end. After this the worker is either dead or free for another job."""
        self._thread.join()
        self._killer.cancel()
        if self.cancelled:
            self._killer.join()

    def _run(self, store: Store, settings: JobSettings) -> None:
        try:
            self.worker.prepare(partial(_run_step, store, self._stamps), settings)
            if self.cancelled:
                return
            began = time.monotonic()
            key = self.worker.call(self.step, self._hear)
            self.seconds = time.monotonic() - began
            result = store[key].result(self.step.names)
            if result is None:
                raise Failed(f"The result could not be kept in {store.folder}.")
            self.outcome = Finished(key, result)
        except Cancelled:
            pass
        except Failed as failure:
            self.outcome = None if self.cancelled else failure
        except Exception as error:
            self.outcome = Failed(f"{self.step.title} could not be started: {error}", repr(error))

    def _hear(self, report: Message, value: Any) -> None:
        if report == "progress":
            if self.progress is None or value[0] < self.progress[0]:
                self._pace = (time.monotonic(), value[0])
            self.progress = value
        elif report == "live":
            self.live = value
        elif report == "stoppable":
            self.can_keep_best = True


def _run_step(store: Store, stamps: Stamps, step: Step) -> str:
    """In the worker: run the step, store its result, and give the key that it is under."""
    from ..learning.running import run_unnamed
    from .job_context import this_process

    result = replace(run_unnamed(step, this_process()), versions=package_versions())
    for path, before in stamps.items():
        if stamp(path) != before:
            this_process().cache.clear()
            raise UserError(f"{path.name} changed while this was running. Run it again.")
    content = digest(fingerprint(result.data), result.fingerprint) if step.is_source else ""
    key = replace(step, content=content).key
    if result.partial:
        key = step.key + PARTIAL + secrets.token_hex(4)
    try:
        store.put(key, result)
    except OSError as error:
        raise UserError(
            f"The result could not be written to {store.folder}: {error.strerror or error}. "
            "Free some space there, and run again."
        ) from error
    return key
