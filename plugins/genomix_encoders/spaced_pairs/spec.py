from typing import Literal

from genomix_desktop.api import Citation, Encoder, Params, Range, param


class GapParams(Params):
    max_gap: int = param(
        5,
        "Largest gap (k)",
        "Pairs are counted with 0, 1, 2… up to this many letters between them.",
        ge=0,
        le=59,
        span=Range(0, 9),
    )

    def summary(self) -> str:
        return f"gaps 0–{self.max_gap}" if self.max_gap else "gap 0"


class CksaapParams(GapParams):
    pairs_of: Literal["amino_acids", "amino_acid_groups"] = param(
        "amino_acids",
        "Pairs of",
        "The five groups (CKSAAGP) are aliphatic, aromatic, positive, negative and uncharged: "
        "25 features a gap instead of 400.",
    )

    def summary(self) -> str:
        return super().summary() + ("" if self.pairs_of == "amino_acids" else ", grouped")


CKSAAP = Encoder(
    id="cksaap",
    title="CKSAAP",
    help="Describes each protein by how often each pair of amino acids occurs, side by side or "
    "a few residues apart.",
    code="genomix_encoders.spaced_pairs.model:SpacedPairs",
    describe="genomix_encoders.report:describe",
    params=CksaapParams,
    icon="arrow-expand-horizontal",
    synonyms=("CKSAAGP", "k-spaced amino acid pairs", "gapped dipeptides", "feature extraction"),
    method="Proteins were encoded as the composition of k-spaced pairs of {pairs_of} "
    "(gaps 0 to {max_gap}).",
    citations=(
        Citation(
            "Prediction of flexible/rigid regions from protein sequences using k-spaced amino "
            "acid pairs",
            "Chen, K. and Kurgan, L. A. and Ruan, J.",
            "BMC Structural Biology",
            2007,
        ),
    ),
    accepts=("protein",),
    needs=("context",),
)

CKSNAP = Encoder(
    id="cksnap",
    title="CKSNAP",
    help="Describes each DNA or RNA sequence by how often each pair of bases occurs, side by side "
    "or a few bases apart.",
    code="genomix_encoders.spaced_pairs.model:SpacedPairs",
    describe="genomix_encoders.report:describe",
    params=GapParams,
    icon="arrow-expand-horizontal",
    synonyms=("k-spaced nucleic acid pairs", "gapped dinucleotides", "feature extraction"),
    method="Sequences were encoded as the composition of k-spaced nucleotide pairs "
    "(gaps 0 to {max_gap}).",
    accepts=("dna", "rna"),
    needs=("context",),
)
