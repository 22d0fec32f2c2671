"""A FASTA file as a catalogue of genes, for work without a network."""

import re
from collections.abc import Iterable
from pathlib import Path

from genomix_desktop.api import Context, UserError
from genomix_desktop.io import Source, format_of, read_fasta

from ..names import SequenceRecord

_NCBI = re.compile(r"(\S+) \[organism=")
_PREDICTED = re.compile(r"tr\||X[MPR]_")


def read_catalogue(path: str, context: Context) -> list[SequenceRecord]:
    """A gene is named by its header's `GN=`, `[gene=…]` or `gene_symbol:`, as NCBI Datasets and
    GENCODE name it, or else by the id."""
    if not path:
        raise UserError("Choose the FASTA file to pick the genes from.")
    source = Source(Path(path), context)
    if format_of(source) != "fasta":
        raise UserError(f"{source.name} is no FASTA file. Choose one, such as UniProt's proteome.")
    read = read_fasta(source)
    blank = [""] * len(read.ids)
    tags, descriptions = (_texts(read.columns.get(c, blank)) for c in ("symbol", "description"))
    return [
        SequenceRecord(
            tag or _symbol(id, description),
            id.split("|")[1 if id.startswith(("sp|", "tr|")) else 0],
            text,
            description=description.partition(" OS=")[0],
            tier=1 if _PREDICTED.match(id) else 0,
        )
        for id, text, tag, description in zip(read.ids, read.texts, tags, descriptions, strict=True)
    ]


def _texts(cells: Iterable[object]) -> list[str]:
    return [cell if isinstance(cell, str) else "" for cell in cells]


def _symbol(id: str, description: str) -> str:
    if named := _NCBI.match(description):
        return named[1]
    fields = id.rstrip("|").split("|")
    if id.startswith("ENS") and len(fields) >= 8:
        return fields[6 if re.match(r"ENS[A-Z]*P\d", id) else 5]
    return id
