from genomix_desktop.api import Citation, Node, Params, Port, param


class ImportanceParams(Params):
    features: int = param(
        300,
        "Features to try",
        "Of more than this, each fold tries those that best separate its training samples.",
        ge=1,
    )
    folds: int = param(
        5, "Folds", "Each part of the samples is held out once.", ge=2, le=100, advanced=True
    )

    def summary(self) -> str:
        return f"up to {self.features:,} features"


IMPORTANCE = Node(
    id="importance",
    title="Feature importance",
    help="Shows which features a classifier or a clustering leans on, by shuffling one at a time "
    "among samples that it never saw.",
    code="genomix_evaluation.importance.node:run",
    params=ImportanceParams,
    version=2,
    icon="sort-descending",
    synonyms=("permutation importance", "explain", "marker genes", "top genes", "rank features"),
    citations=(Citation("Random forests", "Breiman, L.", "Machine Learning", 2001),),
    method="The importance of up to {features} features was measured by permuting each among "
    "held-out samples, in {folds} folds.",
    inputs=(Port("model", ("classifier", "clustering")),),
)
