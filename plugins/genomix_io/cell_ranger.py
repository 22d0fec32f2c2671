"""What Cell Ranger's two formats, HDF5 and Matrix Market, have in common."""

from typing import Any

import numpy as np
import pandas as pd

from genomix_desktop.api import count, listing
from genomix_desktop.io import Part, Reading, Source

from .parts import as_part

_GENES = "Gene Expression"


def cells_by_genes(
    source: Source,
    reading: Reading,
    matrix: Any,
    cells: pd.DataFrame,
    features: pd.DataFrame,
    keep_empty: bool = False,
) -> Part:
    """`matrix` is sparse, features × barcodes. The features may have a column `type`."""
    matrix.check_format()
    matrix = matrix.T.tocsr()
    if "type" in features and (is_gene := (features["type"] == _GENES).to_numpy()).any():
        if len(others := features["type"][~is_gene]):
            reading.note(
                f"Left out of {source.name}: {count(len(others), 'feature')} of "
                f"{listing(others.unique())}. Only gene expression is read."
            )
        matrix, features = matrix[:, is_gene], features[is_gene].drop(columns="type")
    if not (filled := np.diff(matrix.indptr) > 0).all():
        empty = count(int((~filled).sum()), "barcode")
        reading.note(
            f"Left out of {source.name}: {empty} without reads. If this is the raw matrix, most "
            "of the rest are empty droplets too: load the filtered one instead."
        )
        matrix, cells = matrix[filled], cells[filled]
    return as_part(source, reading, matrix, cells, features, keep_empty)
