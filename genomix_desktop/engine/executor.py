"""What spreads a job's tasks: helper processes on this computer, or a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from .processes import JobSettings


class ExecutorFault(BaseException):
    """The executor cannot be used. Not an `Exception`, so it never counts as a failed trial."""


class Executor(Protocol):
    def start(
        self,
        task: Callable[[Any], Any],
        items: Sequence[Any],
        settings: JobSettings,
        wait: Callable[[str], None],
    ) -> AbstractContextManager[Iterator[Any]]:
        """Each item's outcome, in order. `wait` is called often, with any reason for a delay.

        A task that fails elsewhere is handed back, and fails where it is seen.
        """

    def end_job(self) -> None:
        """Let go of whatever still works or waits for a job that is over."""
