from itertools import product

import numpy as np
import pytest

from genomix_desktop.api import Range, UserError
from genomix_desktop.learning.space import Dimension, Space
from tests.plugins.optimizers.driving import drive, optimizer


def test_a_grid_is_every_combination_evenly_spread():
    space = Space((Dimension("c", Range(0.01, 100, log=True)), Dimension("k", Range(2, 4), True)))
    tried = [list(t.config.values()) for t in drive(optimizer("grid", points=5), space, len)]
    assert np.allclose(tried, list(product([0.01, 0.1, 1, 10, 100], [2, 3, 4])))


def test_an_endless_grid_is_refused():
    space = Space(tuple(Dimension(name, Range(0, 1)) for name in "abcdef"))
    with pytest.raises(UserError, match="1,000,000 combinations"):
        optimizer("grid").planned(space)
