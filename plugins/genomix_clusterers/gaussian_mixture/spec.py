from typing import Literal

from genomix_desktop.api import Choice, Citation, Clusterer, Range, count, param

from ..cluster_count import ClusterCountParams


class GaussianMixtureParams(ClusterCountParams):
    covariance: Literal["full", "tied", "diagonal", "spherical"] = param(
        "full",
        "Covariance",
        "The clusters' shape: each its own (full), one for all (tied), stretched only along the "
        "features (diagonal), or round (spherical). Simpler shapes need fewer samples.",
        span=Choice(("full", "tied", "diagonal", "spherical")),
    )
    steps: int = param(
        100,
        "Most steps (EM iterations)",
        "The fit ends here if it has not converged.",
        ge=1,
        span=Range(5, 200, log=True),
        advanced=True,
    )
    tolerance: float = param(
        1e-3,
        "Tolerance",
        "The fit has converged once a step gains less than this in mean log likelihood.",
        gt=0,
        span=Range(1e-4, 0.1, log=True),
        advanced=True,
    )

    def summary(self) -> str:
        return f"{count(self.clusters, 'cluster')}, {self.covariance}"


GAUSSIAN_MIXTURE = Clusterer(
    id="gaussian_mixture",
    title="Gaussian mixture",
    help="Fits overlapping bell-shaped groups, which may differ in size and be stretched. "
    "It works best after PCA.",
    code="genomix_clusterers.gaussian_mixture.model:GaussianMixture",
    params=GaussianMixtureParams,
    version=2,
    icon="chart-bell-curve-cumulative",
    synonyms=("GMM", "EM", "expectation maximisation", "model-based", "mclust"),
    needs=("context",),
    citations=(
        Citation(
            "Maximum likelihood from incomplete data via the EM algorithm",
            "Dempster, A. P. and Laird, N. M. and Rubin, D. B.",
            "Journal of the Royal Statistical Society, Series B",
            1977,
        ),
    ),
    method="Samples were clustered by a Gaussian mixture ({clusters} components, {covariance} "
    "covariance), fitted by expectation-maximisation from a K-means start.",
)
