from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.stats import false_discovery_control, nbinom

from genomix_desktop.api import Context, Dataset, UserError
from genomix_desktop.stats.differential import differential_test
from genomix_desktop.testing import sample_data
from tests.references import counts, table
from tests.support import node, noise, result_of, template

THREE = np.arange(1, 39) % 3


def features_of(result):
    return pd.DataFrame(result.tables["features"].columns).set_index("feature")


def test_dispersions_match_edger():
    data, expected = counts(kept=True), table("edger")
    fit = differential_test(data.values, data.y, "negative_binomial", Context()).fit
    assert fit.common == pytest.approx(table("edger_scalars")["value"]["common_dispersion"], 1e-5)
    np.testing.assert_allclose(fit.abundance, expected["AveLogCPM"], atol=1e-5)
    np.testing.assert_allclose(fit.trended, expected["trended"], rtol=1e-5)
    np.testing.assert_allclose(fit.dispersion, expected["tagwise"], rtol=1e-5)


def test_negative_binomial_test_calls_the_same_219_genes_as_edger():
    steps = template(
        "differential-genes", counts(), {"result": {"count_test": "negative_binomial"}}
    )
    result, expected = result_of(steps["result"]), table("edger")
    ours = features_of(result).loc[expected.index]
    assert result.figures["significant"] == 219
    assert list(ours["significant"]) == list(expected["FDR"] < 0.05)
    np.testing.assert_allclose(ours["log2_fold_change"], expected["logFC"], atol=1e-6)
    np.testing.assert_allclose(ours["statistic"], expected["LR"], atol=1e-3)
    assert result.plots[0].title == "Volcano plot"


def test_many_libraries_of_very_unequal_size_get_the_exact_likelihood_ratio():
    rng, y = np.random.default_rng(0), np.arange(300) % 2
    means = np.outer(rng.lognormal(0, 1.2, 300), rng.lognormal(3, 2.5, 40))
    values = rng.negative_binomial(3, 3 / (3 + means)).astype(float)
    found = differential_test(values, y, "negative_binomial", Context())

    def best(gene, rows):
        shape = 1 / found.fit.dispersion[gene]

        def loss(log_rate):
            chance = shape / (shape + found.sizes[rows] * np.exp(log_rate))
            return -nbinom.logpmf(values[rows, gene], shape, chance).sum()

        return -minimize_scalar(loss, (-8, -7)).fun

    expected = [2 * (best(g, y == 0) + best(g, y == 1) - best(g, y >= 0)) for g in range(5)]
    assert found.statistic[:5] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("case", ["two", "gaps", "three"])
def test_moderated_test_matches_limma(case):
    values = table("logcpm").to_numpy().copy()
    genes, samples = np.indices(values.shape) + 1
    values[((genes * 7 + samples * 3) % 11 == 0) & (case == "gaps")] = np.nan
    found = differential_test(
        values.T, THREE if case == "three" else counts().y, "moderated", Context()
    )
    np.testing.assert_allclose(found.p_values, table("p_values")[case], rtol=1e-6)


@pytest.mark.parametrize(
    ("test", "case"), [("voom", "voom"), ("negative_binomial", "three_counts")]
)
def test_other_count_tests_match_r(test, case):
    data, expected = counts(kept=True), table("p_values")[case]
    found = differential_test(data.values, data.y if test == "voom" else THREE, test, Context())
    places = data.features.index.get_indexer(expected.index)
    np.testing.assert_allclose(found.p_values[places], expected, rtol=1e-3)


@pytest.mark.parametrize("kind", ["counts", "continuous", "proportions", "genotypes"])
def test_noise_gives_about_five_percent_small_p_values(kind):
    rng, shape = np.random.default_rng(1), (30, 2000)
    values = {
        "counts": rng.negative_binomial(5, rng.uniform(0.01, 0.3, 2000), shape),
        "continuous": rng.normal(size=shape) * rng.lognormal(size=2000),
        "proportions": rng.beta(rng.uniform(0.5, 4, 2000), 2, shape),
        "genotypes": rng.binomial(2, rng.uniform(0.1, 0.5, 2000), shape),
    }[kind]
    result = result_of(node("differential", data=Dataset.of(values, np.arange(30) < 12, kind)))
    assert 0.03 < (result.tables["features"]["p_value"] < 0.05).mean() < 0.07
    assert result.figures["significant"] <= 1


def test_a_few_extreme_samples_make_no_gene_significant_by_default():
    rng = np.random.default_rng(0)
    values = rng.negative_binomial(5, 0.05, (30, 500)) * np.where(
        rng.random((30, 500)) < 0.01, 50, 1
    )
    steps = template("differential-genes", Dataset.of(values, np.arange(30) % 2, "counts"))
    assert result_of(steps["result"]).figures["significant"] == 0


@given(
    st.sampled_from(["counts", "continuous", "proportions"]),
    st.sampled_from(["voom", "negative_binomial"]),
    st.integers(0, 999),
    st.integers(1, 8),
)
def test_tiny_tables_give_valid_p_values(kind, test, seed, features):
    values = np.random.default_rng(seed).integers(0, 3, (3, features)) * 30.0
    values[:, 0] += [1, 2, 3]
    data = Dataset.of(values / (100 if kind == "proportions" else 1), ["a", "a", "b"], kind)
    result = result_of(node("differential", {"count_test": test}, data=data))
    p_values = result.tables["features"]["p_value"]
    assert ((p_values >= 0) & (p_values <= 1)).all()


def test_copies_of_a_sample_add_no_evidence():
    data = noise(samples=8, features=300)
    copied = Dataset.of(np.repeat(data.values, 5, axis=0), np.repeat(data.y, 5))
    once, often = (result_of(node("differential", data=d)) for d in (data, copied))
    np.testing.assert_allclose(often.tables["features"]["fdr"], once.tables["features"]["fdr"])
    assert "pooled into 8" in often.finding


def test_people_who_share_a_few_genotypes_by_chance_each_count():
    rng = np.random.default_rng(0)
    genotypes = rng.binomial(2, 0.3, (1000, 3))
    ill = rng.random(1000) < 0.3 + 0.2 * genotypes[:, 0]
    result = result_of(node("differential", data=Dataset.of(genotypes, ill, "genotypes")))
    difference = genotypes[ill, 0].mean() - genotypes[~ill, 0].mean()
    assert features_of(result).loc["F1", "significant"]
    assert abs(features_of(result).loc["F1", "difference"]) == pytest.approx(difference)


def test_two_of_three_classes_are_compared_in_the_order_named():
    y = np.arange(30) % 3
    data = Dataset.of(
        noise(0, 30, 20).values + 10 * np.outer(y, np.eye(20)[0]), np.array([*"abc"])[y]
    )
    best = features_of(result_of(node("differential", {"only": ["c", "a"]}, data=data))).iloc[0]
    assert (best.name, best["higher_in"]) == ("F1", "c")
    assert best["difference"] == pytest.approx(-20, abs=1.5)


def test_no_p_values_after_the_label_chose_the_features_or_came_from_them():
    chosen = node("select_features", {"by": "f_test", "keep": 20}, data=noise())
    with pytest.raises(UserError, match="even noise"):
        result_of(node("differential", data=chosen))
    clustered = replace(sample_data(), made_columns=frozenset({"class"}))
    result = result_of(node("differential", data=clustered))
    assert "p_value" not in result.tables["features"].columns


def test_one_sample_a_class_is_refused():
    with pytest.raises(UserError, match="replicates"):
        result_of(node("differential", data=noise(samples=2, features=5)))


def test_filter_controls_the_rate_within_each_chromosome():
    data, p_values = counts(kept=True), table("edger")["PValue"]
    chromosome = pd.Series(np.arange(len(p_values)) % 23, p_values.index).astype(str)
    data = replace(data, features=chromosome.to_frame("chromosome"))
    expected = p_values.groupby(chromosome).transform(false_discovery_control) < 0.05
    kept = result_of(node("differential_filter", data=data)).data
    assert list(kept.features.index) == list(p_values.index[expected])
    assert kept.kind == "counts"


@pytest.mark.parametrize(
    ("only", "reference"), [((), "vehicle"), (("low dose", "vehicle", "drug"), "low dose")]
)
def test_of_three_classes_sign_and_colour_both_go_by_the_reference(only, reference):
    rng, names = np.random.default_rng(0), np.array(["drug", "low dose", "vehicle"])
    means = rng.normal(0, 3, (3, 80))
    data = Dataset.of(means[THREE] + rng.normal(0, 0.1, (38, 80)), names[THREE])
    result = result_of(node("differential", {"only": only}, data=data))
    table = features_of(result).loc[data.features.index]
    gaps = means - means[names == reference]
    furthest = gaps[np.abs(gaps).argmax(axis=0), np.arange(80)]
    assert result.figures["reference"] == reference
    assert np.abs(table["difference"]).to_numpy() == pytest.approx(np.abs(furthest), abs=0.2)
    assert ((table["difference"] < 0) == (table["higher_in"] == reference)).all()
    points = result.plots[0].layers[0]
    for code in range(3):
        assert len(set(np.sign(points.x[points.groups.codes == code]))) == 1


def test_the_first_class_ticked_or_else_the_positive_class_sets_the_reference():
    values = np.random.default_rng(0).normal(size=(38, 20)) + 5 * (THREE == 0)[:, None]
    data = Dataset.of(values, np.array(["a", "b", "c"])[THREE])
    for only, higher in ((("b", "a"), 20), (("a", "b"), 0)):
        assert (
            result_of(node("differential", {"only": only}, data=data)).figures["higher"] == higher
        )
    result = result_of(node("differential", data=replace(data, positive="a")))
    assert result.figures["reference"] == "b"


def test_a_deeper_class_has_no_different_genes_but_the_one_that_is_switched_on():
    rng, y = np.random.default_rng(0), np.arange(20) % 2
    means = rng.lognormal(2, 2.5, 2000) * np.where(y, 3, 1)[:, None]
    means[:, 0] = 60 * y
    data = Dataset.of(rng.negative_binomial(10, 10 / (10 + means)).astype(float), y, "counts")
    result = result_of(node("differential", data=data))
    assert features_of(result)["significant"]["F1"] and result.figures["significant"] <= 2
    assert "3 times as deep" in result.finding
