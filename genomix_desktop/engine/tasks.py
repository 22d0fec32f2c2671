"""Heavy work that is no node's, such as drawing a report, also runs in a worker process."""

import pkgutil
from collections.abc import Callable
from typing import Any, TypeVar

from ..api import UserError
from .processes import Failed, JobSettings, Worker

T = TypeVar("T")


def run_task(worker: Worker, work: Callable[[], T], cores: int) -> T:
    try:
        worker.prepare(_attempt, JobSettings(cores=cores))
        outcome: T = worker.call(work)
    except Failed as failure:
        raise UserError(failure.message) from failure
    return outcome


def call(name: str, *arguments: Any) -> Any:
    """Call `module:function`, so that only the worker imports a heavy module."""
    return pkgutil.resolve_name(name)(*arguments)


def _attempt(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except OSError as error:
        raise UserError(f"Could not write the file: {error.strerror or error}.") from error
