"""Fetch sequences and Pick from FASTA: lists of gene names become one sequence a gene."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from genomix_desktop.api import Context, Dataset, Kind, Result, Step, UserError, listing
from genomix_desktop.io import Reading, clean_sequence, in_one_alphabet
from genomix_desktop.plots import overview

from ..names import Catalogue, look_up, split_names
from ..neighbours import Expansion, Gene, Link, Network, expand
from ..organisms import TAXA
from ..provenance import dated
from ..services import ncbi, string_db, uniprot
from ..web import open_web
from .genemania import GeneMania
from .local_fasta import read_catalogue
from .report import with_name_report
from .spec import FetchParams, GeneList, PickParams

LABEL, ORIGIN = "list", "origin"


def fetch(params: FetchParams, step: Step, context: Context) -> Result:
    listed, taxon = _listed(params.lists), TAXA[params.organism]
    source = params.source.partition("_")[0]
    network: Network | None = _local_network(params, context)
    with open_web(context) as web:
        catalogue: Catalogue = partial(uniprot.proteins, web, taxon)
        if source == "NCBI":
            catalogue = partial(ncbi.sequences, web, taxon, params.source)
        if params.widen == "STRING":
            limits = (params.neighbours, params.confidence, params.interactions)
            network = partial(string_db.partners, web, taxon, *limits)
        found = _expand(params, listed, catalogue, network, source, params.synonyms)
    texts = [
        clean_sequence(g.record.sequence, f"{source}: {name}") for name, g in found.genes.items()
    ]
    kind: Kind = "protein" if params.source.endswith("proteins") else "dna"
    return dated(_result(params, found, texts, kind, source), source)


def pick(params: PickParams, step: Step, context: Context) -> Result:
    listed, reading, source = _listed(params.lists), Reading(context), Path(params.fasta).name
    records = read_catalogue(params.fasta, context)
    network = _local_network(params, context)
    found = _expand(params, listed, lambda names: records, network, source, False)
    picked = [gene.record for gene in found.genes.values()]
    texts, ids = [r.sequence for r in picked], [r.accession for r in picked]
    texts, kind = in_one_alphabet(texts, ids, [source] * len(picked), reading)
    result = _result(params, found, texts, kind, source)
    return replace(result, notes=(*result.notes, *reading.notes))


def _listed(lists: Sequence[GeneList]) -> list[Link]:
    links = [
        Link(name, each.name.strip() or f"list {number}")
        for number, each in enumerate(lists, 1)
        for name in split_names(each.genes)
    ]
    if not links:
        raise UserError("Paste gene symbols under Gene lists, one list for each class.")
    return list(dict.fromkeys(links))


def _local_network(params: FetchParams | PickParams, context: Context) -> Network | None:
    return GeneMania(params.genemania, context) if params.widen == "GeneMANIA" else None


def _expand(
    params: FetchParams | PickParams,
    listed: Sequence[Link],
    catalogue: Catalogue,
    network: Network | None,
    source: str,
    synonyms: bool,
) -> Expansion:
    find = partial(look_up, catalogue=catalogue, use_synonyms=synonyms)
    found = expand(listed, find, network, params.degrees, params.neighbours)
    if not found.genes:
        raise UserError(
            f"{source} gave a sequence for none of the names ({listing(found.matches)}). Use "
            "official gene symbols, such as TP53, and check that the organism is right."
        )
    return found


def _result(
    params: FetchParams | PickParams, found: Expansion, texts: list[str], kind: Kind, source: str
) -> Result:
    widened = params.widen != "no"
    samples = _samples(list(found.genes.values()), widened)
    values, features = np.array(texts, object).reshape(-1, 1), pd.DataFrame(index=["sequence"])
    label = LABEL if len({link.list for link in found.links}) > 1 else None
    # A neighbour has its class only through its origin, so the two always share a fold.
    data = Dataset(values, samples, features, kind, label, group=ORIGIN if widened else None)
    network = params.widen if widened else ""
    return with_name_report(overview(data), found, source, network)


def _samples(genes: Sequence[Gene], widened: bool) -> pd.DataFrame:
    symbols = [gene.record.symbol for gene in genes]
    columns = {
        # As when files are loaded, a gene of several classes is an example of none.
        LABEL: [gene.lists[0] if len(gene.lists) == 1 else None for gene in genes],
        "found_in": [" + ".join(gene.lists) for gene in genes],
        "symbol": symbols,
        "accession": [gene.record.accession for gene in genes],
        "description": [gene.record.description or None for gene in genes],
    }
    if widened:
        columns["degree"] = [str(gene.links[0].degree) for gene in genes]
        columns[ORIGIN] = [gene.origin for gene in genes]
        columns["neighbour_of"] = [gene.links[0].via or None for gene in genes]
    return pd.DataFrame(columns, index=pd.Index(symbols, dtype=str), dtype="str")
