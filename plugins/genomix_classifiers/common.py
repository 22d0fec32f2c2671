"""The setting that the classifiers on scaled features share."""

from genomix_desktop.api import ClassifierParams, param


class ScaledParams(ClassifierParams):
    standardise: bool = param(
        True,
        "Standardise features",
        "Gives every feature the same spread, so that units do not matter. "
        "Switch it off to keep the weights that PCA or your own scaling gave them.",
        advanced=True,
    )
