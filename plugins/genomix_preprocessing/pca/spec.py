from typing import Literal

from genomix_desktop.api import Params, Range, Transformer, param


class PcaParams(Params):
    keep: Literal["number", "share_of_variance"] = param(
        "number", "Keep", "A fixed number of components, or as many as explain a share."
    )
    components: int = param(
        14,
        "Components",
        "Fewer are kept if the data has no more.",
        ge=1,
        span=Range(2, 50),
        when={"keep": ("number",)},
    )
    variance: float = param(
        0.9,
        "Share of variance",
        "0.9 keeps the components that together explain 90 %.",
        gt=0,
        le=1,
        span=Range(0.5, 0.95),
        when={"keep": ("share_of_variance",)},
    )

    def summary(self) -> str:
        by_number = self.keep == "number"
        return f"{self.components} components" if by_number else f"{self.variance:.0%} of variance"


PCA = Transformer(
    id="pca",
    title="PCA",
    help="Condenses many features into a few components that keep most of the variation.",
    code="genomix_preprocessing.pca.model:Pca",
    describe="genomix_preprocessing.pca.model:describe",
    params=PcaParams,
    icon="axis-arrow",
    synonyms=("principal component analysis", "dimensionality reduction", "SVD"),
    method="The data was reduced by principal component analysis.",
    needs=("memo",),
    effect="mixes",
)
