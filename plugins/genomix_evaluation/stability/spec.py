from genomix_desktop.api import Citation, Clusterer, Params, Port, Stored, count, param


class StabilityParams(Params):
    bootstraps: int = param(
        100, "Bootstraps", "Every configuration is refitted on this many resamples.", ge=2, le=10000
    )
    finalists: int = param(
        5,
        "Finalists",
        "Among this many of the most stable configurations, the one with the most compact "
        "clusters wins. More finalists favour compactness over stability.",
        ge=1,
    )
    drop_early: bool = param(
        True,
        "Drop hopeless ones early (racing)",
        "Stop refitting a configuration once it is clear that it cannot be a finalist.",
    )
    stable_from: float = param(
        0.5,
        "Stable from (ARI threshold)",
        "A configuration whose mean ARI is lower than this is not stable, and no finalist.",
        ge=0,
        le=1,
        advanced=True,
    )
    smallest_cluster: float = param(
        0.05,
        "Smallest cluster",
        "As a share of the samples. Smaller clusters count as noise, so that splitting off a "
        "few outliers cannot win.",
        ge=0,
        le=0.5,
        advanced=True,
    )
    drawn: float = param(
        0.9,
        "Share drawn (bootstrap size)",
        "A bootstrap draws this share of the samples, with replacement. Related samples are drawn "
        "together.",
        ge=0.1,
        le=1,
        advanced=True,
    )
    most_samples: int = param(
        20_000,
        "Most samples a fit (subsample size)",
        "Of more samples, each fit learns from this many, drawn at random, and places the rest. "
        "Kernel PCA, spectral clustering and t-SNE slow down with its square.",
        ge=20,
        advanced=True,
    )
    folds: int = param(
        10,
        "Folds",
        "Each sample gets its cluster from a fit on the other folds.",
        ge=2,
        le=100,
        advanced=True,
    )
    points: int = param(
        10,
        "Values a range (grid points)",
        "A range with more values is tried at this many.",
        ge=2,
        le=1000,
        advanced=True,
    )

    def summary(self) -> str:
        return count(self.bootstraps, "bootstrap")


def _method(params: StabilityParams, figures: Stored) -> str:
    thinned = f" No fit used more than {params.most_samples:,} samples, drawn at random."
    return (
        f"Each pipeline's settings were searched on a grid with {params.bootstraps} bootstraps: "
        f"among the {params.finalists} with the highest mean adjusted Rand index between "
        "consecutive bootstraps, the one with the lowest mean Davies-Bouldin index was chosen. "
        f"Membership came from {params.folds}-fold cross-validation."
    ) + (thinned if "samples_a_fit" in figures else "")


STABILITY_SEARCH = Clusterer(
    id="stability_search",
    version=3,
    title="Stability search",
    help="Finds the clustering that changes least when the samples are resampled. Wire in any "
    "clusterers: every range in each chain is tried, and the pipelines are compared.",
    code="genomix_evaluation.stability.search:StabilitySearch",
    describe="genomix_evaluation.stability.result:describe",
    standard_result=False,
    searches_members=True,
    params=StabilityParams,
    icon="anchor",
    synonyms=(
        "bootstrap",
        "robustness",
        "reproducible",
        "radiomics",
        "subtypes",
        "ARI",
        "cluster stability",
    ),
    citations=(
        Citation(
            "Integrated Hyperparameter Optimization with Dimensionality Reduction and Clustering "
            "for Radiomics: A Bootstrapped Approach"
        ),
    ),
    departures="The Davies-Bouldin index is measured on the features that all pipelines share. "
    "Tiny clusters count as noise, unstable configurations cannot be finalists, and those tied "
    "with the last finalist join it. Hopeless configurations drop out early. The rule that picks "
    "each pipeline's settings also picks among the pipelines. A test against data without "
    "clusters is added.",
    method=_method,
    inputs=(Port("chains", ("clustering",), many=True),),
    quick=False,
)
