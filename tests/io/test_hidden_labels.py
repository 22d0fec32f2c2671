"""Classes and outcomes in numbers never become features, and true markers always do."""

import numpy as np
import pandas as pd
import pytest

CLASSES = np.repeat([0, 1, 2], 8)
SYMBOLS = [f"{a}{b}K{'1' * (a < b)}" for a in "ABCDEFGHIJK" for b in "ABCDEFGHIJ"]
NAMES = {
    "symbols": SYMBOLS,
    "ensembl": [f"ENSG{i:011}" for i in range(30)],
    "snps": [f"rs{i}" for i in range(30)],
}


def values(kind, width):
    rng, shape = np.random.default_rng(0), (len(CLASSES), width)
    if kind == "counts":
        return rng.poisson(np.geomspace(0.2, 900, width), shape)
    return rng.integers(0, 3, shape) if kind == "genotypes" else rng.normal(size=shape).round(3)


def table(kind, names, place, title, column, labelled=True):
    found = pd.DataFrame(values(kind, len(NAMES[names])), columns=NAMES[names])
    found.insert(round(place * found.shape[1]), title, column)
    if labelled:
        found.insert(0, "tissue", np.array(["liver", "lung", "skin"])[CLASSES])
    return found.set_axis(pd.Index([f"S{i}" for i in range(len(found))], name="sample"))


@pytest.mark.parametrize(
    ("kind", "names", "title", "column"),
    [
        ("continuous", "symbols", "ORG", CLASSES + 1),
        ("continuous", "symbols", "ORG", np.array([-1.22, 0, 1.22])[CLASSES]),
        ("continuous", "symbols", "ORG", np.where(np.arange(24) == 3, np.nan, CLASSES)),
        ("counts", "symbols", "LUNG", (CLASSES == 1) * 1),
        ("counts", "symbols", "ICD", np.array([220, 340, 440])[CLASSES]),
        ("genotypes", "snps", "ORG", CLASSES + 1),
    ],
)
def test_a_recoded_label_amid_the_features_is_set_aside(read, kind, names, title, column):
    found = read(table(kind, names, 0.5, title, column).to_csv())
    assert (found.table[1], found.kind, found.label) == (NAMES[names], kind, "tissue")
    assert title in found.samples and title in found.notes


def test_a_row_that_recodes_the_sheets_label_is_set_aside(read):
    data = table("counts", "symbols", 0.5, "ORG", CLASSES)
    files = {"d.csv": data.drop(columns="tissue").T.to_csv(), "s.csv": data["tissue"].to_csv()}
    assert read(files).table[1] == SYMBOLS


@pytest.mark.parametrize(
    ("kind", "names", "title", "column"),
    [
        ("continuous", "symbols", "ALB", 9 * CLASSES + np.arange(24) / 100),
        ("counts", "symbols", "GRP", (CLASSES == 1) * np.arange(500, 524)),
        ("genotypes", "snps", "rs99", CLASSES),
    ],
)
@pytest.mark.parametrize("place", [0, 0.5])
def test_a_marker_that_separates_the_classes_stays(read, kind, names, title, column, place):
    found = read(table(kind, names, place, title, column).to_csv())
    assert title in found.features.index
    assert (title in found.notes) == (kind == "genotypes")


def test_a_copy_stays_if_the_user_calls_it_a_measurement(read):
    text = table("continuous", "symbols", 0.5, "ORG", CLASSES).to_csv()
    assert "ORG" in read(text, roles=(("ORG", "", "measurement"),)).features.index


@pytest.mark.parametrize(
    ("kind", "names", "place", "title"),
    [
        ("continuous", "symbols", 0, "shrinkage"),
        ("continuous", "symbols", 1, "Drug response"),
        ("counts", "symbols", 0.5, "OStime"),
        ("continuous", "ensembl", 0, "years"),
        ("counts", "symbols", 0.5, "t.dmfs"),
        ("counts", "symbols", 0.5, "Time (months)"),
    ],
)
def test_an_outcome_that_looks_like_the_features_is_told_by_its_title(
    read, kind, names, place, title
):
    found = read(table(kind, names, place, title, values(kind, 2)[:, 1], False).to_csv())
    assert found.table[1] == NAMES[names] and title in found.notes


@pytest.mark.parametrize(
    ("kind", "names", "title"),
    [("counts", "symbols", "grp"), ("counts", "ensembl", "PCOS"), ("genotypes", "snps", "T2D")],
)
@pytest.mark.parametrize("turned", [False, True])
def test_numbered_classes_among_whole_numbers_are_the_label(read, kind, names, title, turned):
    data = table(kind, names, 1, title, CLASSES % 2, labelled=False)
    found = read((data.T if turned else data).to_csv())
    assert (found.table[1], found.label) == (NAMES[names], title)


@pytest.mark.parametrize(
    ("kind", "column", "stays"),
    [
        ("continuous", np.arange(24) * 30.5, False),
        ("counts", np.arange(24) / 7, False),
        ("continuous", np.arange(24) / 17, True),
    ],
)
def test_a_stranger_among_accessions_goes_by_its_values(read, kind, column, stays):
    found = read(table(kind, "ensembl", 1, "IC50", column, labelled=False).to_csv())
    assert ("IC50" in found.features.index) == stays and "IC50" in found.notes


@pytest.mark.parametrize(("title", "column"), [("APOE", CLASSES), ("exm4711", CLASSES % 2)])
@pytest.mark.parametrize("turned", [False, True])
def test_a_snp_with_a_name_of_its_own_stays(read, title, column, turned):
    data = table("genotypes", "snps", 0, title, column, labelled=False)
    assert read((data.T if turned else data).to_csv()).table[1][0] == title


def test_a_transgene_below_the_genes_stays(read):
    data = table("counts", "ensembl", 1, "GFP", np.arange(24) ** 2, labelled=False)
    assert read(data.T.to_csv()).table[1][-1] == "GFP"
