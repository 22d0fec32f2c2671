from typing import Literal

from genomix_desktop.api import Citation, Clusterer, Range, param

from ..cluster_count import ClusterCountParams


class SpectralParams(ClusterCountParams):
    reach: Literal["local", "fixed"] = param(
        "local",
        "Links between samples (affinity)",
        "How the affinity falls with distance. Local adapts to the density around a sample, and "
        "suits data on any scale; fixed uses one gamma for all.",
        advanced=True,
    )
    neighbours: int = param(
        7,
        "Neighbours",
        "A sample's affinities fade beyond this many neighbours.",
        ge=1,
        span=Range(3, 30),
        when={"reach": ("local",)},
        advanced=True,
    )
    gamma: float = param(
        1.0,
        "Gamma",
        "Affinities fall as exp(−gamma × distance²).",
        gt=0,
        span=Range(0.001, 10, log=True),
        when={"reach": ("fixed",)},
        advanced=True,
    )


SPECTRAL = Clusterer(
    id="spectral",
    version=2,
    title="Spectral clustering",
    help="Links each sample to those like it, and cuts that graph where it is thinnest. "
    "It finds groups of any shape.",
    code="genomix_clusterers.spectral.model:Spectral",
    params=SpectralParams,
    icon="graph-outline",
    synonyms=("graph", "normalised cut", "normalized cut", "Laplacian", "affinity", "subtypes"),
    citations=(
        Citation(
            "Normalized cuts and image segmentation",
            "Shi, J. and Malik, J.",
            "IEEE Transactions on Pattern Analysis and Machine Intelligence",
            2000,
        ),
        Citation(
            "Self-Tuning Spectral Clustering",
            "Zelnik-Manor, L. and Perona, P.",
            "Advances in Neural Information Processing Systems",
            2004,
        ),
    ),
    departures="By default affinities are scaled to each sample's neighbourhood: with many "
    "features, scikit-learn's fixed gamma of 1 leaves samples almost unlinked. New samples join "
    "the commonest cluster among their five nearest neighbours.",
    method="Samples were grouped by spectral clustering (k = {clusters}, {reach} scaling).",
    needs=("sample_weight", "memo"),
)
