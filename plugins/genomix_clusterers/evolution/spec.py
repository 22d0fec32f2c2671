from typing import Literal

from genomix_desktop.api import Citation, Clusterer, Params, Range, param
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


class PopulationParams(Params):
    form: Literal["refined", "plain"] = param(
        "refined",
        "Form (variant)",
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
        100, "Most generations", "It ends sooner once it has converged.", ge=1, advanced=True
    )
    patience: int = param(
        10,
        "Patience (early stopping)",
        "It ends once the population has gained next to nothing in this many generations.",
        ge=1,
        advanced=True,
        when={"form": ("refined",)},
    )
    steps: int = param(
        5,
        "K-means steps (local search)",
        "How many each trial takes before it competes.",
        ge=0,
        advanced=True,
        when={"form": ("refined",)},
    )


# A form lists the fields of the last base first.
class EvolutionParams(PopulationParams, ClusterCountParams):
    pass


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
    synonyms=("DE", "evolutionary", "genetic", "memetic", "centroids", "global optimisation"),
    citations=(PAPER,),
    departures=DEPARTURES,
    method="Clusters were found by differential evolution of their centres (DE/rand/1/bin, {form} "
    "form, k = {clusters}, F = {scale}, crossover rate {crossover}).",
    needs=("context", "memo"),
    quick=False,
)
