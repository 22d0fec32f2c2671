from typing import Literal

from genomix_desktop.api import Choice, Citation, Clusterer, param

from ..cluster_count import ClusterCountParams


class KMedoidsParams(ClusterCountParams):
    distance: Literal["euclidean", "manhattan", "correlation"] = param(
        "euclidean",
        "Distance (metric)",
        "Manhattan minds a few extreme values less; correlation compares only shapes.",
        span=Choice(("euclidean", "manhattan", "correlation")),
    )
    starts: int = param(
        5,
        "Starts (restarts)",
        "The best is kept. The first is greedy, the others random.",
        ge=1,
        advanced=True,
    )
    most_samples: int = param(
        5000,
        "Most samples",
        "Memory grows with the square of this. Of more samples, so many are drawn at random to "
        "choose the medoids, and the others join the nearest.",
        ge=10,
        advanced=True,
    )


KMEDOIDS = Clusterer(
    id="kmedoids",
    title="K-medoids",
    help="Gathers each group around one real, typical sample. Outliers sway it less than K-means.",
    code="genomix_clusterers.kmedoids.model:KMedoids",
    describe="genomix_clusterers.kmedoids.model:describe",
    params=KMedoidsParams,
    version=2,
    icon="target-account",
    synonyms=("PAM", "partitioning around medoids", "CLARA", "exemplars", "robust"),
    citations=(
        Citation(
            "Fast and eager k-medoids clustering: O(k) runtime improvement of the PAM, CLARA, "
            "and CLARANS algorithms",
            "Schubert, E. and Rousseeuw, P. J.",
            "Information Systems",
            2021,
        ),
    ),
    method="Samples were clustered by K-medoids (k = {clusters}, {distance} distance, best of "
    "{starts} starts).",
    needs=("memo",),
    compiles_on="continuous",
)
