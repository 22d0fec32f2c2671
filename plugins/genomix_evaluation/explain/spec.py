from genomix_desktop.api import Citation, Node, Params, Port, count, param


class ExplainParams(Params):
    markers: int = param(20, "Markers shown", "The table has more.", ge=1, le=500)
    time: str = param(
        "",
        "Survival time",
        "The column with each sample's follow-up time. Left empty, it is recognised by its name.",
        editor="sample_column",
    )
    event: str = param(
        "",
        "Survival status (event)",
        "The column that says who died or relapsed. Left empty, it is recognised by its name.",
        editor="sample_column",
    )
    event_values: tuple[str, ...] = param(
        (),
        "Values that mean the event",
        "The status values that mean death or relapse; all others are censored. "
        "Left empty, they are worked out where that is safe.",
        editor="choice",
    )
    leaves: int | None = param(
        None,
        "Most leaves (tree size)",
        "A larger tree is more exact and harder to read. Automatic keeps the few that matter.",
        ge=2,
        le=100,
        advanced=True,
    )
    folds: int = param(
        10, "Folds", "For the tree's accuracy on held-out samples.", ge=2, le=100, advanced=True
    )

    def summary(self) -> str:
        return count(self.markers, "marker")


EXPLAIN_CLUSTERS = Node(
    id="explain_clusters",
    version=2,
    title="Explain clusters",
    help="Says what sets the clusters apart: a few rules, marker features, the clinical columns "
    "that go with them, and survival.",
    code="genomix_evaluation.explain.node:run",
    params=ExplainParams,
    icon="text-box-search-outline",
    synonyms=(
        "describe",
        "interpret",
        "marker genes",
        "decision tree",
        "CART",
        "clinical",
        "survival analysis",
        "Kaplan-Meier",
        "log-rank",
    ),
    citations=(
        Citation(
            "Integrated Hyperparameter Optimization with Dimensionality Reduction and Clustering "
            "for Radiomics: A Bootstrapped Approach"
        ),
    ),
    departures="The paper does not say on which samples it measures the AUROC. Here they are held "
    "out, because many small clusters would score well above 0.5 on noise. Markers and survival "
    "are additions.",
    method="Clusters were described by a classification tree ({folds}-fold cross-validation), and "
    "features were ranked by the share of their variance between clusters. Any clinical columns "
    "were compared with the clusters by Cramér's V and the out-of-bootstrap AUROC of a logistic "
    "regression, and any survival times by Kaplan-Meier curves and the log-rank test.",
    inputs=(Port("clustering", ("clustering",), needs_result=True),),
    quick=True,
)
