"""Several models side by side, on the same held-out samples."""

from itertools import combinations

import numpy as np

from genomix_desktop.api import Axis, Result, Table
from genomix_desktop.learning import CLASS_SCORE_TITLES, compare_classifiers, complexity

from ..parts import forest_plot
from .evaluation import Evaluation
from .intervals import score_intervals

AS_GOOD = 0.01
"""A gap in balanced accuracy too small to matter."""
SIGNIFICANT = 0.05


def comparison(evaluation: Evaluation) -> Result:
    held_out, names, models = evaluation.held_out, evaluation.names, range(len(evaluation.chains))
    predicted = [evaluation.predicted(model) for model in models]
    scores = [evaluation.scores(model) for model in models]
    balanced = np.array([each["balanced_accuracy"] for each in scores])
    low, high = np.array([score_intervals(held_out, p)["balanced_accuracy"] for p in predicted]).T
    wins = np.bincount(evaluation.winners, minlength=len(names))
    columns = {CLASS_SCORE_TITLES[name]: [each[name] for each in scores] for name in scores[0]}

    pairs = list(combinations(models, 2))
    tests = compare_classifiers(held_out, list(combinations(predicted, 2)))
    sides = {
        "first": [names[first] for first, _ in pairs],
        "second": [names[second] for _, second in pairs],
        "gap in balanced accuracy": [balanced[first] - balanced[second] for first, second in pairs],
    }
    p_values = dict(zip(map(frozenset, pairs), tests["McNemar p, corrected"], strict=True))

    title, x = "Each model on the held-out samples", Axis("balanced accuracy")
    plot = forest_plot(title, names, np.array([balanced, low, high]), held_out.chance, x, "Models")
    extras = {"balanced accuracy, low": low, "balanced accuracy, high": high, "folds won": wins}
    times = f"in {wins.max()} of {wins.sum()} folds" if wins.sum() > 1 else "here"
    figures = {f"{evaluation.chains[m].node}.balanced_accuracy": float(balanced[m]) for m in models}
    return Result(
        f"The training samples alone chose among {len(names)} models ({names[wins.argmax()]} "
        f"{times}). {_verdict(evaluation, balanced.tolist(), p_values)}",
        figures={"chosen_model": names[wins.argmax()], **figures},
        plots=(plot,),
        tables={
            "models": Table.of({"model": names, **columns, **extras}),
            "comparisons": Table.of({**sides, **tests}),
        },
    )


def _verdict(
    evaluation: Evaluation, balanced: list[float], p_values: dict[frozenset[int], float]
) -> str:
    """The best model in hindsight, against the simplest that can stand beside it."""
    names, ranks = evaluation.names, [complexity(chain) for chain in evaluation.chains]
    order = sorted(range(len(names)), key=ranks.__getitem__)
    best = max(order, key=balanced.__getitem__)
    if ranks[best] == ranks[order[0]] != ranks[order[1]]:
        return f"The simplest, {names[best]}, is as good as any."
    for rival in (m for m in order if m != best and ranks[m] <= ranks[best]):
        gap, p = balanced[best] - balanced[rival], p_values[frozenset((best, rival))]
        simpler = ranks[rival] < ranks[best]
        if gap <= AS_GOOD:
            return f"{'The simpler ' if simpler else ''}{names[rival]} is as good as {names[best]}."
        if p >= SIGNIFICANT:
            who = f"the simpler {names[rival]}" if simpler else names[rival]
            return (
                f"{names[best]} leads by {gap:.2f}, but {who} may be as good "
                f"(McNemar's test, corrected p = {p:.2f})."
            )
    return f"{names[best]} scores best, and by McNemar's test no model as simple is as good."
