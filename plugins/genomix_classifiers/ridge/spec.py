from genomix_desktop.api import Classifier, Range, param

from ..common import REGULARISED, ScaledParams


class RidgeParams(ScaledParams):
    penalty: float = param(
        1.0,
        "Regularisation (L2 penalty)",
        "In units of the data's total variance. Higher values hold the weights back more.",
        gt=0,
        span=Range(1e-2, 1e2, log=True),
        searched=True,
    )

    def summary(self) -> str:
        return f"penalty {self.penalty:.3g}"


RIDGE = Classifier(
    id="ridge",
    title="Ridge classifier",
    help="Weighs each feature by least squares. Fast, and steady with more features than samples.",
    code="genomix_classifiers.ridge.model:Ridge",
    params=RidgeParams,
    complexity=10,
    needs=("memo",),
    icon="chart-line-variant",
    synonyms=("least squares", "linear", *REGULARISED),
    method="A ridge classifier was fitted with balanced classes, and a penalty of {penalty} times "
    "the total variance.",
)
