"""RDS and RData files: their matrices and data frames, also inside lists such as a DGEList."""

import math
import warnings
from collections.abc import Iterator

import pandas as pd
from rdata.parser import parse_data

from genomix_desktop.api import UserError, listing
from genomix_desktop.io import Part, Reading, Source, check_cells

from ..files import choose, refusing_damage
from ..parts import as_part, with_symbols
from .objects import Object

_LISTS = {"list", "DGEList", "EList", "EListRaw"}
_ASSAY = "SummarizedExperiment::assay(x), samples = as.data.frame(SummarizedExperiment::colData(x))"
_EXPORTS = {
    "Seurat": "list(counts = SeuratObject::GetAssayData(x, layer = 'counts'), samples = x[[]])",
    "ExpressionSet": "list(values = Biobase::exprs(x), samples = Biobase::pData(x))",
    "phyloseq": "as(phyloseq::otu_table(x), 'matrix')",
    "DFrame": "as.data.frame(x)",
    **dict.fromkeys(
        (
            "SummarizedExperiment",
            "RangedSummarizedExperiment",
            "SingleCellExperiment",
            "DESeqDataSet",
            "DESeqTransform",
        ),
        f"list(values = {_ASSAY})",
    ),
}


def read(source: Source, reading: Reading) -> Part | pd.DataFrame:
    with source.unpacked() as stream:
        content = stream.read()
    with refusing_damage(source, "R data"):
        # It warns of what it passes over, and of a file's ending, which is of no account here.
        with warnings.catch_warnings(action="ignore"):
            root = Object(parse_data(content).object)
        del content
        objects = dict(_objects(root, ""))
        tables = {name: each for name, each in objects.items() if each.shape and all(each.shape)}
        if not tables:
            raise _unsupported(source, objects)
        if others := [name for name, each in objects.items() if not each.shape and each.classes]:
            reading.note(f"Left out of {source.name}, as they are no tables: {listing(others)}.")
        names = sorted(tables, key=lambda name: tables[name].size, reverse=True)
        main = tables.pop(choose(source, reading, "Object", names, "it holds the most numbers"))
        frames = {name: each for name, each in tables.items() if each.is_frame}
        return _with_its_tables(main, frames, source, reading)


def _objects(found: Object, name: str) -> Iterator[tuple[str, Object]]:
    """By the names that R would reach them with."""
    is_list = not found.classes or _LISTS.intersection(found.classes)
    if members := found.members() if is_list and not found.shape else {}:
        for key, member in members.items():
            yield from _objects(member, f"{name}${key}" if name else key)
    else:
        yield name or "x", found


def _unsupported(source: Source, objects: dict[str, Object]) -> UserError:
    classes = [each.classes[0] for each in objects.values() if each.classes and not each.shape]
    if not classes:
        return UserError(
            f"{source.name} holds no matrix or data frame with values. Save one in R: "
            "saveRDS(as.data.frame(x), 'data.rds')."
        )
    name = next((name for name in classes if name in _EXPORTS), classes[0])
    return UserError(
        f"{source.name} holds an object of the class {name}, which only R can open. With that "
        f"object as x, run there: saveRDS({_EXPORTS.get(name, 'as.matrix(x)')}, 'data.rds')."
    )


def _with_its_tables(
    main: Object, frames: dict[str, Object], source: Source, reading: Reading
) -> Part | pd.DataFrame:
    """A table by itself may lie either way, and is left to the rules for any table."""

    def table(of: Object) -> pd.DataFrame:
        found, nested = of.table()
        if nested:
            reading.note(f"Left out of {source.name}, as they hold lists: {listing(nested)}.")
        return found

    def describing(ids: pd.Index) -> dict[str, Object]:
        named = {name: each for name, each in frames.items() if each.axes()[0].is_unique}
        return {name: each for name, each in named.items() if ids.isin(each.axes()[0]).all()}

    in_rows = bool(reading.options.samples_in_rows)
    rows, columns = main.axes()
    ids, genes = (rows, columns) if in_rows else (columns, rows)
    sheets = describing(ids)
    values = None if main.is_sparse else table(main)
    if values is not None:
        check_cells(source.name, *values.shape)
        if not sheets or any(dtype.kind not in "if" for dtype in values.dtypes):
            return values
    samples, features = pd.DataFrame(index=ids), pd.DataFrame(index=genes)
    if name := next(iter(sheets), ""):
        reading.decide(source.name, "Sample sheet", name, "its rows are named as the samples are")
        samples = table(sheets[name]).loc[ids]
    # edgeR and limma call it so. Any other table of the same rows is more likely further values.
    if about := [each for key, each in describing(genes).items() if key.endswith("genes")]:
        features = with_symbols(table(about[0]).loc[genes], ["symbol", "gene_name"])
    way = f"samples in {'rows' if in_rows else 'columns'}"
    reading.decide(
        source.name, "Orientation", way, "" if in_rows else "as usual in R", "orientation"
    )
    matrix = main.matrix() if values is None else values.to_numpy(float, na_value=math.nan)
    return as_part(source, reading, matrix if in_rows else matrix.T, samples, features)
