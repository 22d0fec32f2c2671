"""All that a running job sees of the application."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, MutableMapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

import numpy as np

from .checks import Check
from .errors import Cancelled
from .names import Names, with_names
from .recipe import digest
from .results import Result
from .specs import Reader
from .templates import Example

Item = TypeVar("Item")
Out = TypeVar("Out")


class Context:
    """As it stands this runs everything in the calling thread, which suits tests and notebooks.

    The engine's subclass talks to the window and spreads `map` over the cores.
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed
        self.readers: tuple[Reader, ...] = ()
        """File formats that plugins add."""
        self.examples: tuple[Example, ...] = ()
        self.checks: tuple[Check, ...] = ()
        self.names: Names = {}
        self.cache: MutableMapping[Any, Any] = {}
        """For work worth sharing, under a key that spells out all it depends on. May forget."""
        self.cancelled = False
        self.partial = False
        """Set once `stop_early` has said yes."""
        self._quiet = 0

    def seed_for(self, *purpose: object) -> int:
        """A seed that depends on the project's seed and the purpose, and on nothing else."""
        return int(digest(self.seed, *purpose)[:7], 16)

    def rng(self, *purpose: object) -> np.random.Generator:
        return np.random.default_rng(self.seed_for(*purpose))

    def check(self) -> None:
        """Call this in long loops: it raises `Cancelled` once the user has pressed Stop."""
        if self.cancelled:
            raise Cancelled

    def progress(self, done: float, total: float, text: str = "") -> None:
        """Say how far the job is, such as `round 62 of 100`. Cheap, and it calls `check`."""
        self.check()
        if not self._quiet:
            self._show_progress(done / total if total else 0.0, with_names(text, self.names))

    def publish(self, live: Callable[[], Result]) -> None:
        """Offer results so far. `live` is called at most a few times a second."""
        if not self._quiet:
            self._show_live(lambda: with_names(live(), self.names))

    def stop_early(self) -> bool:
        """Whether the user asked to stop and keep the best so far, as a partial result."""
        self.check()
        stop = not self._quiet and self._asked_to_finish()
        self.partial |= stop
        return stop

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """For a part of the job whose progress, plots and early stop are not the job's own."""
        self._quiet += 1
        try:
            yield
        finally:
            self._quiet -= 1

    def map(self, task: Callable[[Item], Out], items: Iterable[Item]) -> Iterator[Out]:
        """`task(item)` for each item, in order, on whatever cores there are.

        The task must pickle (a module's function, or a `partial` of one) and must not depend on
        which tasks ran before it. It may hold this context and any `Training`. It runs `quietly`.
        """
        for item in items:
            yield self._do(task, item)

    def threads(
        self, task: Callable[[Item], Out], items: Iterable[Item], values: int
    ) -> Iterator[Out]:
        """Like `map`, for the parts of an array of this many `values`, which is never copied.

        If it is large, the tasks may run in threads. They should spend their time in numpy or in
        kernels that release the GIL, and use nothing of this context but `check`.
        """
        for item in items:
            self.check()
            yield task(item)

    def meanwhile(
        self, task: Callable[[Item], Out], items: Iterable[Item]
    ) -> AbstractContextManager[Iterator[Out]]:
        """`with context.meanwhile(task, items) as outcomes:` is `map`, but other cores set to work
        at once, while the caller does something of its own before it reads the outcomes."""
        return nullcontext(self.map(task, items))

    def _do(self, task: Callable[[Item], Out], item: Item) -> Out:
        self.check()
        with self.quietly():
            return task(item)

    def _show_progress(self, share: float, text: str) -> None:
        pass

    def _show_live(self, live: Callable[[], Result]) -> None:
        pass

    def _asked_to_finish(self) -> bool:
        return False
