from typing import Literal

from genomix_desktop.api import Choice, Params, Transformer, param


class ScaleParams(Params):
    method: Literal["z-score", "min-max", "pareto", "unit_length", "automatic"] = param(
        "z-score",
        "Method",
        "Z-score gives each feature mean 0 and standard deviation (SD) 1; min-max puts it between "
        "0 and 1. Pareto divides by √SD, so large features count less but still most. "
        "Unit length centres the features and compares samples by pattern, not strength. "
        "Automatic takes z-scores only of features in different units, and the logarithm of "
        "expression that was not logged.",
        span=Choice(("z-score", "min-max")),
    )


SCALE = Transformer(
    id="scale",
    title="Scale",
    help="Puts all features on one scale, so that those with large numbers do not dominate.",
    code="genomix_preprocessing.scale.model:Scale",
    describe="genomix_preprocessing.scale.model:describe",
    params=ScaleParams,
    version=2,
    icon="ruler",
    synonyms=("standardisation", "normalisation", "z-score", "min-max", "cosine"),
    method="Features were scaled ({method}).",
    allows_missing=True,
    effect="keeps",
)
