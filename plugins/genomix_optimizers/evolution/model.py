"""Differential evolution as an optimizer. Its step is the clusterer's, on the unit cube."""

from collections.abc import Sequence

import numpy as np

from genomix_desktop.api import Array, Config
from genomix_desktop.learning import Space, Trial, untried
from genomix_desktop.stats import breed

from ..random_search.model import RandomSearch

ATTEMPTS = 10
"""If this many offspring were all tried before, a random new configuration is taken instead."""


class EvolutionSearch(RandomSearch):
    """Trial t competes for place t modulo the population, so the history is all its state."""

    def __init__(
        self, trials: int = 60, population: int = 8, scale: float = 0.5, crossover: float = 0.9
    ) -> None:
        super().__init__(trials)
        self.population, self.scale, self.crossover = population, scale, crossover

    def choose(
        self, space: Space, history: Sequence[Trial], most: int, rng: np.random.Generator
    ) -> list[Config]:
        generation, first = divmod(len(history), self.population)
        wanted, tried = min(self.population - first, most), [trial.config for trial in history]
        if not generation:
            return space.fresh(rng, wanted, tried)
        members = self._survivors(space, history, rng)
        for place in range(first, first + wanted):
            offspring = (space.decode(self._breed(members, place, rng)) for _ in range(ATTEMPTS))
            found = untried(offspring, tried, 1) or space.fresh(rng, 1, tried)
            if not found:
                break
            tried += found
        return tried[len(history) :]

    def _survivors(self, space: Space, history: Sequence[Trial], rng: np.random.Generator) -> Array:
        def fitness(trial: Trial) -> float:
            return -np.inf if trial.score is None or trial.budget < 1 else trial.score

        # On a tie the later trial stays, so that the population can cross a plateau.
        rivals = (history[place :: self.population][::-1] for place in range(self.population))
        points = np.array([space.encode(max(each, key=fitness).config) for each in rivals])
        return np.where(np.isnan(points), rng.random(points.shape), points)

    def _breed(self, members: Array, place: int, rng: np.random.Generator) -> Array:
        point = breed(members, place, self.scale, self.crossover, rng)
        # Go halfway to a bound that was overstepped: clipping would pile the members up on it.
        inside = point.clip(0, 1)
        return np.where(point == inside, point, (members[place] + inside) / 2)
