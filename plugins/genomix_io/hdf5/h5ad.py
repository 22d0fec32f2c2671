"""AnnData's files. Versions 0.7 and 0.8 each changed how tables and categories are stored."""

from typing import Any

import h5py
import numpy as np
import pandas as pd
from scipy import sparse

from genomix_desktop.api import Array, UserError, listing
from genomix_desktop.io import Part, Reading, Source

from ..files import choose
from ..parts import as_part, with_symbols
from .arrays import compressed, decoded

_SYMBOLS = (
    *("symbol", "gene_symbol", "gene_symbols", "feature_name", "gene_name", "gene_names"),
    *("hgnc_symbol", "gene_short_name"),
)
_GENE_IDS = {"gene_ids", "gene_id", "ensembl_id"}
_VALUES_SEEN = 100_000


def read_h5ad(file: Any, source: Source, reading: Reading) -> Part:
    layers = [f"layers/{name}" for name in file.get("layers", ())]
    named = [name for name in layers if "count" in name.lower()]
    order = dict.fromkeys(["layers/counts", "X", "raw/X", "raw.X", *named, *layers])
    found = {name: _stage(file[name]) for name in order if _is_matrix(file.get(name))}
    if not found:
        raise UserError(f"{source.name} holds no matrix. Save it again with its X.")
    # Layers such as `spliced` are whole too, but hold only some of the reads.
    ranked = sorted(found, key=lambda name: (name in layers and name not in named, found[name]))
    why = ("raw counts", "not scaled", "there are no raw counts")[found[ranked[0]]]
    name = choose(source, reading, "AnnData matrix", ranked, why)
    var = name.removesuffix("X") + "var" if name.startswith("raw") else "var"
    samples = _table(file["obs"], source, reading)
    features = with_symbols(_table(file[var], source, reading), _SYMBOLS)
    if "symbol" not in features and _GENE_IDS & set(features.columns):
        # Scanpy names genes by their symbols, and keeps the ids in a column.
        features["symbol"] = features.index
    return as_part(source, reading, _matrix(file[name]), samples, features)


def _is_matrix(node: Any) -> bool:
    return "indptr" in node if isinstance(node, h5py.Group) else getattr(node, "ndim", 0) == 2


def _stage(node: Any) -> int:
    """How far its first values are from raw: 0 for counts, 1 if normalised, 2 if also centred."""
    if isinstance(node, h5py.Group):
        some = node["data"][:_VALUES_SEEN]
    else:
        some = node[: 1 + _VALUES_SEEN // max(1, node.shape[1])]
    some = some[np.isfinite(some)]
    return 2 if (some < 0).any() else int((some % 1 != 0).any())


def _matrix(node: Any) -> Any:
    if isinstance(node, h5py.Dataset):
        return node
    attributes = {name.removeprefix("h5sparse_"): value for name, value in node.attrs.items()}
    layout = decoded(attributes.get("encoding-type", attributes.get("format"))).item()
    make = {"csr": sparse.csr_array, "csc": sparse.csc_array}[layout[:3]]
    return make(compressed(node), shape=tuple(attributes["shape"]))


def _table(node: Any, source: Source, reading: Reading) -> pd.DataFrame:
    if isinstance(node, h5py.Dataset):
        return _records(node)
    names = [name for name in decoded(node.attrs["column-order"]).ravel() if name in node]
    columns = {name: _column(node[name]) for name in names}
    if odd := [name for name, column in columns.items() if column is None]:
        reading.note(f"Left out of {source.name}, as they are no plain columns: {listing(odd)}.")
    ids = _column(node[decoded(node.attrs["_index"]).item()])
    return pd.DataFrame({name: columns[name] for name in names if name not in odd}, index=ids)


def _records(node: Any) -> pd.DataFrame:
    """Before 0.7, a table was one array of records, and its categories were under `uns`."""
    records, columns = node[()], {}
    id, *names = records.dtype.names
    for name in names:
        categories = node.file.get(f"uns/{name}_categories")
        cells = decoded(records[name])
        is_coded = categories is not None and cells.dtype.kind == "i"
        columns[name] = _named(cells, decoded(categories)) if is_coded else cells
    return pd.DataFrame(columns, index=decoded(records[id]))


def _column(node: Any) -> Any:
    """None for an encoding that is not known here."""
    if isinstance(node, h5py.Dataset):
        if "categories" in node.attrs:
            return _named(node[()], decoded(node.file[node.attrs["categories"]]))
        return decoded(node) if node.ndim == 1 else None
    if "codes" in node:
        return _named(node["codes"][()], _column(node["categories"]))
    if "mask" in node:
        return np.where(node["mask"][()], np.array(None), decoded(node["values"]))
    return None


def _named(codes: Array, categories: Array) -> Array:
    """The code -1 stands for a missing value, and so picks the `None` at the end."""
    return np.array([*categories.ravel(), None], dtype=object)[codes]
