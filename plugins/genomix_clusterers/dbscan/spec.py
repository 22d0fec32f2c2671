from typing import Literal

from genomix_desktop.api import Citation, Clusterer, ClustererParams, Range, param


class DbscanParams(ClustererParams):
    radius_from: Literal["data", "fixed"] = param(
        "data",
        "Radius (eps)",
        "Taken from the distances between neighbours, so that it suits any data; or a fixed one.",
    )
    core_share: float = param(
        0.75,
        "Share in dense regions (core-point quantile)",
        "The radius is the smallest at which this share of the samples have enough neighbours. "
        "Less gives tighter clusters and more noise.",
        gt=0,
        le=1,
        span=Range(0.3, 0.99),
        searched=True,
        when={"radius_from": ("data",)},
    )
    radius: float = param(
        0.5,
        "Fixed radius (eps)",
        "Samples this close are neighbours.",
        gt=0,
        span=Range(0.1, 100, log=True),
        when={"radius_from": ("fixed",)},
    )
    neighbours: int = param(
        5,
        "Neighbours (MinPts)",
        "A core point has this many samples within the radius, itself included.",
        ge=2,
        le=1000,
        span=Range(3, 30, log=True),
        searched=True,
    )

    def summary(self) -> str:
        by_data = self.radius_from == "data"
        return f"{self.core_share:.0%} core points" if by_data else f"radius {self.radius:.3g}"


DBSCAN = Clusterer(
    id="dbscan",
    title="DBSCAN",
    help="Finds crowded regions of any shape, and calls samples outside them noise. "
    "It works out the number of clusters itself.",
    code="genomix_clusterers.dbscan.model:Dbscan",
    describe="genomix_clusterers.dbscan.model:describe",
    params=DbscanParams,
    version=2,
    icon="blur",
    synonyms=("density-based", "outliers", "noise", "epsilon", "minPts", "neighbours"),
    needs=("memo",),
    citations=(
        Citation(
            "A density-based algorithm for discovering clusters in large spatial databases "
            "with noise",
            "Ester, M. and Kriegel, H.-P. and Sander, J. and Xu, X.",
            "Proceedings of KDD",
            1996,
        ),
    ),
    method="Samples were clustered by DBSCAN, with at least {neighbours} samples within the "
    "radius of a core point.",
    compiles_on="continuous",
)
