"""Settings and sources that several classifiers share."""

from genomix_desktop.api import Citation, ClassifierParams, param

HYBRID_PAPER = Citation(
    "A novel hybrid model to predict concomitant diseases for Hashimoto’s thyroiditis"
)


class ScaledParams(ClassifierParams):
    standardise: bool = param(
        True,
        "Standardise features",
        "Gives every feature the same spread, so that units do not matter. "
        "Switch it off to keep the weights that PCA or your own scaling gave them.",
        advanced=True,
    )
