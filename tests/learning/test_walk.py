import numpy as np
import pytest

from genomix_desktop.api import Dataset
from genomix_desktop.learning.replay import Training
from genomix_desktop.learning.walk import known_features
from genomix_desktop.testing import origin, run, sample_data
from tests.support import context, node


def behind(last):
    chain = node("kmeans", {"clusters": 2}, data=last)
    return known_features(chain, Training.on([chain], context()))


def test_components_lead_back_to_the_selected_genes_in_their_own_units():
    values = np.random.default_rng(0).normal(100, [1, 50, 1, 40, 30], size=(30, 5))
    selected = node("select_features", {"keep": 3}, data=Dataset.of(values))
    known = behind(node("scale", data=node("pca", data=node("scale", data=selected))))
    assert list(known.features.index) == ["F2", "F4", "F5"]
    assert np.array_equal(known.values, values[:, [1, 3, 4]])


def test_counts_are_described_as_normalised():
    normalised = node("normalise_counts", data=sample_data("counts"))
    known = behind(node("pca", data=normalised))
    assert known.kind == "continuous" and known.values.max() < 21
    assert known.features.index[0] == "G0"


def test_sequences_are_described_by_their_encoding():
    known = behind(node("pca", data=node("kmers", {"k": 2}, data=sample_data("dna"))))
    assert len(known.features) <= 16 and not known.features.index.str.startswith("PC").any()


def test_gaps_are_filled_as_the_chain_filled_them():
    values = np.array([[1, 5], [2, 6], [9, 7], [np.nan, 8]])
    assert behind(node("impute", data=Dataset.of(values))).values[3, 0] == pytest.approx(2)


def of_members(*lasts):
    members = [node("kmeans", {"clusters": 2}, id=f"m{i}", data=d) for i, d in enumerate(lasts)]
    chain = node("ensemble", members=members)
    return known_features(chain, Training.on([chain], context()))


def test_an_ensemble_is_described_by_the_table_that_its_members_share():
    data = sample_data()
    scaled = node("scale", data=data)
    known = of_members(node("pca", data=scaled), node("select_features", {"keep": 3}, data=scaled))
    assert np.array_equal(known.values, data.values)


def test_members_on_several_encoders_bring_each_feature_once():
    sequences = origin(sample_data("dna"))
    pairs, triples = (node("kmers", {"k": k}, id=f"k{k}", data=sequences) for k in (2, 3))
    known = of_members(pairs, node("pca", data=pairs), node("scale", data=triples))
    expected = [name for step in (pairs, triples) for name in run(step).data().features.index]
    assert list(known.features.index) == expected


def test_merged_components_lead_back_to_both_tables():
    first, second = sample_data(), Dataset.of(np.random.default_rng(0).normal(size=(40, 3)))
    merged = node("merge", data=[node("pca", data=first), origin(second)])
    assert np.array_equal(behind(merged).values, np.hstack([first.values, second.values]))
