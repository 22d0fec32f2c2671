"""The test for structure looks at the values from which batches were removed."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import BaseEstimator

from genomix_clusterers.prepared import prepared_values
from genomix_desktop.api import Dataset, Transformer
from genomix_desktop.learning import Training
from genomix_desktop.testing import make_step, origin
from tests.support import context, node, result_of

pytestmark = pytest.mark.usefixtures("few_nulls")


class CentreBatches(BaseEstimator):
    def fit(self, values, y=None, columns=None):
        batches = columns["run"].to_numpy()
        self.means_ = {batch: values[batches == batch].mean(axis=0) for batch in set(batches)}
        return self

    def transform(self, values, columns=None):
        return values - np.array([self.means_[batch] for batch in columns["run"]])


CENTRE = Transformer(
    id="centre_batches",
    title="Centre batches",
    help="Subtracts each batch's mean.",
    code=f"{__name__}:CentreBatches",
    roles=("batch",),
    effect="keeps",
    removes_batches=True,
)
CLUSTERINGS = {
    "consensus": lambda chain: node("consensus", {"rounds": 2}, members=[chain]),
    "stability": lambda chain: node(
        "stability_search", {"bootstraps": 2, "folds": 2}, chains=[chain]
    ),
}


def in_batches(shift=0):
    rng, run, subtype = np.random.default_rng(0), np.arange(32) % 2, np.arange(32) // 16
    values = rng.normal(size=(32, 30)) + np.outer(run, rng.normal(0, 5, 30))
    data = Dataset.of(values + shift * np.outer(subtype, rng.normal(size=30)), subtype)
    return origin(replace(data, samples=data.samples.assign(run=run.astype(str)), batches=("run",)))


def two_means(data):
    return node("kmeans", {"clusters": 2}, data=data)


@pytest.mark.parametrize("clustering", CLUSTERINGS)
@pytest.mark.parametrize("shift", [0, 3])
def test_only_structure_beyond_the_batches_is_evidence(clustering, shift):
    chain = two_means(make_step(CENTRE, data=in_batches(shift)))
    assert (result_of(CLUSTERINGS[clustering](chain)).figures["p_value"] <= 0.05) == (shift > 0)


def test_a_filter_before_the_removal_does_not_bring_the_batches_back():
    filtered = node("select_features", {"keep": 20}, data=in_batches())
    chain = two_means(make_step(CENTRE, data=filtered))
    values = prepared_values(chain, Training.on([chain], context()))
    assert np.allclose(values[::2].mean(axis=0), 0, atol=1e-5)


def test_a_removal_that_sees_the_labels_is_tested_before_it():
    data = in_batches()
    chain = two_means(make_step(replace(CENTRE, uses_labels=True), data=data))
    values = prepared_values(chain, Training.on([chain], context()))
    assert np.array_equal(values, data.data().values)
