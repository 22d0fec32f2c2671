"""What makes many small fits cheap: weights for repeats, and brief subsets."""

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from genomix_desktop.api import Dataset, Transformer
from genomix_desktop.learning.replay import Altered, Training
from genomix_desktop.testing import make_step, origin
from tests.support import context, node, noise

WEIGHTED = Transformer(
    id="weighted",
    title="Weighted",
    help="",
    code="sklearn.preprocessing:StandardScaler",
    needs=("sample_weight",),
)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=30))
def test_an_estimator_with_weights_gives_what_the_repeated_rows_would(rows):
    data, rows = origin(noise(0, 10, 3)), np.array(rows)
    steps = [make_step(s, data=data) for s in (WEIGHTED, replace(WEIGHTED, id="plain", needs=()))]
    weighted, plain = map(Training.on(steps, context()).subset(rows).fit, steps)
    np.testing.assert_allclose(weighted.output.values, plain.output.values, atol=1e-9)
    np.testing.assert_allclose(weighted.estimator.mean_, data.data().values[rows].mean(axis=0))


def test_a_brief_subset_leaves_nothing_in_the_cache():
    chain = node("spectral", data=node("kernel_pca", data=noise(0, 30, 5)))
    everyone = Training.on([chain], context())
    everyone.fit(chain).predict(everyone.rows)
    before = set(everyone.context.cache)
    with everyone.temporary(np.array([0, 0, *range(2, 20)])) as part:
        part.fit(chain).predict(everyone.rows)
        assert set(everyone.context.cache) > before
    assert set(everyone.context.cache) == before


def test_an_altered_batch_changes_at_its_node_and_leaves_the_cache_alone():
    data = Dataset.of(np.array([[0.0], [2], [4], [8]]))
    first = node("scale", {"method": "min-max"}, id="first", data=data)
    second = node("scale", {"method": "min-max"}, id="second", data=first)
    fitted = Training.on([second], context()).subset(np.arange(3)).fit(second)
    rows = np.array([3])
    batch = Altered(rows, frozenset({first.key}), lambda d: replace(d, values=d.values + 1), "plus")
    assert fitted.transform(batch).values.item() == 3
    assert fitted.transform(rows).values.item() == 2
