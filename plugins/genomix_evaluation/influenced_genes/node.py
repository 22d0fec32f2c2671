"""Most influenced genes: those whose variation the clusters account for best.

After "Differential Evolution Model for Identification of Most Influenced Gene in Brest Cancer
Data", which names the aim and gives no formula.
"""

from dataclasses import replace

import numpy as np

from genomix_desktop.api import Array, Axis, Context, Plot, Points, Result, Step, listing

from ..explain.clustered import Clustered
from ..explain.markers import best_marker_plot, marker_heat_map, marker_table, ranking_plot
from ..markers import marker_stability, rank_markers
from .gene_clusters import central_genes
from .spec import InfluencedParams

STABLE = 0.8


def run(params: InfluencedParams, step: Step, context: Context) -> Result:
    found = Clustered.wired_to(step, context)
    path = found.chain.walk(lambda earlier: earlier.wired[:1])
    automatic = "genes" if sum(each.spec.id == "transpose" for each in path) % 2 else "samples"
    of_genes = (automatic if params.clustered == "automatic" else params.clustered) == "genes"
    rank = central_genes if of_genes else _between_clusters
    result, stability = rank(found, params, context.rng("bootstraps"))

    stable = int((stability >= STABLE).sum())
    finding = f"{result.finding} The table is too short for a top {params.top} to be in doubt."
    ranking = result.plots[0]
    if len(result.tables["genes"]) > params.top:
        finding = (
            f"{result.finding} At least {STABLE:.0%} of bootstraps keep {stable} of the top "
            f"{params.top} there."
        )
        ranking = _with_stability(ranking, stability)
    return replace(
        result,
        finding=f"{finding} These values made the clusters, so this describes them and is no test.",
        figures={**result.figures, "stable_genes": stable},
        plots=(ranking, *result.plots[1:]),
        decided={"clustered": automatic},
    )


def _between_clusters(
    found: Clustered, params: InfluencedParams, rng: np.random.Generator
) -> tuple[Result, Array]:
    """The result, and the stability of each of its top genes."""
    values, clusters, groups = found.data.values, found.clusters, found.training.row_groups
    markers = rank_markers(values, clusters)
    stability = marker_stability(values, clusters, groups, params.top, rng, params.bootstraps)
    top = markers.order[: params.top]
    name, share = str(found.names[top[0]]), float(markers.shares[top[0]])
    result = Result(
        f"The clusters differ most in {listing(found.names[top[:3]])}: {share:.0%} of the variance "
        f"of {name} lies between them.",
        summary=name,
        figures={"top_gene": name, "top_share": share},
        plots=(
            ranking_plot(found, markers, params.top, "Most influenced"),
            marker_heat_map(found, markers, top, "The same, sample by sample", "Overview"),
            best_marker_plot(found, markers, "Top gene"),
        ),
        tables={"genes": marker_table(found, markers, {"stability": stability})},
    )
    return result, stability[top]


def _with_stability(ranking: Plot, stability: Array) -> Plot:
    dots = Points(stability, np.arange(len(stability)), name="stability", ink="strong", size=5)
    x = Axis("share of variance (bars) and of bootstraps (dots)", limits=(0, 1.03))
    return replace(ranking, layers=(*ranking.layers, dots), x=x)
