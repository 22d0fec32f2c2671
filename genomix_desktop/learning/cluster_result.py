"""The standard result of a clusterer: its clusters, and honest agreement with the labels."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..api import (
    UNLABELLED,
    Array,
    Axis,
    Bars,
    Dataset,
    Groups,
    Plot,
    Result,
    Step,
    Table,
    Tone,
    Value,
    count,
    listing,
)
from ..plots.charts import SampleMap, class_map, count_grid
from ..stats.agreement import against_labels, match_clusters, shuffle_labels
from .cluster_scores import Geometry, count_tiny
from .folds import Fold, make_folds
from .replay import Fitted, Training
from .search import geometry_of

HELD_OUT_FOLDS = 5
SHUFFLES = 200
"""Agreement is called real only if fewer than one in a hundred of these shuffles reach it."""


def cluster_result(chain: Step, fitted: Fitted) -> Result:
    result = partition_result(chain, fitted.training, fitted.clusters, chain.may_search)
    return with_classes(result, chain, fitted)


def with_classes(result: Result, chain: Step, fitted: Fitted) -> Result:
    """Add agreement with the labels: held out if the chain saw them, or else why there is none."""
    training, table = fitted.training, fitted.training.samples
    if not has_classes(table):
        return result
    if note := why_no_agreement(chain, training):
        return replace(result, notes=(*result.notes, note))
    clusters = held_out_classes(chain, training) if chain.supervised else fitted.clusters
    groups = training.groups[training.rows] if chain.supervised or table.group else None
    return with_agreement(result, table, clusters, chain.supervised, groups)


def has_classes(table: Dataset) -> bool:
    return table.label is not None and len(table.classes) > 1


def why_no_agreement(chain: Step, training: Training) -> str:
    """Empty if agreement with the labels can be measured fairly."""
    table = training.samples
    if table.label in table.made_columns:
        return (
            f"Agreement with {table.label} is not shown: that column was made from this same data, "
            "so it would agree even on noise."
        )
    if table.seen:
        return (
            f"Agreement with {table.label} is not shown: {listing(sorted(table.seen))} shaped this "
            "data before a step that cannot be refitted on part of the samples."
        )
    if chain.supervised and training.context.partial:
        return f"Agreement with {table.label} needs the whole search, on held-out samples."
    return ""


def partition_result(
    chain: Step, training: Training, clusters: Array, searched: bool = True
) -> Result:
    """Scores, pictures and the table `samples` for any partition of the training rows."""
    table = training.samples
    found, noise = len(np.unique(clusters[clusters >= 0])), float((clusters < 0).mean())
    geometry = geometry_of(chain, training, searched)
    figures: dict[str, Value] = {"clusters": found, "noise_share": noise}
    # The nearest matrix shows what the clusterer saw; members of an ensemble may each see another.
    shown = next(step for step in reversed(list(chain.feeders[0].walk())) if not step.is_model)
    chart = SampleMap.of(training.data(shown))
    plots = [chart.plot("Samples, coloured by cluster", Groups.clusters(clusters))]
    if table.label and not chain.supervised and not table.seen:
        plots.append(replace(class_map("Samples", chart, table, False), page="Classes"))

    finding = f"{chain.spec.title} found {count(found, 'cluster')}"
    if found > 1:
        for name in ("silhouette", "calinski_harabasz", "davies_bouldin", "dunn"):
            figures[name] = geometry.score(name, clusters)
        plots.append(_silhouette_plot(geometry, clusters, table))
        if not chain.supervised and not table.seen:
            width = geometry.silhouette(clusters)
            reading = "well apart" if width > 0.5 else "touching" if width > 0.25 else "overlapping"
            finding += f", {reading} (silhouette {width:.2f})"
    summary = count(found, "cluster") + (f", {noise:.0%} noise" if noise else "")
    finding += f", and calls {noise:.0%} of the samples noise." if noise else "."
    if found > 1 and (table.label is None or table.label in table.made_columns):
        finding += " Any data can be split, so this alone does not show that the groups are real."
    # Cluster 0 is noise, so that the others read from 1.
    samples = {"sample": table.ids, "cluster": clusters + 1}
    if "symbol" in table.samples:
        samples["symbol"] = np.asarray(table.samples["symbol"])
    tiny = count_tiny(clusters, 0)
    note = f"{count(tiny, 'cluster')} of one or two samples: more likely outliers than groups."
    codes, sizes = np.unique(clusters + 1, return_counts=True)
    return Result(
        finding,
        "neutral" if found > 1 else "doubt",
        summary,
        figures,
        tuple(plots),
        {"samples": Table.of(samples), "clusters": Table.of({"cluster": codes, "samples": sizes})},
        (note,) if tiny else (),
    )


def _silhouette_plot(geometry: Geometry, clusters: Array, table: Dataset) -> Plot:
    widths, codes = geometry.silhouettes(clusters), clusters[geometry.drawn]
    order = np.lexsort((-widths, codes))
    order = order[codes[order] >= 0]
    groups = replace(Groups.clusters(clusters), codes=codes[order])
    ids = table.ids[geometry.drawn][order]
    bars = Bars(np.arange(len(order)), widths[order], groups, width=1.0, samples=ids)
    axes = Axis("samples, by cluster", whole=True), Axis("silhouette")
    return Plot("How well each sample sits in its cluster", (bars,), *axes, "Silhouette")


def _held_out(chain: Step, training: Training, fold: Fold) -> Array:
    fitted = training.subset(fold.train).fit(chain)
    mapping = match_clusters(fitted.clusters, training.cohort.table.y[fold.train])
    clusters = fitted.predict(fold.test)
    return np.asarray(mapping[np.where(clusters < len(mapping), clusters, -1)])


def held_out_classes(chain: Step, training: Training) -> Array:
    """For each row, the class that its cluster stood for in a fit that never saw the row."""
    context, folds = training.context, make_folds(training, HELD_OUT_FOLDS)
    placed = np.full(len(training.cohort.table), -1)
    outcomes = context.map(partial(_held_out, chain, training), folds)
    for done, (fold, classes) in enumerate(zip(folds, outcomes, strict=True), 1):
        placed[fold.test] = classes
        context.progress(done, len(folds), f"held-out fold {done} of {len(folds)}")
    return np.asarray(placed[training.rows])


def with_agreement(
    result: Result,
    table: Dataset,
    clusters: Array,
    held_out: bool,
    groups: Array | None = None,
    reruns: Sequence[float] = (),
) -> Result:
    """Add how the clusters follow the labels. Held out, `clusters` holds class codes.

    groups: related samples share a number here, and are not shuffled apart.
    reruns: the NMI of the same procedure on shuffled labels, if it was run on any.
    """
    known = table.y != UNLABELLED
    found, y = clusters[known], table.y[known]
    groups = np.arange(len(y)) if groups is None else groups[known]

    def score(name: str, labels: Array) -> float:
        return float(against_labels(name, found[None], labels)[0])

    rng = np.random.default_rng(0)
    shuffled = [score("nmi", shuffle_labels(y, groups, rng)) for _ in range(SHUFFLES)]
    value, rand, chance = score("nmi", y), score("ari", y), float(np.mean(reruns or shuffled))
    real = value > max([np.quantile(shuffled, 0.99), *reruns]) and rand > 0.05
    if held_out:
        # NMI cannot tell right from reliably wrong, which small folds of noise tend to be.
        recalls = [(found[y == code] == code).mean() for code in np.unique(y)]
        real = real and sum(recalls) > 1
    tone: Tone = "doubt" if not real else "good" if value - chance > 0.4 else "neutral"
    verb = {"good": "follow", "neutral": "partly follow", "doubt": "do not follow"}[tone]
    # With few samples, even a perfect match is within the reach of chance.
    verb = "may only by chance follow" if tone == "doubt" and rand > 0.5 and not held_out else verb
    where = " on samples that were held out" if held_out else ""
    misses = " (noise counts against it)" if (found < 0).mean() >= 0.01 else ""
    sentence = (
        f"The clusters {verb} {table.label}{where}: NMI {value:.2f}{misses}, "
        f"against {chance:.2f} with shuffled labels."
    )

    names = table.classes if held_out else tuple(str(i + 1) for i in range(clusters.max() + 1))
    ticks = (*names, "noise") if (found < 0).any() else names
    grid = count_grid(
        f"{'Held-out samples' if held_out else 'Clusters'} against {table.label}",
        y,
        np.where(found < 0, len(names), found),
        table.ids[known],
        Axis("placed in a cluster of" if held_out else "cluster", ticks),
        Axis(str(table.label), table.classes),
        "Classes",
    )
    samples = dict(result.tables["samples"].columns)
    if not held_out:
        samples["label"] = np.array([*table.classes, ""])[table.y]
    figures = {
        "nmi": value,
        "nmi_shuffled": chance,
        "ari": rand,
        "cramers_v": score("cramers_v", y),
    }
    return replace(
        result,
        finding=f"{result.finding} {sentence}",
        tone=tone,
        figures={**result.figures, **figures, "agreement_held_out": held_out},
        plots=(*result.plots, grid),
        tables={**result.tables, "samples": Table(samples)},
    )
