"""Hyperband: many settings on a few samples, and only the best of them on all.

After Li, Jamieson, DeSalvo, Rostamizadeh and Talwalkar, "Hyperband: a novel bandit-based approach
to hyperparameter optimization". A bracket is one run of successive halving. The first starts with
the most settings on the fewest samples; the last tries a few on all samples, in case few mislead.
The brackets are repeated until enough settings have been tried on all samples.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from genomix_desktop.api import Config
from genomix_desktop.learning import Proposal, Space, Trial, config_key


class Rung(NamedTuple):
    settings: int
    budget: float


def brackets(factor: int, halvings: int) -> Iterator[list[Rung]]:
    for depth in itertools.cycle(range(halvings, -1, -1)):
        settings = math.ceil((halvings + 1) * factor**depth / (depth + 1))
        yield [Rung(settings // factor**i, factor ** float(i - depth)) for i in range(depth + 1)]


class Hyperband:
    def __init__(self, trials: int = 10, factor: int = 3, halvings: int = 2) -> None:
        self.trials, self.factor, self.halvings = trials, factor, halvings
        self.brackets = brackets(factor, halvings)
        self.rungs: list[Rung] = []
        self.remaining: list[Config] = []

    def planned(self, space: Space) -> int:
        left, total = int(min(self.trials, space.size)), 0
        for *early, last in brackets(self.factor, self.halvings):
            total += sum(rung.settings for rung in early) + min(left, last.settings)
            if (left := left - last.settings) <= 0:
                break
        return int(min(total, space.size * (self.halvings + 1)))

    def propose(
        self, space: Space, history: Sequence[Trial], rng: np.random.Generator
    ) -> Sequence[Proposal]:
        finished = [trial.config for trial in history if trial.budget >= 1]
        while (left := self.trials - len(finished)) > 0:
            if not self.rungs:
                self.rungs = next(self.brackets)
                self.remaining = _starting_configs(space, self.rungs[0].settings, history, rng)
                if not self.remaining:
                    break
            budget = self.rungs[0].budget
            known = {config_key(t.config): t.score for t in history if t.budget == budget}
            if waiting := [config for config in self.remaining if config_key(config) not in known]:
                return [Proposal(c, budget) for c in (waiting[:left] if budget >= 1 else waiting)]
            self.rungs = self.rungs[1:]
            if self.rungs:
                scores = [known[config_key(config)] for config in self.remaining]
                order = np.argsort([np.inf if s is None else -s for s in scores], kind="stable")
                self.remaining = [
                    self.remaining[place] for place in order[: self.rungs[0].settings]
                ]
        return []


def _starting_configs(
    space: Space, wanted: int, history: Sequence[Trial], rng: np.random.Generator
) -> list[Config]:
    """New settings; when a small space has run out of them, those that dropped out before."""
    new = space.fresh(rng, wanted, [trial.config for trial in history])
    finished = [trial.config for trial in history if trial.budget >= 1]
    return new + space.fresh(rng, wanted - len(new), finished + new)
