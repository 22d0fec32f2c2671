"""Joins an annotation to a data set's features, by id or by symbol."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from ..api import SEQUENCES, Array, count, listing
from .coordinates import PRIMARY_CHROMOSOME
from .reading import Part, Reading
from .vocabulary import meaning

_VERSION = re.compile(r"(?m)(?<=\d{5})\.\d+(?=$|_PAR_Y)")
_ADDED = re.compile(r"(?m) \(\d+\)$|_(?<=\d_)[ACGT]+(\(/[ACGT]+\))?$|\|.*")
"""The number of a repeat, PLINK's allele, or the second half of `TP53|7157`."""


def _bare(names: str) -> str:
    """These two spell many names at once, one a line."""
    return _VERSION.sub("", _ADDED.sub("", names))


def _loose(names: str) -> str:
    """R turns `HLA-A` into `HLA.A`, and some tables are all in lower case."""
    return _bare(names).upper().replace("-", ".")


def _spelled(names: pd.Series, spell: Callable[[str], str]) -> Array:
    return np.array(spell("\n".join(names.fillna("").tolist())).split("\n"), dtype=object)


def _rows_for(wanted: Array, names: Array, genes: pd.DataFrame) -> Array:
    """The annotation's row for each name, or -1. Of several, a coding gene on a chromosome wins;
    if they still lie on different chromosomes, none does."""
    asked = set(wanted.tolist()) - {""}
    hits = np.flatnonzero([name in asked for name in names.tolist()])
    place = genes["chromosome"].iloc[hits].replace("Y", "X")
    coding = genes["biotype"].iloc[hits] == "protein_coding"
    rank = 2 * place.str.fullmatch(PRIMARY_CHROMOSOME) + coding
    rows = pd.DataFrame({"name": names[hits], "rank": rank.array, "place": place.array}, hits)
    rows = rows[rows["rank"] == rows.groupby("name")["rank"].transform("max")]
    rows = rows[(rows.groupby("name")["place"].transform("nunique") < 2) | (rows["rank"] < 2)]
    rows = rows.drop_duplicates("name")
    places = pd.Index(rows["name"]).get_indexer(pd.Index(wanted))
    return np.asarray(np.append(rows.index, -1)[places])


def _names(table: pd.DataFrame) -> list[pd.Series]:
    columns = [c for c in table.columns if meaning(c) in ("symbol", "feature_id", "id")]
    return [table.index.to_series(), *(table[c].astype("str") for c in columns)]


def _find(features: pd.DataFrame, genes: pd.DataFrame) -> Array:
    """Each feature's row in the annotation, or -1."""
    found = genes.index.get_indexer(features.index)
    for spell in (_bare, _loose):
        for theirs in _names(genes):
            for ours in _names(features):
                if len(open_ := np.flatnonzero(found < 0)):
                    wanted = _spelled(ours.iloc[open_], spell)
                    found[open_] = _rows_for(wanted, _spelled(theirs, spell), genes)
    return found


def annotate(part: Part, genes: pd.DataFrame, name: str, reading: Reading) -> Part:
    """Coordinates that the data brings are kept; the annotation adds what is missing."""
    features = part.features
    if part.kind in SEQUENCES:
        reading.note(f"{name} was not used: an annotation places the features of a table.")
        return part
    if part.probes and features.index.str.isdecimal().all():
        # A spot's number is no Entrez id, so only a table of these very probes may be joined.
        if "probe" not in genes:
            reading.note(
                f"{name} was not used: the ids in {part.name} number an array's probes, and are no "
                "gene ids. Add the platform's table from GEO instead."
            )
            return part
        genes = genes[[c for c in genes.columns if meaning(c) not in ("feature_id", "id")]]
    genes = genes.drop(columns="probe", errors="ignore")
    own = "start" in features
    some = features.iloc[:: 1 + len(features) // 2000]
    if own and (_find(some, genes) < 0).all():
        reading.decide(name, "Annotation", "not joined", "the features have their own coordinates")
        return part
    found = _find(features, genes)
    added = genes.reset_index(drop=True).reindex(found).set_axis(features.index)
    added = added.dropna(axis=1, how="all")
    for column in added.columns.intersection(features.columns):
        added[column] = features[column].fillna(added[column])
    joined = pd.concat([added, features.drop(columns=added.columns, errors="ignore")], axis=1)
    placed = int((found >= 0).sum())
    answer = f"{placed:,} of {count(len(features), 'feature')} placed"
    reading.decide(name, "Annotation", answer, "by id or symbol")
    if placed < len(features):
        hint = "" if placed else f" It has ids such as {genes.index[0]}: choose one that fits."
        reading.note(f"{name}: {answer}; not {listing(features.index[found < 0], 3)}.{hint}")
    return replace(part, features=joined)
