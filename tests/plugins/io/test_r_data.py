import gzip

import numpy as np

from tests.support import ROOT

FILES = ROOT / "tests" / "fixtures" / "r"
COUNTS = [[5, 0, 20], [7, 0, 31], [2, 0, 44], [9, 0, 58]]


def test_a_matrix_keeps_its_names_and_gaps(read):
    data, _ = read(FILES / "matrix.rds")
    assert list(data.ids) == ["s1", "s2", "s3", "s4"]
    np.testing.assert_array_equal(data.values[:2], [[5.5, 0.5, 20.5], [np.nan, 0.5, 31.5]])
    assert read(FILES / "ascii.rds")[0].values.tolist() == COUNTS


def test_a_data_frame_serves_as_a_sample_sheet(read):
    samples = read(FILES / "matrix.rds", FILES / "sheet.rds")[0].samples
    assert samples.loc["s4"].to_dict() == {
        "group": "sick",
        "smoker": "TRUE",
        "town": "Köln",
        "seen": "2020-01-31",
    }
    assert samples.loc["s3", ["smoker", "town"]].isna().all()


def test_a_sparse_matrix_loses_its_empty_genes(read):
    data, _ = read(FILES / "sparse.rds")
    assert data.values.tolist() == [[5, 20], [7, 31], [2, 44], [9, 58]]
    assert list(data.features.index) == ["TP53", "EGFR"]


def test_a_dgelist_has_its_groups_and_symbols(read):
    data, _ = read(FILES / "dgelist.rds")
    assert data.values.tolist() == COUNTS and data.classes == ("a", "b")
    assert list(data.features["symbol"]) == ["p53", "c-Myc", "ErbB1"]


def test_of_several_objects_the_measurements_are_read_with_their_sheet(read):
    data, notes = read(FILES / "several.RData")
    assert data.values.tolist() == COUNTS and "“small”" in notes
    assert list(data.samples["group"]) == ["well", "sick", "well", "sick"]
    assert read(FILES / "several.RData", worksheet="small")[0].values.shape == (3, 2)


def test_another_class_is_refused_with_the_line_that_exports_it(refusal):
    message = refusal(FILES / "seurat.rds")
    assert "class Seurat" in message and "saveRDS(list(counts = SeuratObject::" in message


def test_a_cut_file_is_refused(write, refusal):
    content = gzip.decompress((FILES / "matrix.rds").read_bytes())
    assert "cut short" in refusal(*write({"cut.rds": content[:90]}))
