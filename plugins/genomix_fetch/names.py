"""From the names that a user pasted to genes, with an outcome for every name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

Resolution: TypeAlias = Literal["found", "synonym", "ambiguous", "no sequence", "unknown"]

_SYMBOL = re.compile(r"[A-Za-z0-9][A-Za-z0-9._:@-]{0,39}")


@dataclass(frozen=True)
class SequenceRecord:
    """One sequence of a gene. A gene that has none has one record, with an empty sequence."""

    symbol: str
    accession: str = ""
    sequence: str = ""
    synonyms: tuple[str, ...] = ()
    description: str = ""
    tier: int = 0
    """Curated sequences have a lower tier than predicted ones."""
    gene_id: str = ""
    """Tells apart two genes that have one symbol, where the source can."""


Catalogue: TypeAlias = Callable[[Sequence[str]], Iterable[SequenceRecord]]
"""The records that might be meant by these names, and perhaps others."""


@dataclass(frozen=True)
class NameMatch:
    outcome: Resolution
    record: SequenceRecord | None = None
    """The sequence that is used."""
    candidates: tuple[str, ...] = ()
    """The genes that the name can stand for."""
    sequences: int = 0
    """How many the gene has."""


def split_names(text: str) -> list[str]:
    """As a spreadsheet, a paper or a script gives them; each once."""
    names = (name.strip("\"'“”‘’.\ufeff\u200b") for name in re.split(r"[\s,;]+", text))
    return list(dict.fromkeys(filter(None, names)))


def is_symbol(name: str) -> bool:
    """Nothing else is ever put in a request."""
    return bool(_SYMBOL.fullmatch(name))


def look_up(names: Iterable[str], catalogue: Catalogue, use_synonyms: bool) -> dict[str, NameMatch]:
    """An official symbol, in any letter case, wins over a synonym."""
    names = list(dict.fromkeys(names))
    asked = list(filter(is_symbol, names))
    official: dict[str, list[SequenceRecord]] = defaultdict(list)
    other: dict[str, list[SequenceRecord]] = defaultdict(list)
    for record in dict.fromkeys(catalogue(asked) if asked else ()):
        official[record.symbol.upper()].append(record)
        for synonym in record.synonyms:
            other[synonym.upper()].append(record)

    def match(name: str) -> NameMatch:
        key = name.upper()
        records = official.get(key) or other.get(key, [])
        genes = sorted({(record.symbol.upper(), record.gene_id) for record in records})
        symbols = tuple(sorted({record.symbol for record in records}))
        if len(genes) != 1:
            return NameMatch("ambiguous" if genes else "unknown", candidates=symbols)
        best = min(records, key=lambda r: (not r.sequence, r.tier, -len(r.sequence), r.accession))
        if not best.sequence:
            return NameMatch("no sequence", candidates=symbols)
        total = len({record.accession for record in records})
        if key in official:
            return NameMatch("found", best, symbols, total)
        return NameMatch("synonym", best if use_synonyms else None, symbols, total)

    return {name: match(name) for name in names}
