from typing import Literal

from genomix_desktop.api import Choice, Classifier, Range, param

from ..common import REGULARISED, ScaledParams


class SvmParams(ScaledParams):
    kernel: Literal["linear", "rbf"] = param(
        "linear",
        "Kernel",
        "Linear draws a flat boundary; RBF can curve.",
        span=Choice(("linear", "rbf")),
    )
    c: float = param(
        1.0,
        "Inverse regularisation (C)",
        "Lower values tolerate more training errors, which guards against overfitting.",
        gt=0,
        span=Range(1e-3, 1e2, log=True),
        searched=True,
    )
    width: float = param(
        1.0,
        "Kernel width (length scale)",
        "How far a sample's influence reaches, in units of the data's own spread. "
        "Narrower means a larger gamma, and lets the boundary curve more.",
        ge=1e-3,
        le=1e3,
        span=Range(0.3, 10, log=True),
        searched=True,
        when={"kernel": ("rbf",)},
    )

    def summary(self) -> str:
        return f"{self.kernel}, C = {self.c:.3g}"


SVM = Classifier(
    id="svm",
    title="SVM",
    help="Finds the boundary that keeps the classes furthest apart.",
    code="genomix_classifiers.svm.model:Svm",
    params=SvmParams,
    version=2,
    complexity=30,
    needs=("memo",),
    icon="vector-line",
    synonyms=("support vector machine", "SVC", "RBF kernel", *REGULARISED),
    departures="Probabilities come from a sigmoid of the margins whose one slope is fitted on the "
    "training samples, not from further folds.",
    method="A support vector machine was fitted ({kernel} kernel, C = {c}, balanced classes).",
)
