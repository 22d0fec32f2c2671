from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from genomix_desktop.api import Dataset, UserError
from genomix_desktop.stats.counts import Tmm, voom_log_cpm
from genomix_desktop.stats.voom import mean_variance
from genomix_desktop.testing import sample_data
from genomix_preprocessing.normalise_counts.model import NormaliseCounts
from tests.references import counts, table
from tests.support import node, result_of, template

METHODS = ("tmm", "quantile", "voom")


@pytest.mark.parametrize("params", [{"present_in": "smallest_class"}, {"share": 16 / 38}])
def test_filter_keeps_the_genes_that_edger_keeps(params):
    kept = result_of(node("filter_counts", params, data=counts())).data
    assert list(kept.features.index) == list(counts(kept=True).features.index)
    assert kept.kind == "counts"


def test_non_zero_filter_counts_the_samples_with_any_read():
    values = [[9e6, 1, 1, 0], [9e6, 1, 0, 0], [9e6, 0, 0, 0], [9e6, 0, 0, 0]]
    data = Dataset.of(np.array(values), kind="counts")
    kept = result_of(node("filter_counts", {"rule": "non_zero"}, data=data)).data
    assert list(kept.features.index) == ["F1", "F2"]
    assert list(result_of(node("filter_counts", data=data)).data.features.index) == ["F1"]


@pytest.mark.parametrize(("kept", "column"), [(True, "tmm"), (False, "tmm_unfiltered")])
@pytest.mark.parametrize("many_features", [0, 10**9])
def test_tmm_factors_match_edger(kept, column, many_features, monkeypatch):
    monkeypatch.setattr("genomix_desktop.stats.counts.MANY_FEATURES", many_features)
    values = counts(kept).values
    assert Tmm.of(values, values.sum(axis=1)).factors == pytest.approx(table("tmm")[column], 1e-8)


@pytest.mark.parametrize(
    ("params", "name"),
    [
        ({"method": "tmm"}, "logcpm"),
        ({"method": "voom"}, "voom_E"),
        ({"method": "quantile"}, "quantile_logcpm"),
        ({"method": "quantile", "quantiles_of": "counts"}, "quantile_counts"),
    ],
)
def test_normalisation_matches_r(params, name):
    data = result_of(node("normalise_counts", params, data=counts(kept=True))).data
    ours = data.values[:, data.features.index.get_indexer(table(name).index)]
    np.testing.assert_allclose(ours.T, table(name), rtol=1e-9, atol=1e-7)


def test_tied_windows_get_the_mean_distribution_at_their_average_rank():
    values = np.random.default_rng(0).negative_binomial(1, 0.1, (4, 300)).astype(float)
    curve, ranks = np.sort(values).mean(axis=0), rankdata(values, axis=1)
    normalised = NormaliseCounts("quantile", "counts").fit_transform(values)
    np.testing.assert_allclose(normalised, np.interp(ranks, np.arange(300) + 1, curve))


def test_voom_weights_match_limma():
    data, expected = counts(kept=True), table("voom_weights")
    sizes = Tmm.of(data.values, data.values.sum(axis=1)).sizes
    weights = mean_variance(data.values, sizes, data.y).weights(
        voom_log_cpm(data.values, sizes[:, None])
    )
    np.testing.assert_allclose(
        weights[:, data.features.index.get_indexer(expected.index)].T, expected, rtol=1e-6
    )


@given(st.sampled_from(METHODS), st.integers(0, 1000), st.integers(1, 40))
def test_a_sample_alone_is_normalised_as_it_was_in_training(method, seed, features):
    values = np.random.default_rng(seed).negative_binomial(1, 0.3, (5, features)).astype(float)
    values[:, 0] += 1
    normaliser = NormaliseCounts(method)
    together = normaliser.fit_transform(values)
    assert np.isfinite(together).all()
    np.testing.assert_allclose(normaliser.transform(values[2:3]), together[2:3])


@pytest.mark.parametrize("type", ["filter_counts", "normalise_counts"])
def test_what_cannot_be_counts_is_named(type):
    data = sample_data("counts")

    def with_row(factor):
        return data.values * np.where(data.ids == "S7", factor, 1)[:, None]

    for values, words in [
        (with_row(-1), "negative values in S7"),
        (with_row(0), "no reads at all in S7"),
        (np.log2(data.values + 1), "already logged"),
    ]:
        with pytest.raises(UserError, match=words):
            result_of(node(type, data=replace(data, values=values)))
    assert result_of(node(type, data=replace(data, values=data.values + 0.37))).data is not None


def test_templates_normalise_counts_without_labels_and_leave_proportions_alone():
    steps = template("quick-clusters", sample_data("counts"))
    assert {"low_counts", "normalise"} <= set(steps)
    assert not steps["result"].supervised
    assert "normalise" not in template("quick-clusters", sample_data("proportions"))
