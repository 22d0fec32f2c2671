from genomix_desktop.api import Citation, Optimizer

from ..random_search.spec import TUNING, TrialsParams

BAYESIAN = Optimizer(
    id="bayesian",
    title="Bayesian (GP)",
    help="Models the scores so far, and tries the setting with the most expected improvement. "
    "Best for a few ranges of numbers.",
    code="genomix_optimizers.bayesian.model:Bayesian",
    params=TrialsParams,
    icon="chart-bell-curve",
    synonyms=("Gaussian process", "BO-GP", "scikit-optimize", "skopt", "surrogate", *TUNING),
    citations=(
        Citation(
            "Practical Bayesian optimization of machine learning algorithms",
            "Snoek, J. and Larochelle, H. and Adams, R. P.",
            "Advances in Neural Information Processing Systems",
            2012,
        ),
    ),
    departures="The kernel is refitted at least every tenth trial rather than at every one, and "
    "no setting is tried twice.",
    method="Settings were chosen by Bayesian optimization with a Gaussian process (Matérn 5/2 "
    "kernel, expected improvement, up to {trials} trials).",
)
