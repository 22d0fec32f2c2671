"""Random draws of samples that take or leave related samples together.

A replicate on each side of a draw would make any clustering look reproducible.
"""

import math

import numpy as np
import pandas as pd

from ..api import Array
from .replay import Training


def families_of(training: Training) -> Array:
    """Each training row's family, from 0 in order of appearance."""
    return np.asarray(pd.factorize(training.relatives[training.rows])[0])


def bootstrap(families: Array, share: float, rng: np.random.Generator) -> Array:
    """The positions, rising and with repeats, of a share of the families drawn with replacement."""
    total = families.max() + 1
    times = np.bincount(rng.integers(total, size=max(1, int(share * total))), minlength=total)
    return np.repeat(np.arange(len(families)), times[families])


def bootstrap_weights(families: Array, bootstraps: int, rng: np.random.Generator) -> Array:
    """Bootstraps × samples: how often each is drawn, when all the families are redrawn."""
    distinct, family = np.unique(families, return_inverse=True)
    total = len(distinct)
    return rng.multinomial(total, np.full(total, 1 / total), bootstraps)[:, family].astype(float)


def subsample(families: Array, share: float, rng: np.random.Generator) -> Array:
    """The positions of a share of the families, drawn without replacement."""
    total = families.max() + 1
    drawn = rng.choice(total, math.ceil(share * total), replace=False)
    return np.flatnonzero(np.isin(families, drawn))


def one_of_each(families: Array, rng: np.random.Generator) -> Array:
    """The position of one sample of each family."""
    order = rng.permutation(len(families))
    return np.sort(order[np.unique(families[order], return_index=True)[1]])


def at_most(rows: Array, most: int, rng: np.random.Generator) -> Array:
    """The rows, thinned if there are more than this. It only saves work, so it ignores families."""
    return rows if len(rows) <= most else np.sort(rng.choice(rows, most, replace=False))
