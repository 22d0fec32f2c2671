from typing import Literal

from genomix_desktop.api import Choice, Encoder, Params, param


class KmerParams(Params):
    k: int = param(
        3,
        "Word length (k)",
        "Each further base gives four times as many features: 64 for 3, and 4,096 for 6.",
        ge=1,
        le=8,
        span=Choice((1, 2, 3, 5, 6)),
    )
    strands: Literal["one_strand", "both_strands"] = param(
        "one_strand",
        "Count on (strands)",
        "On both strands (RCKmer), a word and its reverse complement count as one. "
        "Use that when the strand is unknown.",
    )

    def summary(self) -> str:
        return f"k = {self.k}" + (", both strands" if self.strands == "both_strands" else "")


KMERS = Encoder(
    id="kmers",
    title="k-mers",
    help="Describes each DNA or RNA sequence by how often each word of k bases occurs in it.",
    code="genomix_encoders.kmers.model:Kmers",
    describe="genomix_encoders.report:describe",
    params=KmerParams,
    icon="dna",
    synonyms=("kmer", "RCKmer", "reverse complement", "NAC", "DNC", "TNC", "feature extraction"),
    method="Sequences were encoded as frequencies of {k}-mers, counted on {strands}.",
    accepts=("dna", "rna"),
    needs=("context",),
)
