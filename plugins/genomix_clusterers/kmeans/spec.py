from typing import Literal

from genomix_desktop.api import Choice, Citation, Clusterer, Range, param

from ..cluster_count import ClusterCountParams


class KMeansParams(ClusterCountParams):
    start_from: Literal["k-means++", "random"] = param(
        "k-means++",
        "Start from (initialisation)",
        "K-means++ picks first centres that lie far apart; random picks any samples.",
        span=Choice(("k-means++", "random")),
        advanced=True,
    )
    starts: int = param(
        10,
        "Starts (restarts)",
        "The best of this many fresh starts is kept.",
        ge=1,
        span=Range(1, 20, log=True),
        advanced=True,
    )
    steps: int = param(
        300,
        "Most steps (iterations)",
        "A start ends here if it has not converged.",
        ge=1,
        span=Range(10, 500, log=True),
        advanced=True,
    )


KMEANS = Clusterer(
    id="kmeans",
    title="K-means",
    help="Splits the samples into round groups, each around its own centre.",
    code="genomix_clusterers.kmeans.model:KMeans",
    params=KMeansParams,
    version=2,
    icon="scatter-plot",
    synonyms=("kmeans", "Lloyd", "centroids", "centres", "centers", "subtypes", "groups"),
    needs=("sample_weight",),
    citations=(
        Citation(
            "k-means++: the advantages of careful seeding",
            "Arthur, D. and Vassilvitskii, S.",
            "Proceedings of SODA",
            2007,
        ),
    ),
    method="Samples were clustered by K-means (k = {clusters}, "
    "best of {starts} {start_from} starts).",
    compiles_first=True,
    compiles_on="continuous",
)
