from typing import Literal, TypeAlias

from genomix_desktop.api import Citation, Classifier, Stored, param

from ..c50.spec import QUINLAN, TreeParams

Metric: TypeAlias = Literal[
    "f1", "accuracy", "sensitivity", "specificity", "precision", "mcc", "auc"
]
SEARCHED = "best"


class ForestParams(TreeParams):
    rank_by: Literal[Metric, "best"] = param(
        "f1",
        "Rank the trees by",
        "Measured by cross-validation inside the training samples. “Best” tries all seven.",
    )
    weigh_by: Literal[Metric, "voting", "best"] = param(
        "f1",
        "Weigh their votes by",
        "With voting, every tree counts the same. “Best” tries all eight.",
    )
    top: int | None = param(
        None,
        "Trees that vote",
        "The best this many. Left automatic, every number is tried inside the training samples.",
        ge=1,
    )
    group_by: str = param(
        "chromosome",
        "One tree for each",
        "Any column about the features, such as a pathway.",
        editor="feature_column",
    )
    all_chromosomes: bool = param(
        False,
        "Use Y, mitochondrial and unplaced",
        "They are left out because they tend to tell sex or sample quality rather than the class.",
        advanced=True,
    )
    ranking_folds: int | None = param(
        None,
        "Folds that rank the trees",
        "Left automatic: one sample at a time where that is quick, and otherwise 5.",
        ge=2,
        advanced=True,
    )
    genes: str = param(
        "",
        "Genes near regions",
        "An annotation in which to look for genes near the marker regions. Empty takes the one "
        "that the data was loaded with.",
        editor="file",
        advanced=True,
    )
    within: int = param(
        10_000,
        "Near means within (bp)",
        "The furthest from a region to its gene.",
        ge=0,
        advanced=True,
    )

    def summary(self) -> str:
        return f"a tree a {self.group_by}"[:24]


def _method(params: ForestParams, figures: Stored) -> str:
    def worded(rule: str) -> str:
        names = {"f1": "F1", "mcc": "MCC", "auc": "AUC", SEARCHED: "the best of the paper's rules"}
        return names.get(rule, rule)

    weights = (
        "equal weights" if params.weigh_by == "voting" else f"weights by {worded(params.weigh_by)}"
    )
    voters = (
        "the best {top} voted" if params.top else "the best voted, their number chosen likewise,"
    )
    return (
        "GenomeForest grew one C5.0-style tree for each {group_by} (confidence factor "
        f"{{confidence}}); the trees were ranked by {worded(params.rank_by)} in a cross-validation "
        f"inside the training samples, and {voters} with {weights}."
    )


GENOME_FOREST = Classifier(
    id="genome_forest",
    title="GenomeForest",
    help="Grows one decision tree for each chromosome, and lets the best trees vote. The genes "
    "or regions that the trees test are candidate biomarkers.",
    code="genomix_classifiers.genome_forest.model:GenomeForest",
    describe="genomix_classifiers.genome_forest.results:describe",
    in_folds="genomix_classifiers.genome_forest.results",
    params=ForestParams,
    icon="forest-outline",
    synonyms=("chromosome", "biomarkers", "tree ensemble", "C5.0", "RNA-seq", "methylation"),
    citations=(
        Citation("GenomeForest: An Ensemble Machine Learning Classifier for Endometriosis"),
        QUINLAN,
    ),
    departures="The paper reports the best of 1,288 ensembles on the predictions that also ranked "
    "and weighted the trees, which scores highly even on shuffled labels. Here all of that is "
    "learned inside the training samples. A tree's AUC is that of its vote, and a negative MCC "
    "weighs nothing.",
    method=_method,
    resamples=True,
    quick=False,
)
