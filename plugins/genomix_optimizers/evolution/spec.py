from genomix_desktop.api import Citation, Optimizer, param
from genomix_desktop.stats import crossover_rate, step_size

from ..random_search.spec import TUNING, TrialsParams


class EvolutionSearchParams(TrialsParams):
    trials: int = param(
        60, "Trials", "It stops sooner if it has tried every setting.", ge=1, le=10_000
    )
    population: int = param(
        8, "Population", "How many settings evolve together. The first are random.", ge=4, le=1000
    )
    scale: float = step_size(advanced=True)
    crossover: float = crossover_rate(advanced=True)


EVOLUTION_SEARCH = Optimizer(
    id="evolution_search",
    title="Evolution search",
    help="Breeds new settings from the best so far, by differential evolution. It suits several "
    "continuous ranges and many cheap trials.",
    code="genomix_optimizers.evolution.model:EvolutionSearch",
    params=EvolutionSearchParams,
    icon="family-tree",
    synonyms=("differential evolution", "DE", "genetic", "evolutionary", *TUNING),
    citations=(
        Citation(
            "Differential Evolution – A Simple and Efficient Heuristic for Global Optimization "
            "over Continuous Spaces",
            "Storn, R. and Price, K.",
            "Journal of Global Optimization",
            1997,
        ),
    ),
    method="Settings were chosen by differential evolution (DE/rand/1/bin, {trials} trials, "
    "population {population}, F = {scale}, crossover rate {crossover}).",
)
