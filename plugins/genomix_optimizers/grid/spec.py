from genomix_desktop.api import Optimizer, Params, param

from ..random_search.spec import TUNING


class GridParams(Params):
    points: int = param(
        10, "Values a range (grid points)", "A longer range is tried at this many.", ge=2, le=1000
    )

    def summary(self) -> str:
        return f"{self.points} values a range"


GRID = Optimizer(
    id="grid",
    title="Grid search",
    help="Tries every combination. Best for one or two ranges.",
    code="genomix_optimizers.grid.model:GridSearch",
    params=GridParams,
    icon="grid",
    synonyms=("exhaustive", "sweep", *TUNING),
    method="Settings were chosen by grid search (up to {points} values a range).",
)
