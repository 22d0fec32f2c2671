"""Random search, without repeats."""

from collections.abc import Sequence

import numpy as np

from genomix_desktop.api import Config
from genomix_desktop.learning import Proposal, Space, Trial


class RandomSearch:
    """A set number of trials, none of them twice. Subclasses choose them with more care."""

    def __init__(self, trials: int = 30) -> None:
        self.trials = trials

    def planned(self, space: Space) -> int:
        return int(min(self.trials, space.size))

    def propose(
        self, space: Space, history: Sequence[Trial], rng: np.random.Generator
    ) -> Sequence[Proposal]:
        left = self.planned(space) - len(history)
        return [Proposal(c) for c in self.choose(space, history, left, rng)] if left > 0 else []

    def choose(
        self, space: Space, history: Sequence[Trial], most: int, rng: np.random.Generator
    ) -> list[Config]:
        """At most this many untried configurations."""
        return space.fresh(rng, most, [trial.config for trial in history])
