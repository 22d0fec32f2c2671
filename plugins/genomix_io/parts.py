"""Arrays and typed columns as what Load data takes from a reader."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from genomix_desktop.api import Array, UserError, count, listing
from genomix_desktop.io import (
    Part,
    Reading,
    Source,
    check_cells,
    chromosome_name,
    described,
    frame,
    kept_apart,
    precision_for,
)

_BLOCK_CELLS = 4_000_000


def whole_if_possible(column: pd.Series) -> pd.Series:
    """So that a patient's number, stored as a float, is written `7` and not `7.0`."""
    if column.dtype.kind != "f":
        return column
    numbers = column.dropna().to_numpy()
    is_whole = (np.abs(numbers) < 2**53).all() and (numbers % 1 == 0).all()
    return column.astype("Int64") if is_whole else column


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """A table of any types as a sample or feature table."""
    texts = (whole_if_possible(column).astype("str").fillna("") for _, column in table.items())
    names = kept_apart([str(name) for name in table.columns])
    columns = {name: described(text.tolist()) for name, text in zip(names, texts, strict=True)}
    return frame(columns, [str(id) for id in table.index])


def with_symbols(features: pd.DataFrame, titles: Sequence[str]) -> pd.DataFrame:
    """The first of these columns, in any case of letters, is renamed `symbol`."""
    found = [name for title in titles for name in features.columns if name.lower() == title]
    return (
        features.rename(columns={found[0]: "symbol"})
        if found and "symbol" not in features
        else features
    )


def as_part(
    source: Source,
    reading: Reading,
    matrix: Any,
    samples: pd.DataFrame,
    features: pd.DataFrame,
    keep_empty: bool = False,
) -> Part:
    """`matrix` is samples × features: sparse, or anything whose slices of rows are arrays."""
    if matrix.shape != (len(samples), len(features)):
        raise UserError(
            f"{source.name} has values of the shape {matrix.shape}, but names "
            f"{count(len(samples), 'sample')} and {count(len(features), 'feature')}. Save it again."
        )
    samples = _named_apart(as_text(samples), "sample", source, reading)
    features = _named_apart(_placed(as_text(features)), "feature", source, reading)
    if is_sparse := sparse.issparse(matrix):
        # SciPy trusts the indices, and would write outside its arrays for damaged ones.
        matrix.check_format()
        matrix = matrix.tocsr()
        matrix.eliminate_zeros()
        seen = np.zeros(len(features), bool)
        seen[matrix.indices] = True
        if not (keep_empty or seen.all()):
            empty = count(int((~seen).sum()), "feature")
            reading.note(f"Left out of {source.name}: {empty} with zero in every sample.")
            matrix, features = matrix[:, seen], features[seen]
    if 0 in matrix.shape:
        raise UserError(f"{source.name} holds no values other than zero. Choose another file.")
    return Part(source.name, _dense(matrix, source, reading), samples, features, sparse=is_sparse)


def keeping_features(part: Part, keep: Array) -> Part:
    return replace(part, values=part.values.compress(keep, axis=1), features=part.features[keep])


def _placed(features: pd.DataFrame) -> pd.DataFrame:
    """Later nodes take the columns of these names for coordinates, in one spelling."""
    if "chromosome" in features:
        features["chromosome"] = features["chromosome"].map(chromosome_name, na_action="ignore")
    if "strand" in features:
        features["strand"] = features["strand"].replace({"1": "+", "-1": "-", "*": None})
    if not {"start", "end"} <= set(features.columns):
        # One edge alone would make a gene a single site, whose reads are not taken for counts.
        return features.rename(columns={"start": "gene_start", "end": "gene_end"})
    for name in ("start", "end"):
        features[name] = pd.to_numeric(features[name], errors="coerce").astype(float)
    return features


def _named_apart(table: pd.DataFrame, what: str, source: Source, reading: Reading) -> pd.DataFrame:
    if table.index.is_unique:
        return table
    repeats = table.index[table.index.duplicated()].unique()
    reading.note(
        f"{source.name} repeats {count(len(repeats), f'{what} id')}: {listing(repeats)}. "
        f"They are kept apart, as in “{repeats[0]} (2)”."
    )
    return table.set_axis(kept_apart(table.index.tolist()))


def _dense(matrix: Any, source: Source, reading: Reading) -> Array:
    """Block by block, so that a large matrix is never held in two types at once."""
    height, width = matrix.shape
    check_cells(source.name, height, width)
    values: Array = np.empty((height, width), precision_for(height * width))
    step = 1 + _BLOCK_CELLS // width
    for start in range(0, height, step):
        source.context.progress(start, height, f"reading {source.name}")
        block, rows = matrix[start : start + step], values[start : start + step]
        rows[:] = block.toarray() if sparse.issparse(block) else block
        if (infinite := np.isinf(rows)).any():
            rows[infinite] = np.nan
            reading.note(f"{source.name} has infinite values, which were read as missing.")
    return values
