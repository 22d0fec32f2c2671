from typing import Literal, Self

from pydantic import model_validator

from genomix_desktop.api import DATA, Citation, Clusterer, Params, Range, param
from genomix_desktop.stats import crossover_rate, step_size

from ..cluster_count import ClusterCountParams

PAPER = Citation(
    "Differential Evolution Model for Identification of Most Influenced Gene in Brest Cancer Data",
    "Thottathyl, H. and Pavan, K. K.",
    year=2022,
)
DEPARTURES = (
    "As the paper writes it, the method loses to K-means. The refined form starts from k-means++ "
    "centres, matches centres between parents before it takes their difference, and gives each "
    "trial a few K-means steps. The plain form is the paper's. The paper names no objective: this "
    "minimises the squared error."
)


class _Breeding(Params):
    form: Literal["refined", "plain"] = param(
        "refined",
        "Form",
        "Refined matches the parents' centres and gives each trial a few K-means steps. "
        "Plain is the paper's, and finds much worse clusters.",
    )
    scale: float = step_size(span=Range(0.3, 1))
    crossover: float = crossover_rate(span=Range(0.1, 1))
    population: int | None = param(
        None,
        "Population",
        "How many sets of centres evolve together. Automatic is 60 on a small table, otherwise 20.",
        ge=4,
        le=10_000,
        advanced=True,
    )
    generations: int = param(
        100, "Most generations", "It ends sooner once it has settled.", ge=1, advanced=True
    )
    patience: int = param(
        10,
        "Patience",
        "It ends once the population has gained next to nothing in this many generations.",
        ge=1,
        advanced=True,
        when={"form": ("refined",)},
    )
    steps: int = param(
        5,
        "K-means steps",
        "How many each trial takes before it competes.",
        ge=0,
        advanced=True,
        when={"form": ("refined",)},
    )


class _EveryCount(Params):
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
class EvolutionParams(_Breeding, ClusterCountParams):
    pass


class SweepParams(_Breeding, _EveryCount):
    def summary(self) -> str:
        return f"{self.fewest} to {self.most} clusters"


DIFFERENTIAL_EVOLUTION = Clusterer(
    id="differential_evolution",
    title="Differential evolution",
    help="Breeds many sets of cluster centres against each other. It aims at the same round "
    "groups as K-means, and finds tighter ones where K-means gets stuck.",
    code="genomix_clusterers.evolution.model:DifferentialEvolution",
    describe="genomix_clusterers.evolution.model:describe",
    params=EvolutionParams,
    version=3,
    icon="family-tree",
    synonyms=("DE", "evolutionary", "genetic", "memetic", "centroids"),
    citations=(PAPER,),
    departures=DEPARTURES,
    method="Clusters were found by differential evolution of their centres (DE/rand/1/bin, {form} "
    "form, k = {clusters}, F = {scale}, crossover rate {crossover}).",
    needs=("context", "memo"),
    quick=False,
)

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
    synonyms=("choose k", "number of clusters", "elbow", "Dunn", "Davies-Bouldin", "DE"),
    citations=(PAPER,),
    departures=f"{DEPARTURES} It reads the number of clusters off its plots; here that is the best "
    "mean rank on the three indices.",
    method="Clusters were found by differential evolution of their centres (DE/rand/1/bin, {form} "
    "form, F = {scale}, crossover rate {crossover}) for k = {fewest} to {most}, and these were "
    "ranked by silhouette, Dunn and Davies-Bouldin index.",
    needs=("context",),
    quick=False,
)
