from typing import Literal

from genomix_desktop.api import Citation, Node, Params, Port, param


class InfluencedParams(Params):
    top: int = param(
        20,
        "Genes shown",
        "Stability is the share of bootstraps in which a gene stays among this many.",
        ge=1,
        le=500,
    )
    clustered: Literal["automatic", "samples", "genes"] = param(
        "automatic",
        "The clusters are of",
        "Automatic takes them for genes if the data was transposed on its way here.",
        advanced=True,
    )
    bootstraps: int = param(
        100, "Bootstraps", "How often the samples are redrawn.", ge=10, le=2000, advanced=True
    )

    def summary(self) -> str:
        return f"top {self.top}"


INFLUENCED_GENES = Node(
    id="influenced_genes",
    version=2,
    title="Most influenced genes",
    help="Ranks genes by how much of their variation the clusters account for, and shows which "
    "way each goes and how sure its place is.",
    code="genomix_evaluation.influenced_genes.node:run",
    params=InfluencedParams,
    icon="podium",
    synonyms=("marker genes", "signature", "top genes", "effect size", "eta squared", "hub genes"),
    citations=(
        Citation(
            "Differential Evolution Model for Identification of Most Influenced Gene in Brest "
            "Cancer Data",
            "Thottathyl, H. and Pavan, K. K.",
            year=2022,
        ),
    ),
    departures="The paper gives no formula for influence. This ranks by the share of a gene's "
    "variance that lies between clusters or, where genes were clustered, that it shares with the "
    "rest of its cluster.",
    method="Genes were ranked by the share of their variance that the clusters account for; "
    "stability is the share of {bootstraps} bootstraps of the samples, with the clusters fixed, "
    "that kept a gene in the top {top}.",
    inputs=(Port("clustering", ("clustering",), needs_result=True),),
    quick=True,
)
