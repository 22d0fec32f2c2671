from genomix_desktop.api import Classifier, Range, param

from ..common import REGULARISED, ScaledParams


class LogisticParams(ScaledParams):
    c: float = param(
        1.0,
        "Inverse regularisation (C)",
        "Lower values hold the weights back more, which guards against overfitting.",
        gt=0,
        span=Range(1e-4, 1e2, log=True),
        searched=True,
    )

    def summary(self) -> str:
        return f"C = {self.c:.3g}"


LOGISTIC = Classifier(
    id="logistic",
    title="Logistic regression",
    help="Weighs each feature for or against a class. Simple, and hard to beat on few samples.",
    code="genomix_classifiers.logistic.model:Logistic",
    params=LogisticParams,
    version=2,
    complexity=20,
    needs=("memo",),
    icon="chart-bell-curve-cumulative",
    synonyms=("LR", "logit", "linear", *REGULARISED),
    method="Logistic regression was fitted with an L2 penalty (C = {c}) and balanced classes.",
)
