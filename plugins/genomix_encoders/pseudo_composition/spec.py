from typing import Any, Literal

from genomix_desktop.api import Choice, Citation, Encoder, Params, Range, Value, param


def _max_lag() -> Any:
    return param(
        3,
        "Largest lag (λ)",
        "Positions that lie 1, 2… up to this far apart are compared.",
        ge=1,
        le=50,
        span=Range(1, 10),
    )


def _weight(**when: tuple[Value, ...]) -> Any:
    return param(
        0.05,
        "Weight of sequence order (w)",
        "How much the order of the letters counts beside their composition.",
        gt=0,
        le=1,
        span=Range(0.01, 0.5, log=True),
        advanced=True,
        when=when,
    )


class PseudoAminoAcidParams(Params):
    descriptor: Literal["PAAC", "APAAC"] = param(
        "PAAC",
        "Descriptor",
        "PAAC measures how much nearby residues differ. APAAC keeps hydrophobicity and "
        "hydrophilicity apart, which shows amphiphilic patterns.",
        span=Choice(("PAAC", "APAAC")),
    )
    max_lag: int = _max_lag()
    weight: float = _weight()

    def summary(self) -> str:
        return f"{self.descriptor}, λ = {self.max_lag}"


class DinucleotideParams(Params):
    descriptor: Literal["PseDNC", "DAC"] = param(
        "PseDNC",
        "Descriptor",
        "PseDNC: the 16 dinucleotides, and how much nearby ones differ in shape. "
        "DAC: the autocovariance of each property along the sequence.",
        span=Choice(("PseDNC", "DAC")),
    )
    max_lag: int = _max_lag()
    weight: float = _weight(descriptor=("PseDNC",))

    def summary(self) -> str:
        return f"{self.descriptor}, lags to {self.max_lag}"


PSEUDO_COMPOSITION = Encoder(
    id="pseudo_composition",
    title="Pseudo composition",
    help="Describes each protein by its amino acids, and by how their hydrophobicity, "
    "hydrophilicity and mass change along the chain.",
    code="genomix_encoders.pseudo_composition.amino_acids:PseudoAminoAcids",
    describe="genomix_encoders.report:describe",
    params=PseudoAminoAcidParams,
    icon="sine-wave",
    synonyms=("PAAC", "APAAC", "PseAAC", "amphiphilic", "Chou", "feature extraction"),
    method="Proteins were encoded as pseudo amino acid composition "
    "({descriptor}, λ = {max_lag}, weight {weight}).",
    citations=(
        Citation(
            "Prediction of protein cellular attributes using pseudo-amino acid composition",
            "Chou, K.-C.",
            "Proteins",
            2001,
        ),
        Citation(
            "Using amphiphilic pseudo amino acid composition to predict enzyme subfamily classes",
            "Chou, K.-C.",
            "Bioinformatics",
            2005,
        ),
    ),
    accepts=("protein",),
    needs=("context",),
)

DINUCLEOTIDE_PROPERTIES = Encoder(
    id="dinucleotides",
    title="Dinucleotide shape",
    help="Describes each DNA or RNA sequence by how the twist, tilt, roll, shift, slide and rise "
    "of its dinucleotides change along it.",
    code="genomix_encoders.pseudo_composition.dinucleotides:DinucleotideProperties",
    describe="genomix_encoders.report:describe",
    params=DinucleotideParams,
    icon="sine-wave",
    synonyms=("PseDNC", "pseudo dinucleotide", "DAC", "autocovariance", "feature extraction"),
    method="Sequences were encoded from six structural properties of their dinucleotides "
    "({descriptor}, lags 1 to {max_lag}).",
    citations=(
        Citation(
            "iRSpot-PseDNC: identify recombination spots with pseudo dinucleotide composition",
            "Chen, W. and Feng, P.-M. and Lin, H. and Chou, K.-C.",
            "Nucleic Acids Research",
            2013,
        ),
    ),
    departures="RNA is given the properties of DNA, with U read as T.",
    accepts=("dna", "rna"),
    needs=("context",),
)
