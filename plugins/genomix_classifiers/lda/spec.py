from genomix_desktop.api import Citation, Params, Range, Transformer, count, param


class LdaParams(Params):
    components: int | None = param(
        None,
        "Axes (components)",
        "At most one fewer than there are classes. Left automatic, all are kept.",
        ge=1,
        span=Range(1, 10),
    )
    shrinkage: float | None = param(
        None,
        "Shrinkage",
        "From 0, which trusts how features vary together, to 1, which ignores it. "
        "Left automatic, it grows as features outnumber samples.",
        ge=0,
        le=1,
        span=Range(0.01, 1),
    )

    def summary(self) -> str:
        return count(self.components, "axis", "axes") if self.components else "all axes"


LDA = Transformer(
    id="lda",
    title="LDA",
    help="Condenses the features into the few axes along which the classes differ most. "
    "It looks at the labels, so Evaluate redoes it inside every fold.",
    code="genomix_classifiers.lda.model:Lda",
    describe="genomix_classifiers.lda.model:describe",
    params=LdaParams,
    uses_labels=True,
    icon="axis-x-arrow",
    synonyms=("linear discriminant analysis", "Fisher", "supervised dimensionality reduction"),
    citations=(
        Citation(
            "A well-conditioned estimator for large-dimensional covariance matrices",
            "Ledoit, O. and Wolf, M.",
            "Journal of Multivariate Analysis",
            2004,
        ),
    ),
    method="Standardised features were reduced by linear discriminant analysis with a shrunken "
    "covariance, fitted on training samples only.",
    effect="mixes",
)
