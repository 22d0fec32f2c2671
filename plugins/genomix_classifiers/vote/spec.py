"""The three nodes over other classifiers."""

from typing import Literal

from genomix_desktop.api import (
    DATA,
    OPTIMIZER,
    Choice,
    Classifier,
    ClassifierParams,
    Port,
    Range,
    count,
    param,
)

from ..common import HYBRID_PAPER

MEMBERS = Port("members", ("classifier",), many=True)


class VoteParams(ClassifierParams):
    voting: Literal["soft", "hard"] = param(
        "soft",
        "Voting",
        "Soft averages the members' probabilities. Hard gives each member one vote, "
        "and leaves ties to the probabilities.",
        span=Choice(("soft", "hard")),
    )

    def summary(self) -> str:
        return f"{self.voting} vote"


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


class CombinationParams(SubgroupParams):
    hybrid: bool = param(
        True, "Also as hybrids", "Tries each combination with subgroups too. That takes longer."
    )

    def summary(self) -> str:
        return "plain and hybrid" if self.hybrid else "plain votes"


VOTE = Classifier(
    id="vote",
    title="Vote",
    help="Lets any classifiers decide together. Each keeps its own preparation and search.",
    code="genomix_classifiers.vote.model:Vote",
    params=VoteParams,
    inputs=(MEMBERS, OPTIMIZER),
    quick=False,
    icon="vote-outline",
    synonyms=("voting", "ensemble", "majority", "average", "committee"),
    method="The classifiers were combined by {voting} voting.",
)

HYBRID = Classifier(
    id="hybrid",
    title="Hybrid",
    help="Looks for subgroups of samples that follow different rules, and gives each its own vote "
    "of the members. The data input decides which subgroup a sample belongs to.",
    code="genomix_classifiers.hybrid.model:Hybrid",
    describe="genomix_classifiers.hybrid.shown:describe",
    in_folds="genomix_classifiers.hybrid.shown",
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

COMBINATIONS = Classifier(
    id="combinations",
    title="Combinations",
    help="Tries every subset of the members as a vote, plain and hybrid, and predicts with the one "
    "that inner folds choose. Wire it into Evaluate for a table and a chart of them all.",
    code="genomix_classifiers.combinations.model:Combinations",
    describe="genomix_classifiers.combinations.model:describe",
    in_folds="genomix_classifiers.combinations.model",
    params=CombinationParams,
    inputs=(DATA, MEMBERS, OPTIMIZER),
    quick=False,
    icon="set-all",
    synonyms=("subsets", "best ensemble", "all votes", "hybrid"),
    citations=(HYBRID_PAPER,),
    departures="The best combination is chosen inside the training samples, not from the test "
    "scores, and McNemar's test stands beside the paper's Z and χ² tests.",
    method="Every subset of the classifiers was combined by {voting} voting, and one was chosen by "
    "cross-validation inside the training samples.",
)
