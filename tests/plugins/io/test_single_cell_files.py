import h5py
import numpy as np
import pytest
from scipy import sparse

from genomix_desktop.io import limits

COUNTS = np.array([[5, 0, 1], [0, 0, 7], [3, 0, 0], [9, 0, 4]])
SCALED = COUNTS - 2.5
CELLS, IDS, SYMBOLS = ["c1", "c2", "c3", "c4"], ["E1", "E2", "E3"], ["TP53", "MYC", "EGFR"]
TYPES = ["Gene Expression", "Gene Expression", "Antibody Capture"]


def put(group, content):
    """A dictionary becomes a group, and its keys that begin with @ attributes."""
    for name, value in content.items():
        if name.startswith("@"):
            group.attrs[name[1:]] = value
        elif isinstance(value, dict):
            put(group.create_group(name), value)
        else:
            group[name] = value


@pytest.fixture
def hdf5(tmp_path):
    def hdf5(content):
        with h5py.File(tmp_path / "cells.bin", "w") as file:
            put(file, content)
        return tmp_path / "cells.bin"

    return hdf5


def packed(values, layout="csr"):
    matrix = sparse.coo_array(values).asformat(layout)
    return {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}


def encoded(values, layout="csr"):
    return packed(values, layout) | {"@encoding-type": f"{layout}_matrix", "@shape": values.shape}


def table(ids, **columns):
    return {"@_index": "_index", "@column-order": list(columns), "_index": ids, **columns}


def anndata(X, **more):
    return {"X": X, "obs": table(CELLS), "var": table(IDS, feature_name=SYMBOLS)} | more


def cells_of(column):
    return list(column.to_numpy(object, na_value=None))


@pytest.mark.parametrize("layout", ["csr", "csc"])
def test_sparse_h5ad_loses_only_its_empty_genes(hdf5, read, layout):
    data, notes = read(hdf5(anndata(encoded(COUNTS, layout))))
    assert data.values.tolist() == [[5, 1], [0, 7], [3, 0], [9, 4]] and list(data.ids) == CELLS
    assert data.features["symbol"].to_dict() == {"E1": "TP53", "E3": "EGFR"}
    assert "1 feature with zero" in notes


def test_categorical_and_nullable_columns_keep_their_gaps(hdf5, read):
    obs = table(
        CELLS,
        tissue={"codes": [1, 0, -1, 1], "categories": ["lung", "skin"]},
        age={"values": [30, 1, 50, 61], "mask": [False, True, False, False]},
        odd={"unknown": [1]},
    )
    data, notes = read(hdf5(anndata(COUNTS, obs=obs)))
    assert cells_of(data.samples["tissue"]) == ["skin", "lung", None, "skin"]
    assert cells_of(data.samples["age"]) == [30, None, 50, 61] and "columns: odd" in notes


def test_coordinates_in_var_place_the_genes(hdf5, read):
    var = table(IDS, chromosome=["chr17", "chr8", "chrM"], start=[10, 20, 30], end=[90, 80, 70])
    data, _ = read(hdf5(anndata(COUNTS, var=var)))
    assert data.features.loc["E3", ["chromosome", "start", "end"]].tolist() == ["MT", 30, 70]


def test_a_start_alone_does_not_make_genes_sites(hdf5, read):
    data, notes = read(hdf5(anndata(COUNTS, var=table(IDS, start=[10, 20, 30]))))
    assert "gene_start" in data.features and "single sites" not in notes


def test_categories_by_reference_as_in_version_0_7(hdf5, read):
    obs = table(CELLS, tissue=[1, 0, 0, 1]) | {"__categories": {"tissue": ["lung", "skin"]}}
    path = hdf5(anndata(COUNTS, obs=obs))
    with h5py.File(path, "a") as file:
        file["obs/tissue"].attrs["categories"] = file["obs/__categories/tissue"].ref
    assert cells_of(read(path)[0].samples["tissue"]) == ["skin", "lung", "lung", "skin"]


def test_records_as_before_version_0_7(hdf5, read):
    genes = np.array([(name,) for name in SYMBOLS], [("index", "S9")])
    old = {
        "X": SCALED[:, :2],
        "var": genes[:2],
        "raw.X": packed(COUNTS) | {"@h5sparse_format": "csr", "@h5sparse_shape": (4, 3)},
        "raw.var": genes,
        "obs": np.array(
            list(zip(CELLS, [0, 0, 1, 1], strict=True)), [("index", "S9"), ("t", "i1")]
        ),
        "uns": {"t_categories": ["lung", "skin"]},
    }
    data, _ = read(hdf5(old))
    assert list(data.features.index) == ["TP53", "EGFR"] and data.classes == ("lung", "skin")


@pytest.mark.parametrize(
    "name, more",
    [
        ("layers/counts", {"layers": {"spliced": COUNTS // 2, "counts": COUNTS}}),
        ("raw/X", {"raw": {"X": COUNTS, "var": table(IDS)}}),
    ],
)
def test_raw_counts_are_preferred_unless_the_user_chooses(hdf5, read, refusal, name, more):
    path = hdf5(anndata(SCALED, **more))
    data, notes = read(path)
    assert data.values.tolist() == COUNTS.tolist() and f"“{name}” was read (raw counts)" in notes
    assert read(path, worksheet="X")[0].values.tolist() == SCALED.tolist()
    assert name in refusal(path, worksheet="other")


def test_a_packed_h5ad_is_read_and_a_cut_one_refused(hdf5, write, read, refusal):
    content = hdf5(anndata(COUNTS)).read_bytes()
    assert read(*write({"a.h5ad.gz": content}))[0].values.tolist() == COUNTS.tolist()
    assert "cut short" in refusal(*write({"cut.h5ad": content[:3000]}))


def test_indices_outside_the_matrix_are_damage(hdf5, refusal):
    matrix = encoded(COUNTS)
    matrix["indices"][0] = 10**8
    assert "damaged" in refusal(hdf5(anndata(matrix)))


def test_size_is_judged_without_the_empty_genes(hdf5, read, refusal, monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 8)
    monkeypatch.setattr("genomix_desktop.io.limits._SINGLE_PRECISION_CELLS", 7)
    assert read(hdf5(anndata(encoded(COUNTS))))[0].values.dtype == np.float32
    assert "too large" in refusal(hdf5(anndata(COUNTS)))


def test_cell_ranger_2(hdf5, read):
    genome = packed(COUNTS.T, "csc") | {"barcodes": CELLS, "genes": IDS, "gene_names": SYMBOLS}
    data, _ = read(hdf5({"mm10": genome}))
    assert data.values.tolist() == [[5, 1], [0, 7], [3, 0], [9, 4]]
    assert list(data.features["symbol"]) == ["TP53", "EGFR"]


def test_cell_ranger_3_keeps_gene_expression(hdf5, read):
    features = {"id": IDS, "name": SYMBOLS, "feature_type": TYPES}
    matrix = packed(COUNTS.T, "csc") | {"barcodes": CELLS, "features": features}
    data, notes = read(hdf5({"matrix": matrix}))
    assert data.values.tolist() == [[5], [3], [9]] and list(data.ids) == ["c1", "c3", "c4"]
    assert "1 feature of Antibody Capture" in notes and "1 barcode without reads" in notes


@pytest.mark.parametrize(
    "group, name", [("row_attrs", "loom"), ("assays", "h5Seurat"), ("weights", "of weights")]
)
def test_other_hdf5_is_refused_by_name(hdf5, refusal, group, name):
    assert name in refusal(hdf5({group: {}}))


def test_matlab_is_refused_by_name(write, refusal):
    assert "MATLAB" in refusal(*write({"a.mat": b"MATLAB 7.3 MAT-file" + bytes(600)}))


def market(prefix="", entries="1 1 5\n3 2 7\n"):
    banner = "%%MatrixMarket matrix coordinate integer general"
    return {
        f"{prefix}matrix.mtx.gz": f"{banner}\n3 2 2\n{entries}",
        f"{prefix}barcodes.tsv.gz": "AAAC-1\nAAAG-1\n",
        f"{prefix}genes.tsv": "E1\tTP53\nE2\tMYC\nE3\tEGFR\n",
    }


@pytest.mark.parametrize("prefix", ["", "GSM1_liver_"])
def test_matrix_market_is_named_by_its_companions(write, read, prefix):
    data, _ = read(*write(market(prefix)))
    assert data.values.tolist() == [[5, 0], [0, 7]] and list(data.ids) == ["AAAC-1", "AAAG-1"]
    assert data.features["symbol"].to_dict() == {"E1": "TP53", "E3": "EGFR"}


@pytest.mark.parametrize("mark", "_/")
def test_several_runs_keep_their_cells_apart(write, read, mark):
    data, _ = read(*write(market(f"a{mark}") | market(f"b{mark}", "2 1 4\n3 2 9\n")))
    assert list(data.ids) == ["a_AAAC-1", "a_AAAG-1", "b_AAAC-1", "b_AAAG-1"]
    assert data.values.tolist() == [[5, 0, 0], [0, 0, 7], [0, 4, 0], [0, 0, 9]]


def test_runs_may_share_their_genes_but_not_their_barcodes(write, read, refusal):
    a, b = write(market("a_")), write(market("b_"))
    assert len(read(*a, *b[:2])[0]) == 4
    assert "b_barcodes.tsv" in refusal(b[0], *a)


def test_matrix_market_that_cannot_be_named_or_is_cut_is_refused(write, refusal):
    assert "Add the files" in refusal(write(market())[0])
    assert "written together" in refusal(*write(market() | {"genes.tsv": "E1\tTP53\n"}))
    assert "cut short" in refusal(*write(market(entries="1 1 5\n")))
