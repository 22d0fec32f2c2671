from genomix_desktop.api import Citation, Optimizer

from ..random_search.spec import TUNING, TrialsParams

SMAC = Optimizer(
    id="smac",
    title="SMAC",
    help="Learns from each trial with a random forest. Best when the ranges mix numbers and "
    "choices, or some settings matter only with others.",
    code="genomix_optimizers.smac.model:Smac",
    params=TrialsParams,
    icon="forest",
    synonyms=("sequential model-based", "random forest", "SMAC3", *TUNING),
    citations=(
        Citation(
            "Sequential model-based optimization for general algorithm configuration",
            "Hutter, F. and Hoos, H. H. and Leyton-Brown, K.",
            "Proceedings of LION",
            2011,
        ),
    ),
    departures="Trees split at random thresholds, which smooths the model. No setting is tried "
    "twice, since a trial gives the same score every time.",
    method="Settings were chosen by sequential model-based algorithm configuration (a random "
    "forest and expected improvement, up to {trials} trials).",
)
