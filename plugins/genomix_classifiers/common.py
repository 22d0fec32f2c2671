"""The setting and synonyms that the classifiers on scaled features share."""

from genomix_desktop.api import ClassifierParams, param

REGULARISED = ("regularisation", "regularization", "L2 penalty", "predict")


class ScaledParams(ClassifierParams):
    standardise: bool = param(
        True,
        "Standardise features (z-score)",
        "Gives every feature the same spread, so that units do not matter. "
        "Switch it off to keep the weights that PCA or your own scaling gave them.",
        advanced=True,
    )
