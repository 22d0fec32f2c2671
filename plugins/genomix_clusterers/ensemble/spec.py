from operator import attrgetter
from typing import Any, Literal

from genomix_desktop.api import (
    LABEL_SCORES,
    Citation,
    Clusterer,
    ClustererParams,
    ClusterScore,
    Port,
    param,
)


class EnsembleParams(ClustererParams):
    score: ClusterScore = param(
        "silhouette",
        "Search for the best",
        "What the ensemble as a whole aims at. NMI, ARI and Cramér's V make it label-guided: "
        "agreement is then measured on held-out samples. The others use no label.",
    )
    slots: int = param(
        10,
        "Members of each method (slots)",
        "How many different models each wired method supplies, if it has that many.",
        ge=1,
        le=50,
    )
    rounds: int = param(
        100,
        "Rounds (iterations)",
        "Each round tries one new setting of every method and refills one slot. This replaces "
        "the optimizers' own numbers of trials. There are at least as many rounds as slots.",
        ge=1,
        le=2000,
    )
    compare: Literal["nothing", "this_size", "sizes_10_to_50"] = param(
        "nothing",
        "Compare strategies",
        "Also build the ensemble post hoc, and with each wired optimizer for all methods. "
        "This size takes about five times as long; all sizes, about forty times.",
    )
    strategy: Literal["together", "post_hoc"] = param(
        "together",
        "Tune the members (strategy)",
        "Together, each for what it adds to the ensemble; or post hoc: each method for its own "
        "score, with the members picked greedily afterwards.",
        advanced=True,
    )
    voting: Literal["shared", "majority"] = param(
        "shared",
        "Voting (consensus function)",
        "A member's cluster may overlap several groups. Shared splits its vote between them; "
        "majority gives the whole vote to one.",
        advanced=True,
    )
    most_clusters: int = param(
        10,
        "Most clusters",
        "A model with more cannot be a member, unless its own Clusters setting asks for them. "
        "Without labels, this also limits the consensus.",
        ge=2,
        le=100,
        advanced=True,
    )

    @property
    def guided(self) -> bool:
        return self.score in LABEL_SCORES

    def arguments(self) -> dict[str, Any]:
        return {}

    def summary(self) -> str:
        return f"{self.slots} each, {'label-guided' if self.guided else 'label-free'}"


ENSEMBLE = Clusterer(
    id="ensemble",
    title="Ensemble",
    help="Lets many models from several clusterers vote, and tunes each for what it adds to the "
    "vote. Wire in clusterers, each with its own optimizer.",
    code="genomix_clusterers.ensemble.model:Ensemble",
    describe="genomix_clusterers.ensemble.result:describe",
    standard_result=False,
    params=EnsembleParams,
    version=2,
    inputs=(Port("members", ("clustering",), many=True),),
    uses_labels=attrgetter("guided"),
    quick=False,
    icon="account-group",
    synonyms=(
        "cluster ensemble",
        "consensus clustering",
        "vote",
        "combine",
        "co-association",
        "gene pairs",
    ),
    citations=(
        Citation(
            "Exploring the Molecular Interaction of PCOS and Endometrial Carcinoma through Novel "
            "Hyperparameter-Optimized Ensemble Clustering Approaches"
        ),
    ),
    departures="Clusters are mapped to a common reference by overlap before they vote, and by "
    "default a vote is shared among the groups that a cluster overlaps. Noise abstains. Two "
    "settings that give one partition count as one model. Guided scores are held out.",
    method="Clusterings were combined by {voting} voting in an ensemble of up to {slots} models a "
    "method, chosen over at least {rounds} rounds (strategy: {strategy}; score: {score}).",
    compiles_on="continuous",
)
