from genomix_desktop.api import Citation, Clusterer, ClustererParams, Port, count, param


class ConsensusParams(ClustererParams):
    clusters: int | None = param(
        None,
        "Clusters",
        "Automatic chooses among the numbers that the wired chains form.",
        ge=2,
        le=1000,
    )
    rounds: int = param(
        10, "Subsamples", "Every setting of every chain runs on each of them.", ge=1, le=1000
    )
    share: float = param(
        0.8,
        "Share in a subsample",
        "Drawn without replacement, with related samples together.",
        ge=0.5,
        le=1,
        advanced=True,
    )
    most_samples: int = param(
        1000,
        "Most samples compared",
        "Of more samples, this many are drawn to form the consensus, and the rest are placed in "
        "it. Time and memory grow with its square.",
        ge=20,
        le=4000,
        advanced=True,
    )

    def summary(self) -> str:
        return count(self.clusters, "cluster") if self.clusters else "chooses k and tests it"


CONSENSUS = Clusterer(
    id="consensus",
    version=4,
    title="Consensus subtypes",
    help="Runs every setting of the wired clusterers on subsamples, keeps the groups that they "
    "agree on, chooses how many there are, and tests whether the data has clusters at all.",
    code="genomix_clusterers.consensus.model:Consensus",
    describe="genomix_clusterers.consensus.result:describe",
    params=ConsensusParams,
    icon="set-center",
    synonyms=(
        "subtypes",
        "consensus clustering",
        "ConsensusClusterPlus",
        "number of clusters",
        "silhouette",
    ),
    citations=(
        Citation(
            "Consensus Clustering: A Resampling-Based Method for Class Discovery and "
            "Visualization of Gene Expression Microarray Data",
            "Monti, S. and Tamayo, P. and Mesirov, J. and Golub, T.",
            "Machine Learning",
            2003,
        ),
    ),
    departures="The paper resamples one algorithm, cuts a tree of the consensus matrix and reads k "
    "from its distribution. Here many chains take part, K-means merges their runs, k follows "
    "from separation and agreement, and data sets without clusters give a p-value.",
    method="Each setting of each pipeline was run on {rounds} subsamples, and runs with equally "
    "many clusters were merged by K-means on their memberships. Unless it was fixed, the number "
    "of clusters was that with the highest silhouette if its runs also agreed best, and otherwise "
    "the smallest within one standard error of the highest Calinski-Harabasz index. The presence "
    "of clusters was tested against 99 data sets with the same correlations but no clusters.",
    inputs=(Port("members", ("clustering",), many=True),),
    searches_members=True,
    standard_result=False,
    quick=False,
)
