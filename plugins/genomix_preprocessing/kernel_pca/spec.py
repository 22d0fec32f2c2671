from typing import Literal, get_args

from genomix_desktop.api import Choice, Citation, Params, Range, Transformer, count, param

KernelName = Literal["linear", "rbf", "poly", "sigmoid", "cosine"]


class KernelPcaParams(Params):
    kernel: KernelName = param(
        "rbf",
        "Kernel",
        "How similarity is measured. Linear is plain PCA; rbf, poly and sigmoid follow curved "
        "patterns; cosine ignores each sample's overall level.",
        span=Choice(get_args(KernelName)),
    )
    components: int = param(
        5, "Components", "Fewer are kept if the data has no more.", ge=1, span=Range(2, 10)
    )
    gamma: float = param(
        1.0,
        "Level of detail (gamma)",
        "The kernel's gamma is this over the number of features. Higher follows finer detail.",
        gt=0,
        span=Range(0.1, 10, log=True),
        when={"kernel": ("rbf", "poly", "sigmoid")},
        advanced=True,
    )
    degree: int = param(
        3,
        "Polynomial degree",
        "Higher follows more complex curves.",
        ge=2,
        le=10,
        span=Range(2, 4),
        when={"kernel": ("poly",)},
        advanced=True,
    )
    only_reduce: bool = param(
        False,
        "Only reduce",
        "Refuse to make more components than there are features (two are always allowed), so "
        "that a search skips those settings.",
        advanced=True,
    )

    def summary(self) -> str:
        return f"{self.kernel}, {count(self.components, 'component')}"


KERNEL_PCA = Transformer(
    id="kernel_pca",
    title="Kernel PCA",
    help="Condenses many features into a few components, like PCA, but can follow curved "
    "patterns too. Scale the features first.",
    code="genomix_preprocessing.kernel_pca.model:KernelPca",
    describe="genomix_preprocessing.kernel_pca.model:describe",
    params=KernelPcaParams,
    icon="vector-curve",
    synonyms=("KPCA", "dimensionality reduction", "non-linear", "RBF"),
    citations=(
        Citation(
            "Nonlinear Component Analysis as a Kernel Eigenvalue Problem",
            "Schölkopf, B. and Smola, A. and Müller, K.-R.",
            "Neural Computation",
            1998,
        ),
    ),
    method="The data was reduced to {components} components by kernel PCA ({kernel} kernel).",
    needs=("sample_weight", "memo"),
    effect="mixes",
)
