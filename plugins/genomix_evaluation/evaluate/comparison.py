"""Several models side by side, on the same held-out samples."""

from itertools import combinations

import numpy as np

from genomix_desktop.api import Axis, Lines, Plot, Points, Result, Table
from genomix_desktop.learning import CLASS_SCORE_TITLES, compare_classifiers, complexity

from .intervals import score_intervals
from .record import Record

AS_GOOD = 0.01
"""A gap in balanced accuracy too small to matter."""
SIGNIFICANT = 0.05


def comparison(record: Record) -> Result:
    tested, names, models = record.tested, record.names, range(len(record.chains))
    predicted = [record.predicted(model) for model in models]
    scores = [record.scores(model) for model in models]
    balanced = np.array([each["balanced_accuracy"] for each in scores])
    low, high = np.array([score_intervals(tested, p)["balanced_accuracy"] for p in predicted]).T
    wins = np.bincount(record.winners, minlength=len(names))
    columns = {CLASS_SCORE_TITLES[name]: [each[name] for each in scores] for name in scores[0]}

    pairs = list(combinations(models, 2))
    tests = compare_classifiers(
        tested, [(predicted[first], predicted[second]) for first, second in pairs]
    )
    sides = {
        "first": [names[first] for first, _ in pairs],
        "second": [names[second] for _, second in pairs],
        "gap in balanced accuracy": [balanced[first] - balanced[second] for first, second in pairs],
    }
    p_values = dict(zip(map(frozenset, pairs), tests["McNemar p, corrected"], strict=True))

    at, gap = np.arange(len(names)), np.full(len(names), np.nan)
    bars = np.column_stack([low, high, gap]).ravel(), at.repeat(3)
    edges = np.array([-0.5, len(names) - 0.5])
    plot = Plot(
        "Each model on the held-out samples",
        (
            Lines(np.full(2, tested.chance), edges, name="chance", ink="muted", dashed=True),
            Lines(*bars, name="95 % interval"),
            Points(balanced, at, names=np.array(names), size=10),
        ),
        Axis("balanced accuracy"),
        Axis("model", names, reversed=True),
        "Models",
    )
    extras = {"balanced accuracy, low": low, "balanced accuracy, high": high, "folds won": wins}
    times = f"in {wins.max()} of {wins.sum()} folds" if wins.sum() > 1 else "here"
    figures = {
        f"{c.node}.balanced_accuracy": b for c, b in zip(record.chains, balanced, strict=True)
    }
    return Result(
        f"The training samples alone chose among {len(names)} models ({names[wins.argmax()]} "
        f"{times}). {_verdict(record, balanced.tolist(), p_values)}",
        figures={"chosen_model": names[wins.argmax()], **{k: float(v) for k, v in figures.items()}},
        plots=(plot,),
        tables={
            "models": Table.of({"model": names, **columns, **extras}),
            "comparisons": Table.of({**sides, **tests}),
        },
    )


def _verdict(record: Record, balanced: list[float], p_values: dict[frozenset[int], float]) -> str:
    """The best model in hindsight, against the simplest that can stand beside it."""
    names, ranks = record.names, [complexity(chain) for chain in record.chains]
    order = sorted(range(len(names)), key=ranks.__getitem__)
    best = max(order, key=balanced.__getitem__)
    if ranks[best] == ranks[order[0]] != ranks[order[1]]:
        return f"The simplest, {names[best]}, is as good as any."
    for rival in (m for m in order if m != best and ranks[m] <= ranks[best]):
        gap, p = balanced[best] - balanced[rival], p_values[frozenset((best, rival))]
        who = f"the simpler {names[rival]}" if ranks[rival] < ranks[best] else names[rival]
        if gap <= AS_GOOD:
            return f"{who[0].upper()}{who[1:]} is as good as {names[best]}."
        if p >= SIGNIFICANT:
            return (
                f"{names[best]} leads by {gap:.2f}, but {who} may be as good "
                f"(McNemar's test, corrected p = {p:.2f})."
            )
    return f"{names[best]} scores best, and by McNemar's test no model as simple is as good."
