from genomix_desktop.api import Optimizer, Params, count, param

TUNING = ("tune", "hyperparameter tuning", "hyperparameters", "optimisation", "optimization")
"""The synonyms of every optimizer."""


class TrialsParams(Params):
    trials: int = param(
        30, "Trials", "It stops sooner if it has tried every setting.", ge=1, le=100_000
    )

    def summary(self) -> str:
        return count(self.trials, "trial")


RANDOM_SEARCH = Optimizer(
    id="random_search",
    title="Random search",
    help="Tries settings at random, never the same twice. A sound choice for many ranges.",
    code="genomix_optimizers.random_search.model:RandomSearch",
    params=TrialsParams,
    icon="dice-5-outline",
    synonyms=("randomised search", "randomized search", *TUNING),
    method="Settings were chosen by random search ({trials} trials).",
)
