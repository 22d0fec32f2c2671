from typing import Literal

from genomix_desktop.api import Params, Range, Transformer, param


class SelectParams(Params):
    by: Literal["variance", "deviation", "f_test"] = param(
        "variance",
        "Rank by (score function)",
        "Variance ignores the labels. So does deviation (the mean distance from the median), "
        "which a few outliers sway less. The F-test keeps the features that differ most between "
        "classes, and is redone inside every fold.",
    )
    keep: int = param(
        500, "Features to keep", "Those that score highest.", ge=1, span=Range(10, 2000, log=True)
    )

    def summary(self) -> str:
        return f"top {self.keep:,} by {'F-test' if self.by == 'f_test' else self.by}"


def _tests_labels(params: SelectParams) -> bool:
    return params.by == "f_test"


SELECT_FEATURES = Transformer(
    id="select_features",
    title="Select features",
    help="Keeps the features that vary most, or that differ most between the classes.",
    code="genomix_preprocessing.select_features.model:SelectFeatures",
    describe="genomix_preprocessing.select_features.model:describe",
    params=SelectParams,
    icon="filter-variant",
    synonyms=("feature selection", "highly variable genes", "SelectKBest", "ANOVA", "F-test"),
    method="The {keep} best features by {by} were kept.",
    uses_labels=_tests_labels,
    needs=("memo",),
    kind=None,
    effect="selects",
)
