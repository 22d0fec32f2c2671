"""Every further search that a result needs, spread over the cores as one list of tasks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from genomix_desktop.api import Array, Context, Step
from genomix_desktop.learning import Fold, Training

from .held_out import Guesses, HeldOut
from .model import Ensemble

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Outcome:
    clusters: Array
    partitions: Array
    """The members' own."""
    predictions: Guesses | None = None


Task = tuple[Step, HeldOut | None, Fold | None]


@contextmanager
def rerunning(
    steps: Sequence[tuple[Step, HeldOut | None]], everyone: Training
) -> Iterator[Callable[[Ensemble], list[Outcome] | None]]:
    """Other cores begin to fit each step on all samples and, with a plan, on its folds.

    The first step's fit on all samples is the caller's, so that it can be drawn live. Given that,
    the function waits for each step's outcome; it gives None if the user stops it.
    """
    tasks: list[Task] = [(step, plan, fold) for step, plan in steps if plan for fold in plan.folds]
    tasks += [(step, None, None) for step, _ in steps[1:]]

    def finish(own: Ensemble) -> list[Outcome] | None:
        ends = _gather(found, len(tasks), everyone.context)
        if ends is None:
            return None
        predictions = (end for end in ends if isinstance(end, Guesses))
        outcomes = [_outcome(own), *(end for end in ends if isinstance(end, Outcome))]
        for index, (_, plan) in enumerate(steps):
            if plan:
                pooled = plan.pool([next(predictions) for _ in plan.folds])
                outcomes[index] = replace(outcomes[index], predictions=pooled)
        return outcomes

    with everyone.context.meanwhile(partial(_run, everyone), tasks) as found:
        yield finish


def _gather(found: Iterator[T], total: int, context: Context) -> list[T] | None:
    ends: list[T] = []
    for done in range(total):
        context.progress(done, total, f"check {done + 1} of {total}")
        if done and context.stop_early():
            return None
        ends.append(next(found))
    return ends


def _run(everyone: Training, task: Task) -> Guesses | Outcome:
    step, plan, fold = task
    return plan.prediction(step, fold) if plan and fold else _outcome(everyone.fit(step).estimator)


def _outcome(ensemble: Ensemble) -> Outcome:
    return Outcome(ensemble.labels_, np.array(ensemble.partitions))
