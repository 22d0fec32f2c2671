"""Files that follow their format's rules. All their values are invented."""

import numpy as np
import pandas as pd
import pytest

from genomix_classifiers.genome_forest.chromosomes import group_features
from genomix_desktop.io import read, values_for
from tests.support import ROOT

SPECS = ROOT / "tests" / "cases" / "specs"


def loaded(*names, **options):
    return read(*(SPECS / name for name in names), only_looking=True, **options)


def data(*names, **options):
    return loaded(*names, **options).data


@pytest.mark.parametrize("name", ["ids_without_chr.csv", "plink2_dosage.raw"])
def test_ids_give_their_places_without_chr(name):
    assert data(name).features["chromosome"].iloc[0] == "1"


def test_a_spots_number_is_no_entrez_id(tmp_path):
    series = "geo_agilent_row_numbers_series_matrix.txt"
    found = loaded(series, annotation=SPECS / "entrez_genes.tsv")
    assert "symbol" not in found.data.features and "platform" in " ".join(found.notes)
    platform = tmp_path / "GPL1.txt"
    platform.write_text("#ID = spot\nID\tGENE\tGENE_SYMBOL\n1\t2\tTP53\n2\t7\tMYC\n7\t3\tIL6\n")
    symbols = data(series, annotation=platform).features["symbol"].dropna()
    assert symbols.to_dict() == {"1": "TP53", "2": "MYC", "7": "IL6"}


@pytest.mark.parametrize(
    "names",
    [
        ("batch1.raw", "batch2_other_minor_allele.raw"),
        ("vcf_split_multiallelic.vcf", "vcf_split_multiallelic_other_order.vcf"),
    ],
)
def test_the_same_genotypes_match_however_a_file_counts_or_orders_them(names):
    first, second = map(data, names)
    assert not np.array_equal(first.values, second.values, equal_nan=True)
    np.testing.assert_array_equal(values_for(second, first.features), first.values)


def test_geo_gives_every_sample_its_class():
    assert data("geo_stray_cr_series_matrix.txt").samples["group"].tolist() == [*"aaabbb"]
    described = data("geo_description_series_matrix.txt")
    assert dict(described.about().classes) == {"tumour": 3, "normal": 3}


def test_whole_values_of_an_array_are_no_counts():
    assert data("geo_hugene_whole_series_matrix.txt").kind == "continuous"


def test_y_and_mitochondria_get_no_trees():
    mouse = data("mouse_counts.tsv", annotation=SPECS / "refseq_mouse.gtf").features
    assert list(group_features(mouse, "chromosome", False).columns) == ["1", "X"]

    def trees(numbers):
        features = pd.DataFrame({"chromosome": list(map(str, numbers))})
        return set(map(int, group_features(features, "chromosome", False).columns))

    assert trees([*range(1, 24)] * 9 + [24, 26]) == set(range(1, 24))
    assert trees([*range(1, 27)] * 9) == set(range(1, 27)), "a sheep has 26"


def test_bismarks_sites_are_the_same_from_zero_and_from_one():
    both = data("bismark_zero/A.bismark.zero.cov", "bismark_zero/B.bismark.cov")
    assert both.features.index.equals(data("bismark_zero/A.bismark.cov").features.index)
    assert not np.isnan(both.values).any()


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("vcf44_leading_phase.vcf", [1, 1, 2, 0, 2, 0]),
        ("vcf_ds_only.vcf", [0.01, 0.98, 1.9, 0, 1, 2]),
    ],
)
def test_vcf_with_leading_phases_or_dosages(name, first):
    assert data(name).values[:, 0].tolist() == first


def test_plinks_rules():
    assert float(data("plink_quantitative.raw").samples["PHENOTYPE"].iloc[0]) == 0
    assert data("plink_same_iid.raw").ids.tolist()[2:4] == ["F0_3", "F1_1"]
    assert data("plink_AD.raw").features.index[:2].tolist() == ["rs1_A", "rs2_A"]


def test_a_gene_on_two_chromosomes_lies_on_the_first_that_is_no_scaffold():
    places = data("featurecounts_par.txt").features[["chromosome", "start", "end"]]
    assert places.to_numpy()[:2].tolist() == [["X", 155997581, 156010608], ["1", 9000000, 9000400]]
