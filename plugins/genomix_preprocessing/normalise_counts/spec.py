from typing import Literal

from genomix_desktop.api import Choice, Citation, Params, Stored, Transformer, param

METHOD_NAMES = {"tmm": "TMM log-CPM", "quantile": "quantile", "voom": "voom"}


class NormaliseParams(Params):
    method: Literal["tmm", "quantile", "voom", "quantile_or_voom"] = param(
        "tmm",
        "Method",
        "TMM corrects for sequencing depth and composition, and gives log2 counts per million. "
        "Quantile also gives every sample the same distribution. Voom is TMM with a smaller "
        "offset, which spreads out low counts. The last choice follows GenomeForest: quantile, "
        "but voom if all features are protein-coding genes.",
        span=Choice(("tmm", "quantile", "voom")),
    )
    quantiles_of: Literal["log_cpm", "counts"] = param(
        "log_cpm",
        "Quantiles of",
        "Both put a sample's features in the same order. Log-CPM keeps a few very abundant "
        "genes from dominating later steps.",
        advanced=True,
        when={"method": ("quantile", "quantile_or_voom")},
    )

    def summary(self) -> str:
        return METHOD_NAMES.get(self.method, "quantile or voom")


def _method(params: NormaliseParams, figures: Stored) -> str:
    scale = (
        "the counts" if params.quantiles_of == "counts" else "TMM-scaled log2 counts per million"
    )
    ways = {
        "tmm": "as log2 counts per million with TMM library sizes",
        "voom": "as voom's log2 counts per million with TMM library sizes",
        "quantile": f"by the quantiles of {scale}",
    }
    either = f"{ways['quantile']} (by voom if all genes were protein-coding)"
    way = ways.get(figures.get("method", params.method), either)
    return f"Counts were normalised {way}, with references from the training samples."


NORMALISE_COUNTS = Transformer(
    id="normalise_counts",
    title="Normalise counts",
    help="Makes samples that were sequenced to different depths comparable, on a log scale.",
    code="genomix_preprocessing.normalise_counts.model:NormaliseCounts",
    describe="genomix_preprocessing.normalise_counts.model:describe",
    params=NormaliseParams,
    icon="scale-balance",
    synonyms=("normalisation", "TMM", "logCPM", "edgeR", "limma", "library size"),
    citations=(
        Citation(
            "A scaling normalization method for differential expression analysis of RNA-seq data",
            "Robinson, M. D. and Oshlack, A.",
            "Genome Biology",
            2010,
        ),
        Citation(
            "voom: precision weights unlock linear model analysis tools for RNA-seq read counts",
            "Law, C. W. and Chen, Y. and Shi, W. and Smyth, G. K.",
            "Genome Biology",
            2014,
        ),
    ),
    departures="The reference sample and the target distribution come from the training samples "
    "alone, so that a new sample can be normalised by itself.",
    method=_method,
    accepts=("counts",),
    needs=("features", "ids", "context", "memo"),
    effect="keeps",
)
