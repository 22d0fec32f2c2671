from genomix_desktop.api import Citation, Params, Range, Transformer, param


class TsneParams(Params):
    perplexity: float = param(
        30.0,
        "Perplexity",
        "About how many neighbours each sample keeps close. At most a third of the samples count.",
        ge=2,
        span=Range(5, 50, log=True),
    )
    steps: int = param(
        750,
        "Steps (iterations)",
        "More steps let a large map settle further.",
        ge=300,
        advanced=True,
    )

    def summary(self) -> str:
        return f"perplexity {self.perplexity:g}"


TSNE = Transformer(
    id="tsne",
    title="t-SNE",
    help="Lays the samples out on a flat map on which neighbours stay close. Good to look at; "
    "clusters found on it are often unstable.",
    code="genomix_preprocessing.tsne.model:Tsne",
    describe="genomix_preprocessing.tsne.model:describe",
    params=TsneParams,
    icon="scatter-plot-outline",
    synonyms=("dimensionality reduction", "embedding", "visualisation", "UMAP"),
    citations=(
        Citation(
            "Visualizing Data using t-SNE",
            "van der Maaten, L. and Hinton, G.",
            "Journal of Machine Learning Research",
            2008,
        ),
    ),
    departures="A new sample is placed at the median position of its five nearest neighbours.",
    method="Samples were embedded in two dimensions by t-SNE (perplexity {perplexity}).",
    needs=("sample_weight", "memo", "context"),
    quick=False,
    compiles_on="continuous",
    effect="mixes",
)
