from typing import Literal

from genomix_desktop.api import Params, Transformer, param


class ImputeParams(Params):
    fill: Literal["median", "mean", "zero"] = param(
        "median",
        "Fill with (imputation strategy)",
        "Worked out for each feature from the training samples.",
    )
    most_missing: float = param(
        0.5,
        "Drop features missing in over",
        "A feature that this share of the samples lacks says too little to keep.",
        ge=0,
        le=1,
        advanced=True,
    )


IMPUTE = Transformer(
    id="impute",
    title="Impute",
    help="Fills in missing and infinite values, which most methods cannot use.",
    code="genomix_preprocessing.impute.model:Impute",
    describe="genomix_preprocessing.impute.model:describe",
    params=ImputeParams,
    icon="format-color-fill",
    synonyms=("imputation", "missing values", "NA", "NaN", "gaps"),
    method="Missing values were filled in ({fill}).",
    allows_missing=True,
    kind=None,
    effect="keeps",
)
