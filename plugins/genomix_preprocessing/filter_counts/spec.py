from typing import Literal

from genomix_desktop.api import Params, Range, Stored, Transformer, param


class FilterCountsParams(Params):
    rule: Literal["cpm", "non_zero"] = param(
        "cpm",
        "A feature is present with",
        "Enough counts per million suits genes. Any read at all suits genome-wide windows, "
        "which each get very few.",
    )
    cpm: float = param(
        1.0,
        "Counts per million (CPM)",
        "1 is about 20 reads in a library of 20 million.",
        gt=0,
        span=Range(0.1, 10, log=True),
        when={"rule": ("cpm",)},
    )
    present_in: Literal["share_of_samples", "smallest_class"] = param(
        "share_of_samples",
        "Keep it if present in",
        "A share never looks at the labels. The other choice asks for as many samples as the "
        "smallest class has, so it counts as having seen them.",
    )
    share: float = param(
        0.1,
        "Share of samples",
        "About the share of the smallest group that matters to you. Never under two samples.",
        ge=0,
        le=1,
        span=Range(0.05, 0.5),
        when={"present_in": ("share_of_samples",)},
    )

    def summary(self) -> str:
        level = f"≥ {self.cpm:g} CPM" if self.rule == "cpm" else "read"
        by_share = self.present_in == "share_of_samples"
        return f"{level} in {self.share:.0%}" if by_share else f"{level} in a class"


def _counts_classes(params: FilterCountsParams) -> bool:
    return params.present_in == "smallest_class"


def _method(params: FilterCountsParams, figures: Stored) -> str:
    level = "{cpm} or more counts per million" if params.rule == "cpm" else "any read"
    samples = "{share:.0%} of the training samples (at least two)"
    if _counts_classes(params):
        samples = "as many training samples as the smallest class had"
    return f"Features were kept if they had {level} in {samples}."


FILTER_COUNTS = Transformer(
    id="filter_counts",
    title="Filter low counts",
    help="Drops the genes or regions with too few reads to say anything.",
    code="genomix_preprocessing.filter_counts.model:FilterCounts",
    describe="genomix_preprocessing.filter_counts.model:describe",
    params=FilterCountsParams,
    icon="filter-minus-outline",
    synonyms=("CPM", "low expression", "unexpressed", "RNA-seq", "filterByExpr", "coverage"),
    method=_method,
    accepts=("counts",),
    uses_labels=_counts_classes,
    needs=("ids",),
    kind=None,
    effect="selects",
)
