from genomix_desktop.api import Citation, Optimizer, Params, count, param

from ..random_search.spec import TUNING


class HyperbandParams(Params):
    trials: int = param(
        10,
        "Full trials",
        "How many settings get as far as a trial on all the samples. "
        "Several times as many are tried on fewer.",
        ge=1,
        le=10_000,
    )
    factor: int = param(
        3,
        "Keep one in (reduction factor)",
        "At each stage one setting in this many goes on, to this many times the samples.",
        ge=2,
        le=5,
        advanced=True,
    )
    halvings: int = param(
        2,
        "Early stages (rungs)",
        "With 2, and one in 3 kept, settings start on a ninth of the samples (but at least 20).",
        ge=1,
        le=5,
        advanced=True,
    )

    def summary(self) -> str:
        return count(self.trials, "full trial")


HYPERBAND = Optimizer(
    id="hyperband",
    title="Hyperband",
    help="Tries many settings on a few samples, and only the best of them on all. "
    "Best when there are many samples and each fit is slow.",
    code="genomix_optimizers.hyperband.model:Hyperband",
    params=HyperbandParams,
    icon="tournament",
    synonyms=("successive halving", "bandit", "early stopping", *TUNING),
    citations=(
        Citation(
            "Hyperband: a novel bandit-based approach to hyperparameter optimization",
            "Li, L. and Jamieson, K. and DeSalvo, G. and Rostamizadeh, A. and Talwalkar, A.",
            "Journal of Machine Learning Research",
            2018,
        ),
    ),
    departures="The budget is a share of the samples. Only a trial on all of them can win, and no "
    "setting is tried twice on the same share.",
    method="Settings were chosen by Hyperband (reduction factor {factor}, with a share of the "
    "samples as the budget).",
)
