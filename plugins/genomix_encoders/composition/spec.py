from typing import Literal, get_args

from genomix_desktop.api import Choice, Citation, Encoder, Params, param

Descriptor = Literal["AAC", "DPC", "DDE", "GAAC", "CTriad", "CTD", "CTDC", "CTDT", "CTDD"]


class CompositionParams(Params):
    descriptor: Descriptor = param(
        "AAC",
        "Descriptor",
        "AAC: the 20 amino acids. DPC: the 400 dipeptides. DDE: dipeptides against chance. "
        "GAAC: five groups of amino acids. CTriad: triads of seven classes. CTD: composition (C), "
        "transition (T) and distribution (D) of properties such as charge.",
        span=Choice(("AAC", "DPC", "DDE", "GAAC", "CTriad", "CTD")),
    )


COMPOSITION = Encoder(
    id="composition",
    title="Composition",
    help="Describes each protein by what it is made of: amino acids, dipeptides, triads, or "
    "groups of amino acids with like properties.",
    code="genomix_encoders.composition.model:Composition",
    describe="genomix_encoders.report:describe",
    params=CompositionParams,
    icon="chart-donut",
    synonyms=(
        *get_args(Descriptor),
        "amino acid composition",
        "conjoint triad",
        "feature extraction",
    ),
    method="Proteins were encoded with the {descriptor} descriptor.",
    citations=(
        Citation(
            "iFeature: a Python package and web server for features extraction and selection "
            "from protein and peptide sequences",
            "Chen, Z. and Zhao, P. and Li, F. and others",
            "Bioinformatics",
            2018,
        ),
    ),
    accepts=("protein",),
    needs=("context",),
)
