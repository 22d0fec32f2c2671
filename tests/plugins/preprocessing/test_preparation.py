"""Impute, Scale, Select features and PCA give what scikit-learn does."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import decomposition, feature_selection, impute, preprocessing

from genomix_desktop.api import Context, Dataset, Range, UserError
from genomix_desktop.learning.replay import Training
from tests.support import node, noise, result_of

shapes = st.tuples(st.integers(12, 40), st.integers(3, 60), st.integers(0, 999))


def replayed(type, params, values, y=None):
    """The step fitted on all but the first five rows, and applied to those."""
    step = node(type, params, data=Dataset.of(values, y))
    everyone = Training.on([step], Context())
    return everyone.subset(everyone.rows[5:]).fit(step).transform(everyone.rows[:5]).values


def matrix(shape):
    return np.random.default_rng(shape[2]).normal(3, 2, shape[:2])


@given(
    shapes,
    st.sampled_from(
        [("z-score", preprocessing.StandardScaler), ("min-max", preprocessing.MinMaxScaler)]
    ),
)
def test_scale(shape, method):
    values = matrix(shape)
    values[:, 0] = 0.1
    expected = method[1]().fit(values[5:]).transform(values[:5])
    assert replayed("scale", {"method": method[0]}, values) == pytest.approx(expected, abs=1e-9)


@given(shapes, st.sampled_from(["median", "mean"]))
def test_impute(shape, fill):
    values = matrix(shape)
    values[::4, ::2] = np.nan
    expected = impute.SimpleImputer(strategy=fill).fit(values[5:]).transform(values[:5])
    assert replayed("impute", {"fill": fill}, values) == pytest.approx(expected)


@given(shapes)
def test_select_by_f_test(shape):
    values, y = matrix(shape), np.arange(shape[0]) % 3
    expected = feature_selection.SelectKBest(k=2).fit(values[5:], y[5:]).transform(values[:5])
    assert (replayed("select_features", {"by": "f_test", "keep": 2}, values, y) == expected).all()


@given(shapes, st.sampled_from([2, 0.8]))
def test_pca(shape, wanted):
    values = matrix(shape)
    params = {"components": 2} if wanted == 2 else {"keep": "share_of_variance", "variance": wanted}
    expected = decomposition.PCA(wanted, svd_solver="full").fit(values[5:]).transform(values[:5])
    assert replayed("pca", params, values) == pytest.approx(expected, abs=1e-6)


def test_missing_values_are_named_with_the_remedy():
    values = np.ones((6, 3))
    values[2, 1] = np.inf
    with pytest.raises(UserError, match=r"F2.*Impute"):
        result_of(node("pca", data=Dataset.of(values)))


def test_sequences_into_a_numeric_node_ask_for_an_encoder():
    with pytest.raises(UserError, match="encoder"):
        result_of(node("scale", data=Dataset.of(["MKV", "MKL"], kind="protein")))


@pytest.mark.parametrize(
    ("names", "positive"),
    [
        (["tumor", "normal"], "tumor"),
        (["AML", "control"], "AML"),
        (["1", "0"], "1"),
        (["ER+", "ER-"], "ER+"),
        (["Positive", "Negative"], "Positive"),
    ],
)
def test_the_positive_class_is_the_one_that_does_not_read_as_a_control(names, positive):
    assert Dataset.of(np.zeros((2, 1)), names).classes[1] == positive


def test_the_overview_names_a_sample_far_from_the_others():
    from genomix_desktop.plots.first_look import overview

    values = np.random.default_rng(0).normal(size=(50, 200))
    assert "outlying" not in overview(Dataset.of(values)).figures
    values[6] *= 5
    assert "Far from the other samples: S7." in overview(Dataset.of(values)).finding


def test_a_range_that_nothing_searches_changes_no_cluster_score():
    def figures(ranges):
        reduced = node("pca", {"components": 2}, ranges, data=noise(features=20))
        return result_of(node("kmeans", {"clusters": 3}, data=reduced)).figures

    assert figures({"components": Range(2, 5)}) == figures({})
