"""Subjects that the samples' ids give away."""

import re

import pandas as pd

from .spellings import TCGA_PATIENT

_GTEX_DONOR = re.compile(r"^((?:GTEX|K)[-.][0-9A-Z]{3,6})[-.]\d{4}")
_LANE = re.compile(
    r"(?i)[ _.-](L0+\d|lane[ _.-]?\d+|tech(nical)?[ _.-]?(rep(licate)?)?[ _.-]?\d+)(?![a-z0-9])"
)
_UNIPROT = r"[OPQ]\d[A-Z0-9]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z0-9]{2}\d){1,2}"
_ACCESSION = re.compile(
    rf"^((?>{_UNIPROT})|[NXY][MPR]_\d{{6,}}(?=[_:|/.-])|ENS[A-Z]*[GTP]\d{{11}})[\w.:|/-]*\d"
)
_WINDOW = re.compile(r"^(.+?)[_:|/@#-][A-Z]?(\d+)(?:[-_]\d+)?$")
_FEWEST_SOURCES = 10


def subjects_in_ids(ids: pd.Series, sequences: bool) -> tuple[str, pd.Series, str] | None:
    """A title, each sample's subject, and how it was found. None unless some share one."""
    first = ids.iloc[:: 1 + len(ids) // 2000].tolist()
    rules = [
        ("patient", TCGA_PATIENT, "the ids are TCGA barcodes"),
        ("donor", _GTEX_DONOR, "the ids are GTEx's"),
        *([("source", _ACCESSION, "the ids are places in one sequence")] if sequences else []),
    ]
    for title, pattern, why in rules:
        if any(map(pattern.match, first)) and _shared(found := ids.str.extract(pattern)[0]):
            return title, found, why
    if any(map(_LANE.search, first)) and _shared(found := ids.str.replace(_LANE, "", regex=True)):
        return "specimen", found, "the ids differ only by lane or technical replicate"
    if sequences and all(map(_WINDOW.match, first)) and (sources := _windows(ids)) is not None:
        return "source", sources, "the ids are places in one sequence"
    return None


def id_stems(ids: pd.Series) -> pd.Series:
    """`P01` for `P01_tumour`."""
    return ids.str.replace(r"[ _.-][^ _.-]+$", "", regex=True)


def _shared(subjects: pd.Series) -> bool:
    return bool(subjects.dropna().duplicated().any())


def _windows(ids: pd.Series) -> pd.Series | None:
    """`TP53_15` and `TP53_392` are windows. `kinase_1` and `kinase_2` only count sequences."""
    parts = ids.str.extract(_WINDOW)
    sources, places = parts[0], parts[1].astype(float)
    spans = places.groupby(sources).agg(["min", "max", "size"]).query("size > 1")
    counted = (spans["max"] - spans["min"] < 2 * spans["size"]).mean() > 0.5 or (
        places.is_unique and places.max() <= 2 * len(ids)
    )
    chromosomes = sources.str.match(r"(?i)chr").any()
    return (
        None
        if sources.nunique() < _FEWEST_SOURCES or spans.empty or counted or chromosomes
        else sources
    )
