"""Differential evolution as an optimizer. Its step is the clusterer's, on the unit cube."""

from collections.abc import Sequence

import numpy as np

from genomix_desktop.api import Array, Config
from genomix_desktop.learning import Proposal, Space, Trial, config_key
from genomix_desktop.stats import breed

from ..trial_limit import TrialLimit

ATTEMPTS = 10
"""After this many trials that were all tried before, a place gets a random new configuration."""


class EvolutionSearch(TrialLimit):
    """Trial t competes for place t modulo the population, so the history is all its state."""

    def __init__(
        self, trials: int = 60, population: int = 8, scale: float = 0.5, crossover: float = 0.9
    ) -> None:
        super().__init__(trials)
        self.population, self.scale, self.crossover = population, scale, crossover

    def propose(
        self, space: Space, history: Sequence[Trial], rng: np.random.Generator
    ) -> Sequence[Proposal]:
        generation, first = divmod(len(history), self.population)
        wanted = min(self.population - first, self.planned(space) - len(history))
        tried = [trial.config for trial in history]
        if wanted <= 0:
            return []
        if not generation:
            return [Proposal(config) for config in space.fresh(rng, wanted, tried)]
        members = self._survivors(space, history, rng)
        for place in range(first, first + wanted):
            found = self._new_trial(space, members, place, tried, rng)
            if not found:
                break
            tried += found
        return [Proposal(config) for config in tried[len(history) :]]

    def _survivors(self, space: Space, history: Sequence[Trial], rng: np.random.Generator) -> Array:
        def merit(trial: Trial) -> float:
            return -np.inf if trial.score is None or trial.budget < 1 else trial.score

        # On a tie the later trial stays, so that the population can cross a plateau.
        rivals = (history[place :: self.population][::-1] for place in range(self.population))
        points = np.array([space.encode(max(each, key=merit).config) for each in rivals])
        return np.where(np.isnan(points), rng.random(points.shape), points)

    def _new_trial(
        self,
        space: Space,
        members: Array,
        place: int,
        tried: list[Config],
        rng: np.random.Generator,
    ) -> list[Config]:
        known = set(map(config_key, tried))
        for _ in range(ATTEMPTS):
            point = breed(members, place, self.scale, self.crossover, rng)
            # Halfway to a bound that was overstepped: clipping would pile the members up on it.
            inside = point.clip(0, 1)
            config = space.decode(np.where(point == inside, point, (members[place] + inside) / 2))
            if config_key(config) not in known:
                return [config]
        return space.fresh(rng, 1, tried)
