from typing import Literal

from genomix_desktop.api import OPTIMIZER, Choice, Classifier, ClassifierParams, Port, param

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


VOTE = Classifier(
    id="vote",
    title="Vote",
    help="Lets any classifiers decide together. Each keeps its own preparation and search.",
    code="genomix_classifiers.vote.model:Vote",
    params=VoteParams,
    inputs=(MEMBERS, OPTIMIZER),
    quick=False,
    icon="vote-outline",
    synonyms=("voting classifier", "ensemble", "majority", "average", "committee", "soft voting"),
    method="The classifiers were combined by {voting} voting.",
)
