from genomix_desktop.api import DATA, OPTIMIZER, Citation, Classifier, Range, count, param

from ..vote.spec import MEMBERS, VoteParams

HYBRID_PAPER = Citation(
    "A novel hybrid model to predict concomitant diseases for Hashimoto’s thyroiditis"
)


class SubgroupParams(VoteParams):
    most_subgroups: int = param(
        4, "Most subgroups", "Every number up to this is tried in inner folds.", ge=2, le=20
    )


class HybridParams(SubgroupParams):
    subgroups: int | None = param(
        None,
        "Subgroups",
        "Left automatic, subgroups are used only if they clearly beat the plain vote.",
        ge=1,
        le=20,
        span=Range(1, 6),
    )

    def summary(self) -> str:
        if self.subgroups:
            return count(self.subgroups, "subgroup")
        return f"up to {self.most_subgroups} subgroups"


HYBRID = Classifier(
    id="hybrid",
    title="Hybrid",
    help="Looks for subgroups of samples that follow different rules, and gives each its own vote "
    "of the members. The data input decides which subgroup a sample belongs to.",
    code="genomix_classifiers.hybrid.model:Hybrid",
    describe="genomix_classifiers.hybrid.results:describe",
    in_folds="genomix_classifiers.hybrid.results",
    params=HybridParams,
    inputs=(DATA, MEMBERS, OPTIMIZER),
    quick=False,
    icon="source-fork",
    synonyms=("subgroups", "mixture of experts", "heterogeneity", "Hashimoto", "routing"),
    citations=(HYBRID_PAPER,),
    departures="Probabilities are out of fold. The number of subgroups is chosen in inner folds, "
    "where the plain vote competes too. A subgroup's vote is weighed by how common each "
    "class is in it.",
    method="Out-of-fold class probabilities from logistic regression were clustered by K-means; a "
    "linear SVM routed each sample to a subgroup, which had its own {voting} vote of the members.",
)
