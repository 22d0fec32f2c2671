from typing import Literal

from genomix_desktop.api import Choice, Citation, Classifier, ClassifierParams, Stored, param

MODEL_NAMES = {"pls_da": "PLS-DA", "random_forest": "random forest", "svm": "SVM"}


class SignatureParams(ClassifierParams):
    model: Literal["pls_da", "random_forest", "svm"] = param(
        "pls_da",
        "Classifier",
        "It ranks the features, tests them, and finally predicts from the signature.",
        span=Choice(("pls_da", "random_forest", "svm")),
    )
    bootstraps: int = param(
        50, "Bootstraps", "More make the signature steadier, and take longer.", ge=5, le=1000
    )
    significance: float = param(
        0.05,
        "Significance",
        "Features matter if shuffling them leaves the accuracy as good in less than this share "
        "of the bootstraps.",
        gt=0,
        le=0.5,
        advanced=True,
    )

    def summary(self) -> str:
        return MODEL_NAMES[self.model]


def _method(params: SignatureParams, figures: Stored) -> str:
    return (
        f"A signature was selected in the manner of biosigner ({MODEL_NAMES[params.model]}, "
        "{bootstraps} bootstraps, permutation of out-of-bag values at a significance of "
        "{significance})."
    )


SIGNATURE = Classifier(
    id="signature",
    title="Signature",
    help="Looks for the smallest set of features that a classifier really needs, by shuffling "
    "features in samples that it never saw, and predicts from that set alone.",
    code="genomix_classifiers.signature.model:Signature",
    describe="genomix_classifiers.signature.model:describe",
    in_folds="genomix_classifiers.signature.model",
    params=SignatureParams,
    icon="draw",
    synonyms=("biosigner", "biomarkers", "feature selection", "panel", "bootstrap", "permutation"),
    citations=(
        Citation(
            "biosigner: A New Method for the Discovery of Significant Molecular Signatures from "
            "Omics Data",
            "Rinaudo, P. and Boudah, S. and Junot, C. and Thévenot, E. A.",
            "Frontiers in Molecular Biosciences",
            2016,
        ),
    ),
    departures="If a round finds no significant feature, the features of the round before are "
    "kept, so that there is always a model. The classifiers' own settings are fixed.",
    method=_method,
    needs=("context",),
    quick=False,
)
