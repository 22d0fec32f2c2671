from typing import Any, Literal

from genomix_desktop.api import DATA, Node, Params, Transformer, count, listing, param


class Condition(Params):
    """What both filters ask of a row of their table."""

    action: Literal["keep", "drop"] = param(
        "keep", "Action", "Whether to keep those that match, or to drop them."
    )
    by: Literal["values", "range", "names"] = param(
        "values", "Match by", "Some values of a column, a range of its numbers, or a list of names."
    )
    column: str = ""
    values: tuple[str, ...] = param(
        (), "Values", "Any one of these matches.", editor="choice", when={"by": ("values",)}
    )
    at_least: float | None = param(
        None, "At least", "Empty for no lower limit.", when={"by": ("range",)}
    )
    at_most: float | None = param(
        None, "At most", "Empty for no upper limit.", when={"by": ("range",)}
    )
    names: tuple[str, ...] = param(
        (), "Names", "Ids or gene symbols.", editor="text", when={"by": ("names",)}
    )

    def wanted(self) -> str:
        """The condition in words; empty until there is one."""
        if self.by == "range":
            limits = ("≥", self.at_least), ("≤", self.at_most)
            return ", ".join(f"{sign} {limit:g}" for sign, limit in limits if limit is not None)
        if self.by == "names":
            return count(len(self.names), "name") if self.names else ""
        return listing(self.values, 2)

    def summary(self) -> str:
        return f"{self.action} {self.wanted()}" if self.wanted() else "keeps all"


def _column(help: str, editor: Literal["sample_column", "feature_column"]) -> Any:
    return param("", "Column", help, editor=editor, when={"by": ("values", "range")})


class SampleCondition(Condition):
    column: str = _column("A column about the samples. Empty takes the label.", "sample_column")


class FeatureCondition(Condition):
    column: str = _column("Such as biotype or chromosome, from the annotation.", "feature_column")

    def arguments(self) -> dict[str, Any]:
        return {"condition": self}


FILTER_SAMPLES = Node(
    id="filter_samples",
    title="Filter samples",
    help="Keeps or drops samples by their class, any other column, or their names.",
    code="genomix_preprocessing.filters.node:filter_samples",
    params=SampleCondition,
    category="Data",
    icon="table-row-remove",
    synonyms=("select rows", "exclude", "remove", "drop", "outliers", "classes", "cohort"),
    method="Samples were filtered on what was known of them, before any split.",
    inputs=(DATA,),
    gives="data",
    lineage="rows",
    quick=True,
)

FILTER_FEATURES = Transformer(
    id="filter_features",
    title="Filter features",
    help="Keeps or drops features by a list of names, or by a column such as biotype or "
    "chromosome. Do not paste genes that were picked with these samples’ labels: no fold can "
    "undo that. Select features picks them fairly.",
    code="genomix_preprocessing.filters.node:FilterFeatures",
    describe="genomix_preprocessing.filters.node:describe",
    params=FeatureCondition,
    category="Data",
    icon="table-column-remove",
    synonyms=("gene list", "panel", "select columns", "biotype", "chromosome", "protein coding"),
    method="Features were filtered by their names or annotation.",
    allows_missing=True,
    needs=("features",),
    effect="selects",
    learns=False,
    kind=None,
)
