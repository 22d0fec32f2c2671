"""Cell Ranger's HDF5: one group `matrix` from version 3 on, and one for each genome before."""

from typing import Any

import h5py
import pandas as pd
from scipy import sparse

from genomix_desktop.io import Part, Reading, Source

from ..cell_ranger import cells_by_genes
from ..files import choose
from .arrays import compressed, decoded


def genomes_in(file: Any) -> list[str]:
    groups = (name for name, group in file.items() if isinstance(group, h5py.Group))
    return [name for name in groups if {"barcodes", "indptr"} <= set(file[name])]


def read_ten_x(file: Any, source: Source, reading: Reading) -> Part:
    group = file[choose(source, reading, "Cell Ranger matrix", genomes_in(file), "the first")]
    if "features" in group:
        ids, paths = "features/id", {"symbol": "features/name", "type": "features/feature_type"}
    else:
        ids, paths = "genes", {"symbol": "gene_names"}
    columns = {name: decoded(group[path]) for name, path in paths.items() if path in group}
    features = pd.DataFrame(columns, index=decoded(group[ids]))
    cells = pd.DataFrame(index=decoded(group["barcodes"]))
    matrix = sparse.csc_array(compressed(group), shape=(len(features), len(cells)))
    return cells_by_genes(source, reading, matrix, cells, features)
