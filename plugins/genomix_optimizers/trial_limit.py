"""The base of the optimizers that make a set number of trials, none of them twice."""

from genomix_desktop.learning import Space


class TrialLimit:
    def __init__(self, trials: int = 30) -> None:
        self.trials = trials

    def planned(self, space: Space) -> int:
        return int(min(self.trials, space.size))
