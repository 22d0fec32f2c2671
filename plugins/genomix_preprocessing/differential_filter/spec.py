from genomix_desktop.api import Citation, Params, Range, Transformer, param


class DifferentialFilterParams(Params):
    fdr: float = param(
        0.05,
        "False discovery rate (FDR)",
        "The share of the kept features that may be there by chance.",
        gt=0,
        le=1,
        span=Range(0.001, 0.2, log=True),
    )
    per_chromosome: bool = param(
        True,
        "Per chromosome",
        "Controls the rate within each chromosome, as GenomeForest does. Without chromosomes, "
        "all features are one set.",
    )
    at_least: int = param(
        20,
        "Keep at least",
        "If fewer pass, the most significant make up the number, so that later steps can run.",
        ge=1,
        advanced=True,
    )

    def summary(self) -> str:
        return f"FDR < {self.fdr:g}"


DIFFERENTIAL_FILTER = Transformer(
    id="differential_filter",
    title="Differential filter",
    help="Keeps the genes or regions whose counts differ between the classes. The test is redone "
    "inside every fold. It gives counts, so put Normalise counts after it.",
    code="genomix_preprocessing.differential_filter.model:DifferentialFilter",
    describe="genomix_preprocessing.differential_filter.model:describe",
    params=DifferentialFilterParams,
    icon="filter-check-outline",
    synonyms=("supervised feature selection", "GLM", "edgeR", "DEG", "DMR", "negative binomial"),
    citations=(
        Citation("GenomeForest: An Ensemble Machine Learning Classifier for Endometriosis"),
    ),
    departures="Library sizes and dispersions come from the whole genome, where they are better "
    "known; only the false discovery rate is worked out per chromosome.",
    method="Features were kept if a negative binomial likelihood-ratio test on the training "
    "samples gave a false discovery rate below {fdr} (at least {at_least} were kept).",
    accepts=("counts",),
    uses_labels=True,
    needs=("features", "ids", "context", "memo"),
    kind=None,
    quick=False,
    compiles_on="counts",
    effect="selects",
)
