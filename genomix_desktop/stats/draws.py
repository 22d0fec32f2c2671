"""Random draws of samples that take or leave related samples together.

A replicate on each side of a draw would make any clustering look reproducible.
"""

import math

import numpy as np

from ..api import Array


def bootstrap(groups: Array, share: float, rng: np.random.Generator) -> Array:
    """The positions, rising and with repeats, of a share of the groups drawn with replacement."""
    total = groups.max() + 1
    times = np.bincount(rng.integers(total, size=max(1, int(share * total))), minlength=total)
    return np.repeat(np.arange(len(groups)), times[groups])


def bootstrap_weights(groups: Array, bootstraps: int, rng: np.random.Generator) -> Array:
    """Bootstraps × samples: how often each is drawn, when all the groups are redrawn."""
    distinct, group = np.unique(groups, return_inverse=True)
    total = len(distinct)
    return rng.multinomial(total, np.full(total, 1 / total), bootstraps)[:, group].astype(float)


def subsample(groups: Array, share: float, rng: np.random.Generator) -> Array:
    """The positions of a share of the groups, drawn without replacement."""
    total = groups.max() + 1
    drawn = rng.choice(total, math.ceil(share * total), replace=False)
    return np.flatnonzero(np.isin(groups, drawn))


def one_of_each(groups: Array, rng: np.random.Generator) -> Array:
    """The position of one sample of each group."""
    order = rng.permutation(len(groups))
    return np.sort(order[np.unique(groups[order], return_index=True)[1]])


def at_most(rows: Array, most: int, rng: np.random.Generator) -> Array:
    """The rows, thinned if there are more than this. It only saves work, so it ignores groups."""
    return rows if len(rows) <= most else np.sort(rng.choice(rows, most, replace=False))
