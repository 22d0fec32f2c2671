"""Random search, without repeats."""

from collections.abc import Sequence

import numpy as np

from genomix_desktop.learning import Proposal, Space, Trial

from ..trial_limit import TrialLimit


class RandomSearch(TrialLimit):
    def propose(
        self, space: Space, history: Sequence[Trial], rng: np.random.Generator
    ) -> Sequence[Proposal]:
        left = self.planned(space) - len(history)
        tried = [trial.config for trial in history]
        return [Proposal(config) for config in space.fresh(rng, left, tried)] if left > 0 else []
