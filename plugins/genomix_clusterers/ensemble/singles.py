"""Each method by itself, before and after tuning: the paper's Table 4."""

from collections.abc import Sequence

import numpy as np

from genomix_desktop.api import Array, Table, UserError
from genomix_desktop.learning import CLUSTER_SCORE_TITLES, Geometry

from .methods import BaseClustering
from .model import Ensemble

SHOWN = ("silhouette", "calinski_harabasz", "davies_bouldin")

Single = tuple[BaseClustering | None, str]
"""A model, or else why there is none."""


def singles(ensemble: Ensemble) -> list[Single]:
    """For each method in turn: its model at the node's own settings, then its best."""
    found, smallest = list[Single](), ensemble.params.smallest_cluster
    for method in ensemble.methods:
        try:
            found.append((BaseClustering.fit(method.member, {}, ensemble.training, smallest), ""))
        except UserError as error:
            found.append((None, str(error)))
        best = ensemble.best_alone([method])
        found.append((best, "" if best else method.problem))
    return found


def shape_scores(geometry: Geometry, partitions: Sequence[Array | None]) -> dict[str, Array]:
    """The paper's label-free scores, each a column. Fewer than two clusters have none."""
    split = [p if p is not None and p.max() > 0 else None for p in partitions]
    return {
        CLUSTER_SCORE_TITLES[name]: np.array(
            [np.nan if p is None else getattr(geometry, name)(p) for p in split]
        )
        for name in SHOWN
    }


def tuning_table(
    ensemble: Ensemble, found: Sequence[Single], geometry: Geometry, nmi: dict[str, Array]
) -> Table:
    """`nmi` is one more score for each single, under a title that says how it was measured."""
    models = [model for model, _ in found]
    scores = shape_scores(geometry, [model.clusters if model else None for model in models]) | nmi
    scores["share of noise"] = np.array([(m.clusters < 0).mean() if m else np.nan for m in models])
    rows = np.column_stack(list(scores.values()))
    default, tuned = rows[::2].ravel(), rows[1::2].ravel()
    problems = [
        problem or ("fewer than two clusters" if model and model.size < 2 else "")
        for model, problem in found
    ]
    notes = [
        f"optimized: {after}" if after else f"default: {before}" if before else ""
        for before, after in zip(problems[::2], problems[1::2], strict=True)
    ]
    return Table.of(
        {
            "method": np.repeat([method.member.title for method in ensemble.methods], len(scores)),
            "score": list(scores) * len(ensemble.methods),
            "default": default,
            "optimized": tuned,
            "change": tuned - default,
            **({"note": np.repeat(notes, len(scores))} if any(notes) else {}),
        }
    )
