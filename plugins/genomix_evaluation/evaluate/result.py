"""Evaluate's finding, figures, plots and tables."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from genomix_desktop.api import Axis, Bars, Lines, Plot, Points, Result, Table, Tone, Value, count
from genomix_desktop.learning import (
    CLASS_SCORE_TITLES,
    class_score,
    confusion,
    count_grouped,
    groups_by_class,
)
from genomix_desktop.plots import count_grid

from ..parts import joined
from .comparison import SIGNIFICANT, comparison
from .curves import precision_plot, roc_plot
from .evaluation import Evaluation
from .intervals import auc_interval, score_intervals
from .permutation import p_value

WIDE_INTERVAL = 0.25


def make_result(evaluation: Evaluation, shuffled: Sequence[float] = ()) -> Result:
    held_out, scores = evaluation.held_out, evaluation.scores()
    table, value = held_out.table, scores["balanced_accuracy"]
    intervals = score_intervals(held_out, evaluation.predicted())
    if "auc" in scores:
        intervals["auc"] = auc_interval((evaluation.ranking or evaluation).held_out, scores["auc"])
    low, high = intervals["balanced_accuracy"]
    baseline = held_out.scores(np.full(len(held_out.y), np.bincount(held_out.y).argmax()))
    related = count_grouped(held_out.row_groups[held_out.first])
    figures: dict[str, Value] = {
        **scores,
        "balanced_accuracy_low": low,
        "balanced_accuracy_high": high,
        "chance": held_out.chance,
        "majority_accuracy": baseline["accuracy"],
        "validation": evaluation.splits.name,
        "folds": len(held_out.folds),
        "samples_tested": len(held_out.first),
        "related_samples": related,
    }
    if len(table.classes) == 2:
        figures["positive_class"] = table.classes[1]
    if evaluation.splits.left_out:
        figures["test_samples_left_out"] = evaluation.splits.left_out

    # So few shuffles that none could be significant say nothing either way.
    refuted = bool(shuffled) and p_value(value, shuffled) > max(
        SIGNIFICANT, 1 / (1 + len(shuffled))
    )
    tone, verdict = _verdict(evaluation, low, high, refuted)
    sentences = [
        f"{verdict}: balanced accuracy is {value:.2f} (95 % interval {low:.2f} to {high:.2f}; "
        f"chance is {held_out.chance:.2f}) on {count(len(held_out.first), 'held-out sample')}, "
        f"by {evaluation.splits.name}.",
        *_details(evaluation, scores),
    ]
    by_fold = _folds_table(evaluation)
    tables = {
        "samples": _samples_table(evaluation),
        "scores": _scores_table(evaluation, scores, intervals, {**baseline, "auc": 0.5}),
    }
    plots, summary = tuple(_plots(evaluation, scores, by_fold)), f"balanced accuracy {value:.2f}"
    return joined(
        Result(" ".join(sentences), tone, summary, figures, plots, tables),
        comparison(evaluation) if len(evaluation.chains) > 1 else Result(),
        _shuffles_part(value, shuffled) if shuffled else Result(),
        Result(tables={"classes": _classes_table(evaluation), "folds": by_fold}),
        Result(notes=tuple(evaluation.splits.notes), decided={"folds": evaluation.splits.name}),
    )


def _verdict(evaluation: Evaluation, low: float, high: float, refuted: bool) -> tuple[Tone, str]:
    table, chance = evaluation.held_out.table, evaluation.held_out.chance
    if table.label in table.made_columns:
        return "neutral", (
            f"“{table.label}” was made from this data, so this shows how well the clusters can be "
            "described, not that they are real"
        )
    if evaluation.splits.new and evaluation.splits.new.outliers > len(table) / 2:
        return "doubt", "The test samples lie far outside the training data, so this may mislead"
    if low <= chance or refuted:
        return "doubt", f"There is no clear sign that “{table.label}” can be predicted"
    if low < (1 + chance) / 2 - 0.05:
        rough = ", from too few samples to say how well" if high - low > WIDE_INTERVAL else ""
        return "neutral", f"“{table.label}” is predicted better than by chance{rough}"
    return "good", f"“{table.label}” can be predicted"


def _details(evaluation: Evaluation, scores: dict[str, float]) -> list[str]:
    table, splits, sentences = evaluation.held_out.table, evaluation.splits, []
    if len(table.classes) == 2:
        sentences.append(
            f"With “{table.classes[1]}” as the positive class, sensitivity is "
            f"{scores['sensitivity']:.2f} and specificity {scores['specificity']:.2f}."
        )
    if splits.ranking and "auc" in scores:
        sentences.append(
            f"The AUC, {scores['auc']:.2f}, is from {len(splits.ranking)} further folds, "
            "since scores of samples left out singly cannot be compared."
        )
    if splits.left_out:
        sentences.append(
            f"It leaves out {count(splits.left_out, 'test sample')} related to the training data."
        )
    return sentences


def _plots(evaluation: Evaluation, scores: dict[str, float], by_fold: Table) -> list[Plot]:
    held_out, ranked = evaluation.held_out, evaluation.ranked()
    table, first = held_out.table, held_out.first
    plots = [
        count_grid(
            "Held-out predictions" + (" (first repeat)" if len(first) < len(held_out.rows) else ""),
            held_out.y[first],
            evaluation.predicted()[first],
            table.ids[held_out.rows[first]],
            Axis("predicted", table.classes),
            Axis(str(table.label), table.classes),
        )
    ]
    if ranked:
        plots += [roc_plot(table, ranked, scores["auc"]), precision_plot(table, ranked)]
    if len(by_fold) > 1 and not evaluation.splits.ranking:
        ends = np.array([0.5, len(by_fold) + 0.5])
        layers = (
            Lines(ends, np.full(2, held_out.chance), name="chance", ink="muted", dashed=True),
            Lines(ends, np.full(2, scores["balanced_accuracy"]), name="all folds"),
            Points(by_fold["fold"], by_fold["balanced accuracy"], name="one fold", size=9),
        )
        axes = Axis("fold", whole=True), Axis("balanced accuracy", limits=(0, 1.05))
        plots.append(Plot("Score in each fold", layers, *axes, "Folds"))
    return plots


def _shuffles_part(value: float, shuffled: Sequence[float]) -> Result:
    p = p_value(value, shuffled)
    heights, edges = np.histogram(shuffled, 40, (0, 1))
    layers = (
        Bars(edges[:-1] + 1 / 80, heights, width=1 / 40, name="shuffled labels", ink="muted"),
        Lines(np.full(2, value), np.array([0, heights.max()]), name="true labels", ink="accent"),
    )
    axes = Axis("balanced accuracy", limits=(0, 1.02)), Axis("shuffles", whole=True)
    return Result(
        f"Against {count(len(shuffled), 'shuffle')} of the labels, p = {p:.2g}.",
        figures={"permutation_p": p, "shuffled_balanced_accuracy": float(np.mean(shuffled))},
        plots=(Plot("The score against shuffled labels", layers, *axes, "Shuffles"),),
    )


def _samples_table(evaluation: Evaluation) -> Table:
    held_out, predictions, predicted = (
        evaluation.held_out,
        evaluation.by_fold(),
        evaluation.predicted(),
    )
    classes, sizes = np.array(held_out.table.classes), [len(fold.test) for fold in held_out.folds]
    columns = {
        "sample": held_out.table.ids[held_out.rows],
        "label": classes[held_out.y],
        "predicted": classes[predicted],
        "fold": np.repeat(np.arange(len(sizes)) + 1, sizes),
    }
    if len(evaluation.chains) > 1:
        columns["model"] = np.repeat(np.array(evaluation.names)[list(evaluation.winners)], sizes)
    if len(held_out.first) < len(held_out.rows):
        right, times = (
            np.bincount(held_out.rows, predicted == held_out.y),
            np.bincount(held_out.rows),
        )
        columns["share of repeats right"] = right[held_out.rows] / times[held_out.rows]
    support = np.concatenate([prediction.scores for prediction in predictions]).T
    columns |= {f"support for {name}": each for name, each in zip(classes, support, strict=True)}
    return Table.of({name: column[held_out.first] for name, column in columns.items()})


def _scores_table(
    evaluation: Evaluation,
    scores: dict[str, float],
    intervals: dict[str, tuple[float, float]],
    baseline: dict[str, float],
) -> Table:
    classes = evaluation.held_out.table.classes
    of = f"“{classes[1]}” is positive" if len(classes) == 2 else "mean over classes"
    sided = ("sensitivity", "specificity", "precision", "f1", "auc")
    return Table.of(
        {
            "score": [CLASS_SCORE_TITLES[name] for name in scores],
            "value": list(scores.values()),
            "95 % low": [intervals[name][0] for name in scores],
            "95 % high": [intervals[name][1] for name in scores],
            "always the largest class": [baseline[name] for name in scores],
            "note": [of if name in sided else "" for name in scores],
        }
    )


def _classes_table(evaluation: Evaluation) -> Table:
    held_out, classes = evaluation.held_out, evaluation.held_out.table.classes
    matrix = confusion(held_out.y, evaluation.predicted(), len(classes))
    right, actual, called = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)
    columns = {
        "class": np.array(classes),
        "samples": np.bincount(held_out.y[held_out.first], minlength=len(classes)),
        "unrelated samples": groups_by_class(held_out.y, held_out.row_groups, len(classes)),
        "sensitivity": right / np.maximum(actual, 1),
        "precision": right / np.maximum(called, 1),
        "F1": 2 * right / np.maximum(actual + called, 1),
    }
    return Table.of({name: column[actual > 0] for name, column in columns.items()})


def _folds_table(evaluation: Evaluation) -> Table:
    folds, predictions, y = (
        evaluation.held_out.folds,
        evaluation.by_fold(),
        evaluation.held_out.table.y,
    )
    scores = [
        class_score("balanced_accuracy", y[fold.test], prediction.predicted, prediction.scores)
        for fold, prediction in zip(folds, predictions, strict=True)
    ]
    columns: dict[str, ArrayLike] = {
        "fold": np.arange(len(folds)) + 1,
        "trained on": [len(fold.train) for fold in folds],
        "tested on": [len(fold.test) for fold in folds],
        "balanced accuracy": scores,
        "model": [evaluation.names[model] for model in evaluation.winners],
    }
    if any(prediction.chosen for prediction in predictions):
        columns["settings chosen"] = [
            ", ".join(map(_setting, p.chosen.items())) for p in predictions
        ]
    return Table.of(columns)


def _setting(item: tuple[str, Value]) -> str:
    name, value = item
    return f"{name} = {value:.3g}" if isinstance(value, float) else f"{name} = {value}"
