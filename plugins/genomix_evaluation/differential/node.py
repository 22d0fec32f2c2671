"""Differential analysis: which features differ between the classes."""

import math
from dataclasses import replace

import numpy as np

from genomix_desktop.api import (
    SEQUENCES,
    Array,
    Axis,
    Bars,
    Context,
    Dataset,
    Groups,
    Kind,
    Lines,
    Plot,
    Points,
    Result,
    Step,
    Table,
    Tone,
    UserError,
    Value,
    count,
    is_linear,
    listing,
)
from genomix_desktop.learning import Training, seen_columns
from genomix_desktop.plots import (
    MOST_DRAWN,
    Effects,
    effects,
    feature_heat_map,
    feature_names,
    volcano_plot,
)
from genomix_desktop.stats import (
    Comparison,
    DifferentialTest,
    class_means,
    differential_test,
    false_discovery_rates,
    log_cpm,
)

from ..parts import joined
from .spec import DifferentialParams

TEST_NAMES: dict[DifferentialTest, str] = {
    "negative_binomial": "negative binomial likelihood-ratio test",
    "voom": "moderated test with voom weights",
    "moderated": "moderated test",
    "moderated_arcsine": "moderated test on the arcsine scale",
}
IN_HEAT_MAP = 24
UNEVEN_DEPTH = 1.1
ANNOTATIONS = ("symbol", "chromosome", "start", "end", "biotype")
COUNT_FILTER = "filter_counts"
"""This node may know how large the classes are, which biases no test."""


def run(params: DifferentialParams, step: Step, context: Context) -> Result:
    everyone = Training.on([step.source], context)
    data = everyone.data(step.source)
    _refuse_unfair(step, data)
    rows = _compared_rows(data, params.only)
    data = data.take(rows)
    reference = data.classes.index(params.only[0]) if params.only else None
    logged = data.kind == "continuous" and (
        is_linear(data.values) if params.logarithm == "automatic" else params.logarithm == "yes"
    )
    if logged:
        data = data.with_values(_log2(data.values), data.features, data.kind)
    pooled = _pool_groups(data, everyone.row_groups[rows])
    special: dict[Kind, DifferentialTest] = {
        "counts": params.count_test,
        "proportions": "moderated_arcsine",
    }
    test = special.get(data.kind, "moderated")
    notes, filtered = [], any(s.spec.id == COUNT_FILTER for s in step.source.walk())
    if test == "voom" and not filtered and (rare := _too_rare(pooled)).any():
        data, pooled = (
            each.with_values(each.values[:, ~rare], each.features[~rare], each.kind)
            for each in (data, pooled)
        )
        notes.append(
            f"{count(int(rare.sum()), 'feature')} had too few reads to test: the classes differ in "
            "depth, which alone would set those apart."
        )
    context.progress(0, 1, f"testing {count(len(data.features), 'feature')}")
    found = differential_test(pooled.values, pooled.y, test, context, pooled.ids)
    effect = effects(found, data, data.y, reference, logged)
    heat_map, clearest = _heat_map(pooled, found)
    figures = {"features": len(found.order), "samples": len(pooled)}
    shown = Result(figures=figures, plots=(heat_map,))
    if data.label in data.made_columns:
        finding = (
            f"“{data.label}” was made by clustering these values, so even noise would test as "
            f"significant and no p-values are given. {clearest} describe the clusters best."
        )
        tables = {"features": _table(pooled, found, effect, {})}
        return replace(shown, finding=finding, summary="ranked only", tables=tables)
    if params.only and params.only[0] == data.positive:
        notes.append(
            f"“{data.positive}” is the positive class, but the reference here, since it comes "
            "first under Compare only."
        )
    if len(pooled) < len(data):
        notes.append(
            f"Related samples of one class are no independent evidence, so the {len(data):,} "
            f"samples were pooled into {len(pooled):,}."
        )
    parts = [_tests(pooled, found, effect, test, params.fdr), shown]
    if logged:
        parts.append(Result("The values were tested as their log2.", figures={"logged": True}))
    return joined(*parts, Result(plots=_diagnostics(found, pooled), notes=tuple(notes)))


def _too_rare(data: Dataset) -> Array:
    """Features that would get under one read in a sample of the shallowest class.

    Voom's log CPM of no reads follows the depth, so where depths differ it would call them.
    """
    depths = data.values.sum(axis=1, dtype=float)
    means = [depths[data.y == code].mean() for code in np.unique(data.y)]
    rare = data.values.sum(axis=0, dtype=float) * min(means) < depths.sum()
    return np.asarray(rare & (max(means) > UNEVEN_DEPTH * min(means)) & ~rare.all())


def _log2(amounts: Array) -> Array:
    """Where zero only means undetected, far below all else, it counts as half the lowest value."""
    if (amounts < 0).any():
        raise UserError("Negative values have no logarithm. Set Take logarithms to no.")
    lowest = amounts.min(where=amounts > 0, initial=np.inf)
    return np.asarray(np.log2(np.maximum(amounts, lowest / 2 if 2 < lowest < np.inf else 0) + 1))


def _refuse_unfair(step: Step, data: Dataset) -> None:
    if data.kind in SEQUENCES:
        raise UserError(f"{step.title} needs numbers. Put an encoder before it.")
    data.need_labels(step.title)
    if data.kind == "counts" and data.has_missing:
        raise UserError(f"{step.title} cannot use counts with gaps. Put Impute before it.")
    chose = [s.title for s in step.source.walk() if s.sees_samples and s.spec.id != COUNT_FILTER]
    if chose or data.seen:
        raise UserError(
            f"{listing(chose) or 'An earlier step'} already used "
            f"{listing(sorted(seen_columns(step.source)), 4)} on all these samples, which can make "
            "even noise test as significant. "
            f"Wire {step.title} in before that."
        )


def _compared_rows(data: Dataset, only: tuple[str, ...]) -> Array:
    if unknown := [name for name in only if name not in data.classes]:
        raise UserError(f"There is no class {listing(unknown)}, only {listing(data.classes, 12)}.")
    if len(set(only)) == 1:
        raise UserError(f"Name a second class to compare with {only[0]}, or leave the list empty.")
    return np.flatnonzero(np.isin(data.y, [data.classes.index(n) for n in only or data.classes]))


def _pool_groups(data: Dataset, groups: Array) -> Dataset:
    """One row for each group in each class: the sum of counts, or else the mean."""
    cells = groups * len(data.classes) + data.y
    _, first, which = np.unique(cells, return_index=True, return_inverse=True)
    if len(first) == len(data):
        return data
    means = class_means(data.values, which)
    values = means * np.bincount(which)[:, None] if data.kind == "counts" else means
    return data.take(first).with_values(values, data.features, data.kind)


def _table(data: Dataset, found: Comparison, effect: Effects, tests: dict[str, Array]) -> Table:
    """Every feature, the most significant first."""
    columns = {"feature": np.asarray(data.features.index)}
    columns |= {
        name: data.features[name].to_numpy() for name in ANNOTATIONS if name in data.features
    }
    columns[effect.column] = effect.size
    columns["higher_in"] = np.array(effect.higher.names)[effect.higher.codes]
    if len(effect.each) > 1:
        contrasts = {f"{name} against {effect.reference}": d for name, d in effect.each.items()}
        columns |= {"comparison": np.array(list(contrasts))[effect.which], **contrasts}
    titles = (f"mean in {data.classes[code]}" for code in np.unique(data.y))
    columns |= tests | dict(zip(titles, found.means, strict=True))
    return Table.of({name: column[found.order] for name, column in columns.items()})


def _heat_map(data: Dataset, found: Comparison) -> tuple[Plot, str]:
    """Of the features that differ most, with the names of the first three."""
    order = found.order
    best = order[np.isfinite(found.means[:, order]).any(axis=0)][:IN_HEAT_MAP]
    if not len(best):
        raise UserError("Every value is missing, so there is nothing to compare.")
    values = data.values[:, best]
    if found.sizes is not None:
        values = log_cpm(values, found.sizes[:, None], found.sizes.mean())
    shown = data.with_values(values, data.features.take(best), "continuous")
    heat_map = feature_heat_map(
        f"The {count(len(best), 'feature')} that differ most (chosen by class, so no proof of it)",
        shown,
        {str(data.label): Groups.classes(data)},
        sample_order=np.argsort(data.y, kind="stable"),
    )
    return heat_map, listing(feature_names(shown)[:3])


def _tests(
    data: Dataset, found: Comparison, effect: Effects, test: DifferentialTest, fdr: float
) -> Result:
    rates, order, names = false_discovery_rates(found.p_values), found.order, feature_names(data)
    passed, present = rates < fdr, [data.classes[code] for code in np.unique(data.y)]
    figures: dict[str, Value] = {
        "significant": int(passed.sum()),
        "test": test,
        "reference": effect.reference,
    }
    finding = (
        f"{passed.sum():,} of {count(len(passed), 'feature')} differ between {listing(present)} "
        f"at a false discovery rate of {fdr:g} ({TEST_NAMES[test]})."
    )
    if len(present) > 2:
        finding += f" Changes are against {effect.reference}."
    else:
        (other,) = effect.each
        up, down = (int((passed & side).sum()) for side in (effect.size > 0, effect.size < 0))
        figures |= {"higher": up, "lower": down, "positive": other}
        finding += f" In {other}, {up:,} are higher and {down:,} lower." if passed.any() else ""
    if passed.any():
        finding += f" The clearest: {listing(names[order[passed[order]][:3]])}."
    columns = {"p_value": found.p_values, "fdr": rates, "significant": passed}
    table = _table(data, found, effect, columns | {"statistic": found.statistic})
    plots = (volcano_plot(found, effect, passed, names),)
    tone: Tone = "good" if passed.any() else "neutral"
    return Result(finding, tone, f"{passed.sum():,} differ", figures, plots, {"features": table})


def _diagnostics(found: Comparison, data: Dataset) -> tuple[Plot, ...]:
    plots, names = [_histogram(found.p_values)], feature_names(data)
    if fit := found.fit:
        drawn = np.argsort(fit.abundance)[:: math.ceil(len(names) / MOST_DRAWN)]
        x, variation = fit.abundance[drawn], np.sqrt(fit.dispersion[drawn])
        layers = (
            Points(x, variation, names=names[drawn], name="features", ink="muted", size=3),
            Lines(x, np.sqrt(fit.trended[drawn]), name="trend", ink="accent"),
        )
        axes = Axis("mean log2 CPM"), Axis("biological coefficient of variation")
        plots.append(Plot("Variation within the classes", layers, *axes, "Diagnostics"))
    return tuple(plots)


def _histogram(p_values: Array) -> Plot:
    heights, edges = np.histogram(p_values, 20, (0, 1))
    layers = (
        Bars(edges[:-1] + 0.025, heights, width=0.047, name="observed"),
        Lines(edges[[0, -1]], np.full(2, heights.mean()), name="if nothing differed", dashed=True),
    )
    return Plot("P-values", layers, Axis("p-value"), Axis("features", whole=True), "Diagnostics")
