import numpy as np
import pytest

from genomix_desktop.api import Range
from genomix_desktop.learning.space import Dimension, Space
from tests.plugins.optimizers.driving import drive, optimizer


def test_random_search_spreads_a_log_range_over_its_decades():
    space = Space((Dimension("c", Range(1e-3, 10, log=True)),))
    values = [t.config["c"] for t in drive(optimizer("random_search", trials=800), space, len)]
    assert np.histogram(np.log10(values), range(-3, 2))[0] == pytest.approx([200] * 4, abs=40)


def test_random_search_finds_even_the_rarest_values():
    space = Space((Dimension("k", Range(1, 500, log=True), whole=True),))
    history = drive(optimizer("random_search", trials=600), space, len)
    assert sorted(trial.config["k"] for trial in history) == list(range(1, 501))
