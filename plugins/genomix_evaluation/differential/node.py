"""Differential analysis: which features differ between the classes."""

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
    UserError,
    count,
    is_linear,
    listing,
)
from genomix_desktop.learning import Training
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

from .spec import DifferentialParams

TEST_NAMES: dict[DifferentialTest, str] = {
    "negative_binomial": "negative binomial likelihood-ratio test",
    "voom": "moderated test with voom weights",
    "moderated": "moderated test",
    "moderated_arcsine": "moderated test on the arcsine scale",
}
IN_HEAT_MAP = 24
FACTS = ("symbol", "chromosome", "start", "end", "biotype")
COUNTS_CLASSES_ONLY = "filter_counts"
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
    context.progress(0, 1, f"testing {count(len(data.features), 'feature')}")
    found = differential_test(pooled.values, pooled.y, test, context, pooled.ids)
    effect = effects(found, data, data.y, reference, logged)
    result = _ranking(pooled, found, effect)
    if data.label in data.made_columns:
        return result
    notes = []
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
    result = _with_tests(result, pooled, found, effect, test, params.fdr)
    if logged:
        finding = f"{result.finding} The values were tested as their log2."
        result = replace(result, finding=finding, figures={**result.figures, "logged": True})
    return replace(result, notes=tuple(notes))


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
    chose = [
        s.title for s in step.source.walk() if s.sees_samples and s.spec.id != COUNTS_CLASSES_ONLY
    ]
    if chose or data.label in data.seen:
        raise UserError(
            f"{listing(chose) or 'An earlier step'} already used “{data.label}” or another sample "
            "column on this data, so even noise would test as significant. "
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
    group_ids = groups * len(data.classes) + data.y
    _, first, which, sizes = np.unique(group_ids, True, True, True)
    if len(first) == len(data):
        return data
    means = class_means(data.values, which)
    values = means * sizes[:, None] if data.kind == "counts" else means
    return data.take(first).with_values(values, data.features, data.kind)


def _ranking(data: Dataset, found: Comparison, effect: Effects) -> Result:
    """All that can be said without a p-value."""
    order = found.order
    facts = data.features[[name for name in FACTS if name in data.features]].take(order)
    present = [data.classes[code] for code in np.unique(data.y)]
    table = {
        "feature": facts.index,
        **{str(name): column for name, column in facts.items()},
        effect.column: effect.size[order],
        "higher_in": np.array(effect.higher.names)[effect.higher.codes[order]],
        **_against_reference(effect, order),
        **{f"mean in {name}": row[order] for name, row in zip(present, found.means, strict=True)},
    }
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
    return Result(
        f"“{data.label}” was made by clustering these values, so even noise would test as "
        f"significant and no p-values are given. {listing(feature_names(shown)[:3])} describe the "
        "clusters best.",
        summary="ranked only",
        figures={"features": len(order), "samples": len(data)},
        plots=(heat_map,),
        tables={"features": Table.of(table)},
    )


def _against_reference(effect: Effects, order: Array) -> dict[str, Array]:
    """Of several classes: which one the difference is of, and each one's own."""
    if len(effect.each) < 2:
        return {}
    names = [f"{name} against {effect.reference}" for name in effect.each]
    sizes = (size[order] for size in effect.each.values())
    return {
        "comparison": np.array(names)[effect.which[order]],
        **dict(zip(names, sizes, strict=True)),
    }


def _with_tests(
    ranking: Result,
    data: Dataset,
    found: Comparison,
    effect: Effects,
    test: DifferentialTest,
    fdr: float,
) -> Result:
    rates, order, names = false_discovery_rates(found.p_values), found.order, feature_names(data)
    passed, present = rates < fdr, [data.classes[code] for code in np.unique(data.y)]
    figures = {**ranking.figures, "significant": int(passed.sum()), "test": test}
    finding = (
        f"{passed.sum():,} of {count(len(passed), 'feature')} differ between {listing(present)} "
        f"at a false discovery rate of {fdr:g} ({TEST_NAMES[test]})."
    )
    figures["reference"] = effect.reference
    if len(present) > 2:
        finding += f" Changes are against {effect.reference}."
    else:
        (other,) = effect.each
        up, down = (int((passed & side).sum()) for side in (effect.size > 0, effect.size < 0))
        figures |= {"higher": up, "lower": down, "positive": other}
        finding += f" In {other}, {up:,} are higher and {down:,} lower." if passed.any() else ""
    if passed.any():
        finding += f" The clearest: {listing(names[order[passed[order]][:3]])}."
    columns = dict(ranking.tables["features"].columns)
    means = {name: columns.pop(name) for name in list(columns) if name.startswith("mean in ")}
    columns |= {"p_value": found.p_values[order], "fdr": rates[order], "significant": passed[order]}
    columns |= {"statistic": found.statistic[order], **means}
    return Result(
        finding,
        "good" if passed.any() else "neutral",
        f"{passed.sum():,} differ",
        figures,
        (volcano_plot(found, effect, passed, names), *ranking.plots, *_checks(found, names)),
        {"features": Table(columns)},
    )


def _checks(found: Comparison, names: Array) -> list[Plot]:
    plots = [_histogram(found.p_values)]
    if fit := found.fit:
        drawn = np.argsort(fit.abundance)[:: -(-len(names) // MOST_DRAWN)]
        x, variation = fit.abundance[drawn], np.sqrt(fit.dispersion[drawn])
        layers = (
            Points(x, variation, names=names[drawn], name="features", ink="muted", size=3),
            Lines(x, np.sqrt(fit.trended[drawn]), name="trend", ink="accent"),
        )
        axes = Axis("mean log2 CPM"), Axis("biological coefficient of variation")
        plots.append(Plot("Variation within the classes", layers, *axes, "Checks"))
    return plots


def _histogram(p_values: Array) -> Plot:
    heights, edges = np.histogram(p_values, 20, (0, 1))
    layers = (
        Bars(edges[:-1] + 0.025, heights, width=0.047, name="observed"),
        Lines(edges[[0, -1]], np.full(2, heights.mean()), name="if nothing differed", dashed=True),
    )
    return Plot("P-values", layers, Axis("p-value"), Axis("features", whole=True), "Checks")
