from typing import Literal

from genomix_desktop.api import DATA, Node, Params, Port, param

from ..organisms import Organism
from ..provenance import DownloadId, download_id


class EnsemblParams(Params):
    organism: Organism = param("human", "Organism", "Whose genes to fetch.")
    assembly: Literal["current", "GRCh37"] = param(
        "current",
        "Assembly",
        "GRCh37 (hg19) suits older data, whose ids may since have been retired.",
        when={"organism": ("human",)},
    )
    mark: DownloadId = download_id()


ENSEMBL_GENES = Node(
    id="fetch_ensembl",
    title="Ensembl genes",
    help="Gets the symbol, place and type of every gene of an organism, for Annotate. "
    "None of your data leaves this computer.",
    code="genomix_fetch.annotation.node:fetch",
    params=EnsemblParams,
    category="Data",
    icon="map-search-outline",
    synonyms=("fetch", "download", "annotation", "biomart", "chromosome", "gtf"),
    method="The {organism} genes were downloaded from Ensembl ({assembly} assembly).",
    gives="data",
    network=True,
)

ANNOTATE = Node(
    id="annotate",
    title="Annotate",
    help="Gives each feature its symbol, chromosome and position, by Ensembl id, Entrez id or "
    "symbol. Wire in your data and Ensembl genes; GenomeForest then needs nothing more.",
    code="genomix_fetch.annotation.node:place",
    category="Data",
    icon="map-marker-outline",
    synonyms=("annotation", "ensembl", "chromosome", "ID mapping", "coordinates"),
    method="Features were placed on the genome by their ids or symbols.",
    inputs=(DATA, Port("genes", ("data",))),
    columns=(),
    gives="data",
    quick=True,
)
