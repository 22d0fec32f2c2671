import numpy as np
import pytest

from genomix_preprocessing.even_depth.model import EvenDepth


def test_every_library_keeps_a_binomial_share_whatever_its_company():
    counts = np.outer([10, 40, 200], np.full(5000, 10.0))
    thinner = EvenDepth().fit(counts)
    even = thinner.transform(counts)
    assert (even[0] == 100).all() and even.mean(axis=1) == pytest.approx(100, rel=0.01)
    assert even[2].var() == pytest.approx(2000 * 0.05 * 0.95, rel=0.1)
    assert (thinner.transform(counts[2:]) == even[2:]).all()
    assert (thinner.transform(counts[:1] / 2) == 50).all()
