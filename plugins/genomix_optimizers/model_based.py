"""The loop that Bayesian optimization and SMAC share.

After a few spread-out trials, a model of the scores so far says how much each untried setting is
expected to improve on the best, and the most promising is tried next. The model is built afresh
from the history at every call, since the caller may have rescored it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from genomix_desktop.api import Array, Choice, Config
from genomix_desktop.learning import Proposal, Space, Trial, config_key, untried

from .trial_limit import TrialLimit

Promise = Callable[[Array], Array]
"""The expected improvement at each snapped point."""

FEWEST_FIRST, MOST_FIRST = 4, 10
RANDOM_CANDIDATES = 250
LOCAL_CANDIDATES = 120
CLIMBERS = 5
"""Local search sets out from this many of the best trials, then of the best candidates."""


class ModelBased(TrialLimit, ABC):
    steps: tuple[float, ...]
    """How far each round of local search looks, as a share of every range."""

    def __init__(self, trials: int = 30) -> None:
        super().__init__(trials)
        self._points: dict[object, Array] = {}

    @abstractmethod
    def promise(
        self, space: Space, points: Array, losses: Array, rng: np.random.Generator
    ) -> Promise | None:
        """Model the losses (0 is the best so far, 1 the worst); None asks for a random trial."""

    def propose(
        self, space: Space, history: Sequence[Trial], rng: np.random.Generator
    ) -> Sequence[Proposal]:
        left = self.planned(space) - len(history)
        if left <= 0:
            return []
        tried = [trial.config for trial in history]
        first = min(max(FEWEST_FIRST, self.trials // 3), MOST_FIRST) - len(history)
        if first > 0:
            configs = untried(_spread_out(space, min(first, left), rng), tried, left)
        else:
            configs = self._most_promising(space, history, rng)
        return [Proposal(config) for config in configs or space.fresh(rng, 1, tried)]

    def _most_promising(
        self, space: Space, history: Sequence[Trial], rng: np.random.Generator
    ) -> list[Config]:
        losses = _losses(history)
        points = np.array([self._point(space, trial.config) for trial in history])
        promise = self.promise(space, points, losses, rng) if losses.any() else None
        if promise is None:
            return []
        starts = points[np.argsort(losses, kind="stable")[:CLIMBERS]]
        candidates, values = np.empty((0, len(space))), np.empty(0)
        for number, step in enumerate(self.steps):
            anywhere = rng.random((0 if number else RANDOM_CANDIDATES, len(space)))
            new = space.snap(np.vstack([anywhere, _neighbours(space, starts, step, rng)]))
            candidates, values = np.vstack([candidates, new]), np.append(values, promise(new))
            starts = candidates[np.argsort(-values, kind="stable")[:CLIMBERS]]
        ranked = np.nan_to_num(candidates[np.argsort(-values, kind="stable")])
        return untried(map(space.decode, ranked), (trial.config for trial in history), 1)

    def _point(self, space: Space, config: Config) -> Array:
        """Encoded once: the whole history is wanted again for every proposal."""
        key = config_key(config)
        if key not in self._points:
            self._points[key] = space.encode(config)
        return self._points[key]


def _spread_out(space: Space, wanted: int, rng: np.random.Generator) -> list[Config]:
    """A Latin hypercube: along every range, one trial falls in each of `wanted` equal parts."""
    parts = rng.permuted(np.tile(np.arange(wanted), (len(space), 1)), axis=1).T
    return [space.decode(point) for point in (parts + rng.random(parts.shape)) / wanted]


def _losses(history: Sequence[Trial]) -> Array:
    """Scores turned into 0 (best) to 1 (worst). A failed trial is worse than any that worked."""
    losses = -np.array([np.nan if trial.score is None else trial.score for trial in history])
    failed = np.isnan(losses)
    if failed.all():
        return np.zeros(len(losses))
    losses -= np.nanmin(losses)
    losses[failed] = 1.1 * np.nanmax(losses) or 1.0
    return np.asarray(losses / (losses.max() or 1.0))


def _neighbours(space: Space, starts: Array, step: float, rng: np.random.Generator) -> Array:
    """Points near the starts: numbers move by up to about `step`, and a choice may flip."""
    points = starts[rng.integers(len(starts), size=LOCAL_CANDIDATES)]
    sizes = np.array([dimension.size for dimension in space.dimensions])
    choices = np.array([isinstance(dimension.span, Choice) for dimension in space.dimensions])
    # A whole number must be able to reach the next one, however small the step.
    reach = np.maximum(step * 0.1 ** rng.random((len(points), 1)), 0.6 / sizes)
    moved = points + np.where(choices, 0, reach * rng.standard_normal(points.shape))
    redrawn = np.isnan(points) | (choices & (rng.random(points.shape) < 1 / (len(space) + 1)))
    return np.where(redrawn, rng.random(points.shape), moved.clip(0, 1))


def features(space: Space, points: Array, absent: float) -> Array:
    """Points as a model sees them: a column for each option of a choice, since options have no
    order, and `absent` where a setting does not apply."""
    columns = []
    for dimension, units in zip(space.dimensions, points.T, strict=True):
        if isinstance(dimension.span, Choice):
            options = np.arange(dimension.size)
            columns.append(np.floor(units * dimension.size)[:, None] == options)
        else:
            columns.append(np.where(np.isnan(units), absent, units)[:, None])
    return np.hstack(columns, dtype=float)
