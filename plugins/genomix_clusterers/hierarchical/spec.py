from typing import Literal

from genomix_desktop.api import Choice, Clusterer, ClustererParams, Range, count, param


class HierarchicalParams(ClustererParams):
    linkage: Literal["ward", "complete", "average", "single"] = param(
        "ward",
        "Linkage",
        "How far apart two groups are: by the spread that joining them adds (Ward), or by their "
        "farthest (complete), mean (average) or nearest (single) pair of samples.",
        span=Choice(("ward", "complete", "average", "single")),
    )
    cut: Literal["count", "distance", "share_of_height"] = param(
        "count",
        "Cut the tree by",
        "A number of clusters, a distance, or a distance given as a share of the tree's height.",
        span=Choice(("count", "share_of_height")),
    )
    clusters: int = param(
        3,
        "Clusters",
        "How many groups to form.",
        ge=2,
        le=1000,
        span=Range(2, 10),
        searched=True,
        when={"cut": ("count",)},
    )
    distance: float = param(
        1.0,
        "Distance (cut height)",
        "Groups this far apart, or farther, are not joined. The dendrogram shows the scale.",
        gt=0,
        span=Range(0.1, 100, log=True),
        when={"cut": ("distance",)},
    )
    height: float = param(
        0.5,
        "Share of height",
        "0.5 cuts the tree halfway up.",
        gt=0,
        le=1,
        span=Range(0.15, 0.95, log=True),
        when={"cut": ("share_of_height",)},
    )

    def summary(self) -> str:
        cuts = {"distance": f"cut at {self.distance:.3g}", "count": count(self.clusters, "cluster")}
        return f"{cuts.get(self.cut, f'cut at {self.height:.0%}')}, {self.linkage}"


HIERARCHICAL = Clusterer(
    id="hierarchical",
    title="Hierarchical",
    help="Joins the closest samples step by step into a tree, and cuts the tree into groups.",
    code="genomix_clusterers.hierarchical.model:Hierarchical",
    describe="genomix_clusterers.hierarchical.model:describe",
    params=HierarchicalParams,
    version=2,
    icon="family-tree",
    synonyms=("agglomerative", "dendrogram", "tree", "Ward", "UPGMA", "hclust", "HCA", "linkage"),
    needs=("memo",),
    method="Samples were clustered agglomeratively on Euclidean distances ({linkage} linkage).",
)
