"""Cell Ranger's three files: a sparse matrix, its barcodes, and its features or genes."""

import re

import pandas as pd
from scipy import sparse
from scipy.io import mmread

from genomix_desktop.api import UserError, count
from genomix_desktop.io import Part, Reading, Source, text_rows

from ..cell_ranger import cells_by_genes
from ..files import refusing_damage

_ENDING = re.compile(
    r"(?i)[-_. ]*(matrix|counts|barcodes|features|genes)?\.(mtx|[tc]sv|txt)(\.\w+)?$"
)


def read(source: Source, reading: Reading) -> Part:
    barcodes, genes = _companion(source, "barcodes"), _companion(source, "features|genes")
    with source.unpacked() as stream, refusing_damage(source, "Matrix Market"):
        matrix = sparse.csc_array(mmread(stream))
    cells, features = _rows(barcodes), _rows(genes)
    if matrix.shape != (len(features), len(cells)):
        if matrix.shape != (len(cells), len(features)):
            raise UserError(
                f"{source.name} has {count(matrix.shape[0], 'row')} and "
                f"{count(matrix.shape[1], 'column')}, but {genes.name} has "
                f"{count(len(features), 'line')} and {barcodes.name} has {len(cells):,}. "
                "Choose the files that were written together, without lines of titles."
            )
        matrix = matrix.T
    reading.decide(source.name, "Ids", f"{barcodes.name} and {genes.name}", "by their names")
    features = features.iloc[:, :2].rename(columns={1: "symbol", 2: "type"})
    cells = cells.iloc[:, :0]
    several = len(_called(source, "barcodes")) > 1
    if several:
        # Every run draws on the same barcodes.
        sample = _prefix(source) or source.path.parent.name
        cells = cells.set_axis(f"{sample}_" + cells.index).assign(file=sample)
    # With their empty genes, several runs keep the genes' order when they are stacked.
    return cells_by_genes(source, reading, matrix, cells, features, keep_empty=several)


def _prefix(source: Source) -> str:
    """`GSM1_liver` for `GSM1_liver_matrix.mtx.gz`."""
    return _ENDING.sub("", source.path.name)


def _called(source: Source, word: str) -> list[Source]:
    return [s for s in source.companions if re.search(rf"(?i)({word})\.", s.path.name)]


def _companion(source: Source, word: str) -> Source:
    """The matrix's own, or else one that serves a whole series, as GEO's list of genes may."""
    given = _called(source, word)
    near = [s for s in given if s.path.parent == source.path.parent]
    own = [s for s in near if _prefix(s) == _prefix(source)]
    # Barcodes belong to one run, so another run's are never taken.
    unprefixed = [s for s in near if not _prefix(s)]
    found = own or (unprefixed if word == "barcodes" else near or given)
    if len(found) != 1:
        start = f"{_prefix(source)}_" if _prefix(source) else ""
        raise UserError(
            f"{source.name} is a sparse matrix without names. Add the files that go with it, "
            f"{start}barcodes.tsv and {start}features.tsv (or genes.tsv), one of each."
        )
    return found[0]


def _rows(source: Source) -> pd.DataFrame:
    """By the first cell of each line."""
    blocks = text_rows(source).blocks(False)
    rows = [line.split(b.separator) for b in blocks for line in b.lines if line.strip()]
    return pd.DataFrame([[cell.strip() for cell in row] for row in rows] or {0: []}).set_index(0)
