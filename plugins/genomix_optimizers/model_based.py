"""The loop that Bayesian optimization and SMAC share.

After a few spread-out trials, a surrogate model of the scores so far gives each untried setting an
expected improvement, and the setting with the highest is tried next. The surrogate is built afresh
from the history at every call, since the caller may have rescored it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from genomix_desktop.api import Array, Choice, Config
from genomix_desktop.learning import Space, Trial, untried

from .random_search.model import RandomSearch

Acquisition = Callable[[Array], Array]
"""The acquisition function: the expected improvement at each snapped point."""

FEWEST_INITIAL, MOST_INITIAL = 4, 10
RANDOM_CANDIDATES = 250
LOCAL_CANDIDATES = 120
LOCAL_STARTS = 5
"""Local search sets out from this many of the best trials, then of the best candidates."""


class ModelBased(RandomSearch, ABC):
    steps: tuple[float, ...]
    """How far each round of local search looks, as a share of every range."""

    @abstractmethod
    def acquisition(
        self, space: Space, points: Array, losses: Array, rng: np.random.Generator
    ) -> Acquisition | None:
        """Model the losses (0 is the best so far, 1 the worst); None asks for a random trial."""

    def choose(
        self, space: Space, history: Sequence[Trial], most: int, rng: np.random.Generator
    ) -> list[Config]:
        tried = [trial.config for trial in history]
        initial = min(max(FEWEST_INITIAL, self.trials // 3), MOST_INITIAL) - len(history)
        if initial > 0:
            configs = untried(_latin_hypercube(space, min(initial, most), rng), tried, most)
        else:
            configs = untried(map(space.decode, self._candidates(space, history, rng)), tried, 1)
        return configs or space.fresh(rng, 1, tried)

    def _candidates(
        self, space: Space, history: Sequence[Trial], rng: np.random.Generator
    ) -> Array:
        """Points, by falling expected improvement; none if the next trial is to be random."""
        losses = _losses(history)
        points = np.array([space.encode(trial.config) for trial in history])
        acquisition = self.acquisition(space, points, losses, rng) if losses.any() else None
        if acquisition is None:
            return points[:0]
        starts = points[np.argsort(losses, kind="stable")[:LOCAL_STARTS]]
        candidates, gains = np.empty((0, len(space))), np.empty(0)
        for number, step in enumerate(self.steps):
            anywhere = rng.random((0 if number else RANDOM_CANDIDATES, len(space)))
            new = space.snap(np.vstack([anywhere, _neighbours(space, starts, step, rng)]))
            candidates, gains = np.vstack([candidates, new]), np.append(gains, acquisition(new))
            starts = candidates[np.argsort(-gains, kind="stable")[:LOCAL_STARTS]]
        return np.nan_to_num(candidates[np.argsort(-gains, kind="stable")])


def _latin_hypercube(space: Space, wanted: int, rng: np.random.Generator) -> list[Config]:
    """Along every range, one trial falls in each of `wanted` equal parts."""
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


def surrogate_inputs(space: Space, points: Array, absent: float) -> Array:
    """Points as a surrogate sees them: a column for each option of a choice, since options have
    no order, and `absent` where a setting does not apply."""
    columns = []
    for dimension, units in zip(space.dimensions, points.T, strict=True):
        if isinstance(dimension.span, Choice):
            options = np.arange(dimension.size)
            columns.append(np.floor(units * dimension.size)[:, None] == options)
        else:
            columns.append(np.where(np.isnan(units), absent, units)[:, None])
    return np.hstack(columns, dtype=float)
