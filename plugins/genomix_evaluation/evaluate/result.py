"""Evaluate's finding, figures, plots and tables."""

from collections.abc import Sequence

import numpy as np

from genomix_desktop.api import (
    Array,
    Axis,
    Bars,
    Lines,
    Plot,
    Points,
    Result,
    Table,
    Tone,
    Value,
    count,
)
from genomix_desktop.learning import (
    CLASS_SCORE_TITLES,
    class_score,
    confusion,
    count_grouped,
    groups_by_class,
)
from genomix_desktop.plots import count_grid

from .comparison import SIGNIFICANT, comparison
from .curves import precision_plot, roc_plot
from .intervals import auc_interval, score_intervals
from .permutation import p_value
from .record import Record

WIDE_INTERVAL = 0.25


def make_result(record: Record, shuffled: Sequence[float] = ()) -> Result:
    tested, scores = record.tested, record.scores()
    table, value = tested.table, scores["balanced_accuracy"]
    intervals = score_intervals(tested, record.predicted())
    if "auc" in scores:
        intervals["auc"] = auc_interval((record.ranking or record).tested, scores["auc"])
    low, high = intervals["balanced_accuracy"]
    baseline = tested.scores(np.full(len(tested.y), np.bincount(tested.y).argmax()))
    related = count_grouped(tested.row_groups[tested.first])
    p = p_value(value, shuffled) if shuffled else None
    figures: dict[str, Value] = {
        **scores,
        "balanced_accuracy_low": low,
        "balanced_accuracy_high": high,
        "chance": tested.chance,
        "majority_accuracy": baseline["accuracy"],
        "validation": record.splits.name,
        "folds": len(tested.folds),
        "samples_tested": len(tested.first),
        "related_samples": related,
    }
    if len(table.classes) == 2:
        figures["positive_class"] = table.classes[1]
    if record.splits.left_out:
        figures["test_samples_left_out"] = record.splits.left_out
    if p is not None:
        figures |= {"permutation_p": p, "shuffled_balanced_accuracy": float(np.mean(shuffled))}

    # So few shuffles that none could be significant say nothing either way.
    refuted = p is not None and p > max(SIGNIFICANT, 1 / (1 + len(shuffled)))
    tone, verdict = _verdict(record, low, high, refuted)
    sentences = [
        f"{verdict}: balanced accuracy is {value:.2f} (95 % interval {low:.2f} to {high:.2f}; "
        f"chance is {tested.chance:.2f}) on {count(len(tested.first), 'held-out sample')}, "
        f"by {record.splits.name}.",
        *_details(record, scores, related),
    ]
    if p is not None:
        sentences.append(f"Against {count(len(shuffled), 'shuffle')} of the labels, p = {p:.2g}.")
    models = comparison(record) if len(record.chains) > 1 else Result()
    by_fold = _folds_table(record)
    plots = [*_plots(record, scores, by_fold), *models.plots]
    return Result(
        " ".join([*sentences, models.finding]).strip(),
        tone,
        f"balanced accuracy {value:.2f}",
        {**figures, **models.figures},
        (*plots, _shuffles_plot(value, shuffled)) if shuffled else tuple(plots),
        {
            "samples": _samples_table(record),
            "scores": _scores_table(record, scores, intervals, {**baseline, "auc": 0.5}),
            **models.tables,
            "classes": _classes_table(record),
            "folds": by_fold,
        },
        tuple(record.splits.notes),
        decided={"folds": record.splits.name},
    )


def _verdict(record: Record, low: float, high: float, refuted: bool) -> tuple[Tone, str]:
    table, chance = record.tested.table, record.tested.chance
    if table.label in table.made_columns:
        return "neutral", (
            f"“{table.label}” was made from this data, so this shows how well the clusters can be "
            "described, not that they are real"
        )
    if record.splits.new and record.splits.new.unlike > len(table) / 2:
        return "doubt", "The test samples lie far outside the training data, so this may mislead"
    if low <= chance or refuted:
        return "doubt", f"There is no clear sign that “{table.label}” can be predicted"
    if low < (1 + chance) / 2 - 0.05:
        rough = ", from too few samples to say how well" if high - low > WIDE_INTERVAL else ""
        return "neutral", f"“{table.label}” is predicted better than by chance{rough}"
    return "good", f"“{table.label}” can be predicted"


def _details(record: Record, scores: dict[str, float], related: int) -> list[str]:
    table, splits, sentences = record.tested.table, record.splits, []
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
    if related:
        by = f" (by “{table.group}”)" if table.group else ""
        sentences.append(f"{count(related, 'related sample')} were kept together{by}.")
    if splits.left_out:
        sentences.append(
            f"It leaves out {count(splits.left_out, 'test sample')} related to the training data."
        )
    return sentences


def _plots(record: Record, scores: dict[str, float], by_fold: Table) -> list[Plot]:
    tested, ranked = record.tested, record.ranked()
    table, first = tested.table, tested.first
    plots = [
        count_grid(
            "Held-out predictions" + " (first repeat)" * (len(first) < len(tested.rows)),
            tested.y[first],
            record.predicted()[first],
            table.ids[tested.rows[first]],
            Axis("predicted", table.classes),
            Axis(str(table.label), table.classes),
        )
    ]
    if ranked:
        plots += [roc_plot(table, ranked, scores["auc"]), precision_plot(table, ranked)]
    if len(by_fold) > 1 and not record.splits.ranking:
        ends = np.array([0.5, len(by_fold) + 0.5])
        layers = (
            Lines(ends, np.full(2, tested.chance), name="chance", ink="muted", dashed=True),
            Lines(ends, np.full(2, scores["balanced_accuracy"]), name="all folds"),
            Points(by_fold["fold"], by_fold["balanced accuracy"], name="one fold", size=9),
        )
        axes = Axis("fold", whole=True), Axis("balanced accuracy", limits=(0, 1.05))
        plots.append(Plot("Score in each fold", layers, *axes, "Folds"))
    return plots


def _shuffles_plot(value: float, shuffled: Sequence[float]) -> Plot:
    heights, edges = np.histogram(shuffled, 40, (0, 1))
    layers = (
        Bars(edges[:-1] + 1 / 80, heights, width=1 / 40, name="shuffled labels", ink="muted"),
        Lines(np.full(2, value), np.array([0, heights.max()]), name="true labels", ink="accent"),
    )
    axes = Axis("balanced accuracy", limits=(0, 1.02)), Axis("shuffles", whole=True)
    return Plot("The score against shuffled labels", layers, *axes, "Shuffles")


def _samples_table(record: Record) -> Table:
    tested, predictions, predicted = record.tested, record.by_fold(), record.predicted()
    classes, sizes = np.array(tested.table.classes), [len(fold.test) for fold in tested.folds]
    columns: dict[str, Array] = {
        "sample": tested.table.ids[tested.rows],
        "label": classes[tested.y],
        "predicted": classes[predicted],
        "fold": np.repeat(np.arange(len(sizes)) + 1, sizes),
    }
    if len(record.chains) > 1:
        columns["model"] = np.repeat(np.array(record.names)[list(record.winners)], sizes)
    if len(tested.first) < len(tested.rows):
        right, times = np.bincount(tested.rows, predicted == tested.y), np.bincount(tested.rows)
        columns["share of repeats right"] = right[tested.rows] / times[tested.rows]
    support = np.concatenate([prediction.scores for prediction in predictions]).T
    columns |= {f"support for {name}": each for name, each in zip(classes, support, strict=True)}
    return Table.of({name: column[tested.first] for name, column in columns.items()})


def _scores_table(
    record: Record,
    scores: dict[str, float],
    intervals: dict[str, tuple[float, float]],
    baseline: dict[str, float],
) -> Table:
    classes = record.tested.table.classes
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


def _classes_table(record: Record) -> Table:
    tested, classes = record.tested, record.tested.table.classes
    matrix = confusion(tested.y, record.predicted(), len(classes))
    right, actual, called = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)
    columns = {
        "class": np.array(classes),
        "samples": np.bincount(tested.y[tested.first], minlength=len(classes)),
        "unrelated samples": groups_by_class(tested.y, tested.row_groups, len(classes)),
        "sensitivity": right / np.maximum(actual, 1),
        "precision": right / np.maximum(called, 1),
        "F1": 2 * right / np.maximum(actual + called, 1),
    }
    return Table.of({name: column[actual > 0] for name, column in columns.items()})


def _folds_table(record: Record) -> Table:
    folds, predictions, y = record.tested.folds, record.by_fold(), record.tested.table.y

    def setting(name: str, value: Value) -> str:
        return f"{name} = {value:.3g}" if isinstance(value, float) else f"{name} = {value}"

    columns = {
        "fold": np.arange(len(folds)) + 1,
        "trained on": np.array([len(fold.train) for fold in folds]),
        "tested on": np.array([len(fold.test) for fold in folds]),
        "balanced accuracy": np.array(
            [
                class_score(
                    "balanced_accuracy", y[fold.test], prediction.predicted, prediction.scores
                )
                for fold, prediction in zip(folds, predictions, strict=True)
            ]
        ),
        "model": np.array(record.names)[list(record.winners)],
    }
    if any(prediction.chosen for prediction in predictions):
        settings = (", ".join(setting(*item) for item in g.chosen.items()) for g in predictions)
        columns["settings chosen"] = np.array(list(settings))
    return Table.of(columns)
