"""Small data sets that the tests of several classifiers share."""

import numpy as np

from genomix_desktop.api import Dataset
from tests.simulated_classes import shifted


def split(samples=60, **settings):
    """Training values and classes, then 300 more of each."""
    data = shifted(samples + 300, **settings)
    return data.values[:samples], data.y[:samples], data.values[samples:], data.y[samples:]


def planted(classes=2, features=60):
    y = np.arange(60) % classes
    values = np.random.default_rng(0).normal(size=(60, features))
    values[:, 7] += 6 * y
    return Dataset.of(values, y)
