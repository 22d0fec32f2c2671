from typing import Self

from pydantic import model_validator

from genomix_desktop.api import DATA, Clusterer, Params, param

from ..evolution.spec import DEPARTURES, PAPER, PopulationParams


class _RangeOfK(Params):
    fewest: int = param(2, "Fewest clusters", "Where the sweep starts.", ge=2, le=100)
    most: int = param(10, "Most clusters", "Where the sweep ends.", ge=2, le=100)
    clusters: int | None = param(
        None,
        "Clusters to keep",
        "The partition that goes on. Automatic is the one that the indices suggest.",
        ge=2,
        le=100,
    )
    smallest_cluster: float = param(
        0.02,
        "Smallest cluster",
        "As a share of the samples. The suggestion counts smaller clusters as noise, "
        "so that splitting off a few outliers cannot win.",
        ge=0,
        le=0.5,
        advanced=True,
    )

    @model_validator(mode="after")
    def _runs_upwards(self) -> Self:
        if self.fewest > self.most:
            raise ValueError("Fewest clusters cannot be above Most clusters")
        return self


# A form lists the fields of the last base first.
class SweepParams(PopulationParams, _RangeOfK):
    def summary(self) -> str:
        return f"{self.fewest} to {self.most} clusters"


EVOLUTION_SWEEP = Clusterer(
    id="evolution_sweep",
    title="Evolution sweep",
    help="Runs differential evolution for every number of clusters, draws three quality indices "
    "beside those of K-means and K-medoids, and suggests how many clusters to keep.",
    code="genomix_clusterers.sweep.model:EvolutionSweep",
    describe="genomix_clusterers.sweep.result:describe",
    params=SweepParams,
    version=3,
    inputs=(DATA,),
    icon="chart-line",
    synonyms=(
        "choose k",
        "number of clusters",
        "elbow",
        "silhouette",
        "Dunn",
        "Davies-Bouldin",
        "DE",
    ),
    citations=(PAPER,),
    departures=f"{DEPARTURES} It reads the number of clusters off its plots; here that is the best "
    "mean rank on the three indices.",
    method="Clusters were found by differential evolution of their centres (DE/rand/1/bin, {form} "
    "form, F = {scale}, crossover rate {crossover}) for k = {fewest} to {most}, and these were "
    "ranked by silhouette, Dunn and Davies-Bouldin index.",
    needs=("context",),
    quick=False,
)
