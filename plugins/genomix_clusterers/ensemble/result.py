"""The Ensemble's result: its portrait, then what further searches say of it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from genomix_desktop.api import Array, Axis, Dataset, Groups, Lines, Plot, Points, Result, Table
from genomix_desktop.learning import (
    Fitted,
    Geometry,
    geometry_of,
    has_classes,
    why_no_agreement,
    with_agreement,
)
from genomix_desktop.plots import bar_chart

from .held_out import RESHUFFLES, Guesses, HeldOut, nmi_with
from .model import Ensemble
from .pairs import rank_pairs, with_pairs
from .portrait import portrait
from .reruns import Outcome, rerunning
from .singles import shape_scores, singles, tuning_table
from .spec import EnsembleParams
from .variants import Variant, changed, compared


def describe(fitted: Fitted, _: Result) -> Result:
    step, training, params = fitted.step, fitted.training, fitted.step.params
    assert isinstance(params, EnsembleParams)
    table, context = training.samples, training.context
    labelled = has_classes(table) and not why_no_agreement(step, training)
    # Members that the labels shaped would keep the classes apart, whatever the ensemble's score.
    pairing = labelled and not any(m.configured({}).supervised for m in step.inputs["members"])
    variants, plan, outcomes = compared(step, params), None, None
    if labelled and step.supervised:
        plan = HeldOut.plan(training, RESHUFFLES if params.guided else 0)
    plain = plan and replace(plan, shuffles=plan.shuffles[:0])
    steps = [(step, plan), *((variant.step, plain) for variant in variants)]
    if pairing and params.guided:
        steps.append((changed(step, score="silhouette"), None))
    with rerunning(steps, training) as finish:
        ensemble: Ensemble = fitted.estimator
        result = portrait(ensemble)
        if not context.partial:
            context.publish(lambda: replace(result, finding=f"{result.finding} Checking it now."))
            outcomes = finish(ensemble)

    if has_classes(table) and (note := why_no_agreement(step, training)):
        result, labelled = replace(result, notes=(*result.notes, note)), False
    predictions = outcomes[0].predictions if outcomes else None
    geometry, found, nmi = geometry_of(step, training), singles(ensemble), {}
    if plan and predictions:
        result = _with_held_out(result, ensemble, predictions, plan.chance(predictions))
        nmi["held-out NMI"] = np.array([nmi_with(row, table.y) for row in predictions.singles])
    elif labelled:
        groups = training.groups if table.group else None
        result = with_agreement(result, table, ensemble.labels_, False, groups)
        nmi["NMI"] = np.array([nmi_with(m.clusters, table.y) if m else np.nan for m, _ in found])
    tuning = tuning_table(ensemble, found, geometry, nmi)
    result = replace(result, tables={**result.tables, "default_and_optimized": tuning})
    if outcomes and variants:
        scored = table if labelled else None
        result = _with_comparison(result, variants, outcomes[1:][: len(variants)], geometry, scored)
    if outcomes and pairing:
        pairs = rank_pairs(
            outcomes[-1 if params.guided else 0].partitions, table.y, geometry.values
        )
        result = with_pairs(result, pairs, table, training.groups)
    elif labelled and not pairing:
        note = f"Pairs across classes are not listed: a step before the members uses {table.label}."
        result = replace(result, notes=(*result.notes, note))
    return result


def _with_held_out(
    result: Result, ensemble: Ensemble, predictions: Guesses, chance: Sequence[float]
) -> Result:
    table, groups = ensemble.training.samples, ensemble.training.groups
    result = with_agreement(result, table, predictions.ensemble, True, groups, chance)
    single, names = nmi_with(predictions.best_single, table.y), np.array([*table.classes, ""])
    bars = bar_chart(
        f"Agreement with {table.label} on held-out samples",
        ("ensemble", "best single model", "shuffled labels"),
        np.array([result.figures["nmi"], single, result.figures["nmi_shuffled"]]),
        "NMI",
        page="Classes",
    )
    ending = f"The best single model reaches {single:.2f}."
    if result.tone == "doubt":
        ending = "The clusters shown were fitted to the labels, so they are no evidence of groups."
    samples = {**result.tables["samples"].columns, "held-out class": names[predictions.ensemble]}
    return replace(
        result,
        finding=f"{result.finding} {ending}",
        summary=f"held-out NMI {result.figures['nmi']:.2f}",
        figures={**result.figures, "nmi_best_single": single},
        plots=(*result.plots, replace(bars, x=replace(bars.x, limits=(0, 1)))),
        tables={**result.tables, "samples": Table(samples)},
    )


def _with_comparison(
    result: Result,
    variants: Sequence[Variant],
    outcomes: Sequence[Outcome],
    geometry: Geometry,
    table: Dataset | None,
) -> Result:
    """The paper's Table 5."""
    scores, shown = shape_scores(geometry, [o.clusters for o in outcomes]), "silhouette"
    if table is not None:
        shown = "held-out NMI" if outcomes[0].predictions else "NMI"
        found = (o.predictions.ensemble if o.predictions else o.clusters for o in outcomes)
        scores[shown] = np.array([nmi_with(codes, table.y) for codes in found])
    names, slots = [v.name for v in variants], np.array([v.slots for v in variants])
    members = np.array([len(outcome.partitions) for outcome in outcomes])
    columns = {"members a method": slots, "strategy": np.array(names), "members": members, **scores}
    return replace(
        result,
        plots=(*result.plots, _comparison_plot(names, slots, scores[shown], shown)),
        tables={**result.tables, "strategies": Table.of(columns)},
    )


def _comparison_plot(names: Sequence[str], slots: Array, scores: Array, score: str) -> Plot:
    title, groups = "Ways to build the ensemble", Groups.of(names, tuple(dict.fromkeys(names)))
    if len(groups.names) == len(names):
        scored = np.isfinite(scores)
        shown = [name for name, has_score in zip(names, scored, strict=True) if has_score]
        return bar_chart(title, shown, scores[scored], score, page="Strategies")
    layers = Lines(slots, scores, groups), Points(slots, scores, groups)
    return Plot(title, layers, Axis("members a method", whole=True), Axis(score), "Strategies")
