"""Small data sets, and steps fitted on a part of them."""

import numpy as np
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.preprocessing import minmax_scale

from genomix_desktop.api import Context, Dataset
from genomix_desktop.learning.replay import Training
from tests.support import context, node

WINE = minmax_scale(datasets.load_wine().data)
DRAWN = np.random.default_rng(0).integers(len(WINE), size=160)
LEFT_OUT = np.setdiff1d(np.arange(len(WINE)), DRAWN)

shapes = st.tuples(st.integers(12, 40), st.integers(3, 60), st.integers(0, 999))


def matrix(shape):
    return np.random.default_rng(shape[2]).normal(3, 2, shape[:2])


def fit(type, params, values=WINE, rows=None):
    step = node(type, params, data=Dataset.of(values))
    everyone = Training.on([step], context())
    return (everyone if rows is None else everyone.subset(rows)).fit(step)


def replayed(type, params, values, y=None):
    """The step fitted on all but the first five rows, and applied to those."""
    step = node(type, params, data=Dataset.of(values, y))
    everyone = Training.on([step], Context())
    return everyone.subset(everyone.rows[5:]).fit(step).transform(everyone.rows[:5]).values
