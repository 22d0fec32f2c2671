from genomix_desktop.api import DATA, OPTIMIZER, Classifier, param

from ..hybrid.spec import HYBRID_PAPER, SubgroupParams
from ..vote.spec import MEMBERS


class CombinationParams(SubgroupParams):
    hybrid: bool = param(
        True, "Also as hybrids", "Tries each combination with subgroups too. That takes longer."
    )

    def summary(self) -> str:
        return "plain and hybrid" if self.hybrid else "plain votes"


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
    synonyms=("subsets", "best ensemble", "all votes", "hybrid", "ensemble selection"),
    citations=(HYBRID_PAPER,),
    departures="The best combination is chosen inside the training samples, not from the test "
    "scores, and McNemar's test stands beside the paper's Z and χ² tests.",
    method="Every subset of the classifiers was combined by {voting} voting, and one was chosen by "
    "cross-validation inside the training samples.",
)
