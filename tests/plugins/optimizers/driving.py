"""The bare loop that lets an optimizer work on a function."""

import numpy as np

from genomix_desktop.api import Range
from genomix_desktop.learning.space import Dimension, Space, Trial, proposer_of
from tests.plugins.optimizers.functions import FUNCTIONS
from tests.support import node

LINE = Space((Dimension("x", Range(0, 1)),))


def optimizer(id, **params):
    return proposer_of(node(id, params))


def drive(proposer, space, score, seed=0):
    """Every trial, until the optimizer stops. `score(config)` is None for a failure."""
    rng, history = np.random.default_rng(seed), []
    while proposals := proposer.propose(space, tuple(history), rng):
        history += [Trial(p.config, p.budget, score(p.config)) for p in proposals]
    return history


def regret(proposer, name, seed):
    """How far above the function's minimum the optimizer ends."""
    function, bounds, least = FUNCTIONS[name]
    space = Space(tuple(Dimension(f"x{i}", Range(*ends)) for i, ends in enumerate(bounds)))
    history = drive(proposer, space, lambda config: -function(list(config.values())), seed)
    return -max(trial.score for trial in history) - least
