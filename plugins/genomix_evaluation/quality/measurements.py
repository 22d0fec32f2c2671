"""What Check quality shows of a table of numbers."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from genomix_desktop import stats
from genomix_desktop.api import (
    Array,
    Dataset,
    Plot,
    Result,
    Table,
    Value,
    count,
    is_linear,
    listing,
    quoted,
)

from .colours import column_colours
from .correlation import correlation_plot
from .drivers import Drivers, sample_columns
from .duplicates import Duplicates
from .layout import Layout
from .marks import Marked

MOST_SAMPLES, MOST_FEATURES, MOST_CELLS = 2000, 4000, 3_000_000
FEWEST_FOR_PATTERN = 20
"""Fewer features are separate measurements, whose correlation or distribution says nothing."""
DEPTH, DETECTED, MISSING = "library size", "genes detected", "missing share"
CORRELATION = "correlation"


@dataclass(frozen=True, eq=False)
class Judged:
    marked: Marked
    flags: Array
    remarks: Array
    measures: dict[str, Array]
    """By the name of their column."""
    possible: bool
    """Whether there were enough samples to compare."""

    @classmethod
    def of(cls, data: Dataset) -> "Judged":
        """Only what failed at loading is flagged. What looks so only here is a remark."""
        reasons, quality = dict(data.failed), stats.sample_quality(data)
        flags = np.array([reasons.get(id, "") for id in data.ids])
        remarks, measures = np.full(len(data), ""), _coverage(data)
        if quality is not None:
            remarks = np.where(quality.unusual, "unusual: far from the other samples", "")
            remarks = np.where(quality.flags != "", "unusual: " + quality.flags, remarks)
            remarks = np.where(flags == "", remarks, "")
            if len(data.features) >= FEWEST_FOR_PATTERN:
                measures[CORRELATION] = quality.correlation
        marked = Marked(data.ids, flags != "", remarks != "")
        return cls(marked, flags, remarks, measures, stats.can_fail(data))


def number_report(
    data: Dataset, groups: Array, staying: Array, withheld: Collection[str]
) -> Result:
    """Components are explained among the samples `staying`, by all columns but the `withheld`."""
    judged, copies = Judged.of(data), Duplicates.of(data, groups)
    marked = judged.marked
    # Two empty libraries are equal, and that is no mix-up.
    repeated = (copies.exact | copies.near) & ~marked.failed
    pairs = zip(judged.remarks, np.where(repeated, copies.remarks, ""), strict=True)
    remarks = np.array(["; ".join(filter(None, pair)) for pair in pairs])
    columns = {"sample": data.ids, "flag": judged.flags, "remark": remarks, **judged.measures}
    figures: dict[str, Value] = {
        "failed": int(marked.failed.sum()),
        "unusual": int(marked.unusual.sum()),
        "duplicates": int(repeated.sum()),
    }
    sentences = [_headline(judged)]
    if repeated.any():
        sentences.append(f"{listing(copies.named(data.ids, repeated), 3)}.")
    if len(unusual := data.ids[marked.unusual]):
        sentences.append(f"Unusual, but kept: {listing(unusual, 3)}.")
    tables, notes = {"samples": Table.of(columns)}, []

    rows = _drawn(marked)
    plots, drivers = _comparisons(data, judged, rows, staying, withheld)
    if drivers:
        sentences.append(drivers.sentence(_among(staying)))
        tables["drivers"] = drivers.table()
        figures |= {"pc1_driver": drivers.top_name} if drivers.top_name else {}
    if len(rows) < len(data):
        notes.append(
            f"Every sample was judged. The PCA, the heat map and the distributions show "
            f"{len(rows):,} of them."
        )
    if left_out := [name for name in data.samples if name in withheld]:
        notes.append(
            "Not compared with the principal components, for having shaped these values or been "
            f"made from them: {quoted(left_out)}."
        )
    sound = judged.possible and not (marked.failed.any() or repeated.any())
    return Result(
        " ".join(sentences),
        "good" if sound else "neutral",
        figures=figures,
        plots=tuple(plots),
        tables=tables,
        notes=tuple(notes),
    )


def _coverage(data: Dataset) -> dict[str, Array]:
    """One sample at a time, so that a large matrix needs no second one."""
    measures = {}
    if data.kind == "counts":
        measures[DEPTH] = np.array([row.sum(dtype=float, where=row > 0) for row in data.values])
        measures[DETECTED] = np.array([np.count_nonzero(row > 0) for row in data.values])
    if data.has_missing:
        measures[MISSING] = np.array([1 - np.isfinite(row).mean() for row in data.values])
    return measures


def _headline(judged: Judged) -> str:
    ids, failed = judged.marked.ids, np.flatnonzero(judged.marked.failed)
    if len(failed):
        named = listing((f"{ids[row]} ({judged.flags[row]})" for row in failed), 3)
        return f"{len(failed):,} of {count(len(ids), 'sample')} failed: {named}."
    if not judged.possible:
        return "With so few samples or features, a failed sample cannot be told from the rest."
    return f"None of the {len(ids):,} samples failed."


def _among(staying: Array) -> str:
    """Words that tell these components from those of the first PCA, which shows every sample."""
    return "" if staying.all() else " of the samples kept"


def _drawn(marked: Marked) -> Array:
    """Of many samples, a regular choice of the sound ones and of the others."""
    odd = np.flatnonzero(marked.failed | marked.unusual)
    if len(marked.ids) <= MOST_SAMPLES:
        return np.arange(len(marked.ids))
    odd, sound = (
        odd[stats.spaced(len(odd), MOST_SAMPLES // 4)],
        np.delete(np.arange(len(marked.ids)), odd),
    )
    return np.union1d(odd, sound[stats.spaced(len(sound), MOST_SAMPLES - len(odd))])


def _comparisons(
    data: Dataset, judged: Judged, rows: Array, staying: Array, withheld: Collection[str]
) -> tuple[list[Plot], Drivers | None]:
    values = stats.profiles(data, min(MOST_FEATURES, MOST_CELLS // len(rows)), rows)
    table = data.with_values(data.values[:, :0], data.features.iloc[:0], data.kind).take(rows)
    marked, stays = judged.marked.take(rows), np.flatnonzero(staying[rows])
    columns = sample_columns(table, withheld)
    if DEPTH in judged.measures:
        columns[f"{DEPTH} (log₁₀)"] = np.log10(np.maximum(judged.measures[DEPTH][rows], 1))
    if MISSING in judged.measures:
        columns[MISSING] = judged.measures[MISSING][rows]

    everyone = Layout.of(values)
    # A failed sample takes a component for itself, and would hide what drives the others.
    rest = everyone if len(stays) == len(rows) else Layout.of(values[stays])
    drivers = Drivers.of(rest, {n: each[stays] for n, each in columns.items()}) if rest else None
    colours = column_colours(table, columns, drivers.top_name if drivers else None)
    plots = []
    if everyone:
        chart = everyone.chart(table)
        x, y = chart.places.T
        title = "PCA of all samples" if len(rows) == len(data) else f"PCA of {len(rows):,} samples"
        plots.append(marked.scatter(title, x, y, chart.x, chart.y, "Overview"))
    if len(rows) > 1 and len(data.features) >= FEWEST_FOR_PATTERN:
        plots.append(correlation_plot(values, marked, colours, "Overview"))
    plots += _coverage_plots(judged)
    if len(data.features) >= FEWEST_FOR_PATTERN and np.isfinite(values).any():
        plots.append(_distributions(data, values, marked))
    if CORRELATION in judged.measures:
        title, correlation = "Correlation with the median sample", judged.measures[CORRELATION]
        plots.append(
            judged.marked.measure(title, correlation, "Pearson's r", "Distributions", amount=False)
        )
    if drivers:
        plots += drivers.plots(
            table.take(stays),
            {n: replace(g, codes=g.codes[stays]) for n, g in colours.items()},
            _among(staying),
        )
    return plots, drivers


def _coverage_plots(judged: Judged) -> Iterator[Plot]:
    marked, measures = judged.marked, judged.measures
    if DEPTH in measures:
        depth = measures[DEPTH]
        unit, name = (1e6, "reads (millions)") if np.median(depth) >= 1e6 else (1, "reads")
        yield marked.measure("Library sizes", depth / unit, name, "Libraries")
        yield marked.measure("Genes detected", measures[DETECTED], "genes with a read", "Libraries")
    if MISSING in measures:
        share = 100 * measures[MISSING]
        yield marked.measure("Missing values", share, "values missing (%)", "Missing values")


def _distributions(data: Dataset, values: Array, marked: Marked) -> Plot:
    page = "Distributions"
    if data.kind == "genotypes":
        # Three values make no distribution. Contamination shows as too many heterozygous calls.
        share = (np.rint(values) == 1).sum(axis=1) / np.maximum(np.isfinite(values).sum(axis=1), 1)
        return marked.measure("Heterozygosity", 100 * share, "heterozygous calls (%)", page)
    if data.kind == "counts":
        # Genes that most samples lack would be one spike, and flatten the rest.
        read = (values > np.nanmin(values)).mean(axis=0) >= 0.5
        return marked.distributions(
            values[:, read] if read.any() else values, "log₂ normalised count", page
        )
    linear = data.kind == "continuous" and is_linear(data.values)
    name = "proportion" if data.kind == "proportions" else "log₂ value" if linear else "value"
    return marked.distributions(values, name, page)
