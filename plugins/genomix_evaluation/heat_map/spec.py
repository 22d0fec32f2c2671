from genomix_desktop.api import DATA, Node, Params, param


class HeatMapParams(Params):
    features: int = param(
        2000, "Features to show", "Those that vary most; all of them, if there are no more.", ge=1
    )
    tracks: tuple[str, ...] = param(
        (),
        "Tracks (annotations)",
        "Sample columns to show as coloured bands, beside the label.",
        editor="sample_column",
    )

    def summary(self) -> str:
        return f"up to {self.features:,} features"


HEAT_MAP = Node(
    id="heat_map",
    version=2,
    title="Heat map",
    help="Shows samples and features as a grid of colours, each ordered by its dendrogram. "
    "Zoom in, find a gene, or click a branch to select its samples.",
    code="genomix_evaluation.heat_map.node:run",
    params=HeatMapParams,
    icon="view-grid",
    synonyms=("heatmap", "dendrogram", "expression", "clustergram", "clustermap", "z-scores"),
    method="A heat map of z-scores showed up to {features} of the most variable features, "
    "ordered by Ward's linkage.",
    inputs=(DATA,),
    quick=True,
)
