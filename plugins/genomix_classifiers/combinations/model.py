"""Every subset of the members as a vote, plain and hybrid: the hybrid paper's Tables 2 to 9.

Each member is fitted once, and a subset only adds up scores. The node predicts with the subset that
inner folds choose; Evaluate shows them all.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from genomix_desktop.api import (
    Array,
    Axis,
    Groups,
    Lines,
    Plot,
    Points,
    Result,
    Step,
    Table,
    UserError,
    count,
)
from genomix_desktop.learning import (
    CLASS_SCORE_TITLES,
    Fitted,
    HeldOut,
    Rows,
    Training,
    choose_simplest,
    compare_classifiers,
    complexity,
    credit_for,
)

from ..hybrid.panel import Panel
from ..vote.model import tally

MOST_MEMBERS = 8
SHORT_NAMES = {
    "Logistic regression": "LR",
    "Random forest": "RF",
    "Nearest neighbours": "KNN",
    "Multilayer perceptron": "MLP",
}
SCORES = ("balanced_accuracy", "accuracy", "precision", "sensitivity", "f1")


def subsets(step: Step) -> list[list[int]]:
    """Every choice of members, simplest first."""
    members = step.inputs["members"]
    order = sorted(range(len(members)), key=lambda index: complexity(members[index]))
    sizes = range(1, len(members) + 1)
    return [list(chosen) for size in sizes for chosen in itertools.combinations(order, size)]


def subset_names(step: Step) -> list[str]:
    members = step.inputs["members"]
    short = [SHORT_NAMES.get(member.title, member.title) for member in members]
    names = [
        m.node if short.count(name) > 1 else name for m, name in zip(members, short, strict=True)
    ]
    return ["+".join(names[index] for index in subset) for subset in subsets(step)]


class Combinations:
    """Candidates are numbered through the plain subsets, and then through the hybrid ones."""

    def __init__(self, hybrid: bool = True, most_subgroups: int = 4, voting: str = "soft") -> None:
        self.hybrid, self.most_subgroups, self.voting = hybrid, most_subgroups, voting

    def fit(self, step: Step, training: Training) -> Self:
        if len(step.inputs["members"]) > MOST_MEMBERS:
            raise UserError(f"{step.title} takes at most {MOST_MEMBERS} members. Wire in fewer.")
        self.panel, self.subsets = Panel.of(step, training), subsets(step)
        numbers, credits = self.panel.possible(self.most_subgroups if self.hybrid else 1), {}
        for number in numbers:
            training.context.progress(number - 1, len(numbers), f"subgroups: {number}")
            with training.context.quietly():
                votes = self._votes(self.panel.inner_scores(number))
            credits[number] = np.array([credit_for(vote, training) for vote in votes])
        # As in the paper the hybrid ones do have subgroups, and the same for every subset.
        best = max(numbers[1:], key=lambda number: credits[number].sum(), default=1)
        self.numbers_ = [1, best] if self.hybrid else [1]
        candidates = [credit for number in self.numbers_ for credit in credits[number]]
        self.chosen_ = choose_simplest(candidates, training)
        return self

    def predict_proba(self, rows: Rows) -> Array:
        kind, subset = divmod(self.chosen_, len(self.subsets))
        members = [self.panel.members[index] for index in self.subsets[subset]]
        return tally(self._scores(members, self.numbers_[kind], rows), self.voting)

    def predict(self, rows: Rows) -> Array:
        return np.asarray(self.predict_proba(rows).argmax(axis=1))

    def inner_scores(self) -> Array:
        kind, subset = divmod(self.chosen_, len(self.subsets))
        return self._votes(self.panel.inner_scores(self.numbers_[kind]))[subset]

    def predict_all(self, rows: Rows) -> Array:
        """Candidates × samples."""
        each = (self._scores(self.panel.members, number, rows) for number in self.numbers_)
        return np.array([vote.argmax(axis=1) for scores in each for vote in self._votes(scores)])

    def _scores(self, members: Sequence[Step], subgroups: int, rows: Rows) -> Array:
        return np.array([self.panel.scores(member, subgroups, rows) for member in members])

    def _votes(self, scores: Array) -> list[Array]:
        return [tally(scores[subset], self.voting) for subset in self.subsets]


def _candidate_name(step: Step, candidate: int) -> str:
    names = subset_names(step)
    return names[candidate % len(names)] + (", hybrid" if candidate >= len(names) else "")


def describe(fitted: Fitted, result: Result) -> Result:
    name = _candidate_name(fitted.step, fitted.estimator.chosen_)
    return replace(
        result,
        finding=f"Of {count(len(fitted.estimator.subsets), 'combination')}, inner folds chose "
        f"{name}. Wire this node into Evaluate to see them all on held-out samples.",
        summary=name,
        figures={**result.figures, "combination": name},
    )


@dataclass(frozen=True, eq=False)
class Noted:
    predicted: Array
    chosen: int


def note(fitted: Fitted, rows: Rows) -> Noted:
    return Noted(fitted.estimator.predict_all(rows), fitted.estimator.chosen_)


def report(step: Step, tested: HeldOut, notes: Sequence[Noted]) -> Result:
    names, predicted = (
        subset_names(step),
        np.hstack([fold_result.predicted for fold_result in notes]),
    )
    kinds = ("plain", "hybrid")[: len(predicted) // len(names)]
    scores = [tested.scores(candidate) for candidate in predicted]
    wins = np.bincount([fold_result.chosen for fold_result in notes], minlength=len(predicted))
    columns = {"combination": np.array(names), "members": np.array([*map(len, subsets(step))])}
    for title, values in (
        *(
            (CLASS_SCORE_TITLES[score], np.array([each[score] for each in scores]))
            for score in SCORES
        ),
        ("folds won", wins),
    ):
        parts = zip(kinds, np.reshape(values, (len(kinds), -1)), strict=True)
        columns |= {f"{title}, {kind}": part for kind, part in parts}

    balanced = np.reshape([each["balanced_accuracy"] for each in scores], (len(kinds), -1))
    tables, finding = {"combinations": Table.of(columns)}, ""
    if len(kinds) == 2:
        tests = compare_classifiers(tested, list(zip(*np.split(predicted, 2), strict=True)))
        sides = {"first": [f"{n}, plain" for n in names], "second": [f"{n}, hybrid" for n in names]}
        tables["plain_against_hybrid"] = Table.of({**sides, **tests})
        gain = balanced[1] - balanced[0]
        clear = int(((tests["McNemar p, corrected"] < 0.05) & (gain > 0)).sum())
        finding = (
            f"Subgroups clearly help {clear or 'none'} of {count(len(names), 'combination')} "
            f"(mean change {gain.mean():+.2f})."
        )
    return Result(
        finding,
        figures={
            "combinations": len(names),
            "combination": _candidate_name(step, int(wins.argmax())),
        },
        plots=tuple(_charts(np.array(names), columns["members"], kinds, balanced)),
        tables=tables,
    )


def _charts(names: Array, sizes: Array, kinds: tuple[str, ...], balanced: Array) -> Iterator[Plot]:
    """Two charts on one scale, so that every name has room."""
    x = Axis(
        "held-out balanced accuracy (the best of many is partly luck)",
        limits=(float(balanced.min()) - 0.02, float(balanced.max()) + 0.02),
    )
    for title, shown in ("One or two members", sizes <= 2), ("Three or more members", sizes > 2):
        if shown.any():
            at, scores, sides = np.arange(shown.sum()), balanced[:, shown], len(kinds)
            links = np.vstack([scores, np.full(len(at), np.nan)]).T.ravel(), at.repeat(sides + 1)
            groups, hover = (
                Groups(np.arange(sides).repeat(len(at)), kinds),
                np.tile(names[shown], sides),
            )
            points = Points(scores.ravel(), np.tile(at, sides), groups, names=hover)
            y = Axis("members", names[shown], reversed=True)
            yield Plot(title, (Lines(*links, ink="muted", width=1), points), x, y, "Combinations")
