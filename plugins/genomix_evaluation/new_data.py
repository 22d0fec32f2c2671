"""New raw samples, made to look like the data that a model was trained on."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from genomix_desktop.api import (
    SEQUENCES,
    UNLABELLED,
    Array,
    Dataset,
    Estimator,
    Step,
    UserError,
    count,
    listing,
)
from genomix_desktop.api.recipe import digest
from genomix_desktop.learning.cohort import Cohort
from genomix_desktop.learning.linking import own_if_unknown
from genomix_desktop.learning.relatives import families, fingerprints, telling_sets

from .stand_in import StandIn, near_copies, overlap, stand_in, upright

TRANSPOSE_NODE = "transpose"


@dataclass(eq=False)
class NewData:
    """A `replay.NewSamples`."""

    key: str
    table: Dataset
    """The samples as they came: their ids and their columns."""
    parts: Mapping[str, StandIn]
    """By the key of the origin that each stands in for."""
    skipped: tuple[str, ...]
    """Steps that the user put before the new data. The model's own take their place."""

    @classmethod
    def of(
        cls, wired: Sequence[Step], known: Cohort, used: Callable[[], Iterable[str]] = tuple
    ) -> "NewData":
        new, parts = Cohort(wired), {}
        offers, table = {step: new.line_up(step.data()) for step in new.origins}, new.table
        for origin in known.origins:
            model = known.line_up(origin.data())
            fits = {step: overlap(data, model) for step, data in offers.items()}
            step = max(fits, key=fits.__getitem__)
            _refuse_lost_steps(origin, step)
            data = offers.pop(step) if len(offers) > 1 else offers[step]
            if len(new.origins) == 1 and (turned := upright(data, model)) is not data:
                data = table = turned
            parts[origin.key] = stand_in(data, model, used)
        steps = (s for last in wired for s in last.walk() if isinstance(s.spec, Estimator))
        skipped = tuple(dict.fromkeys(step.title for step in steps))
        return cls(digest("new", [step.key for step in wired]), table, parts, skipped)

    def like(self, origin: Step) -> Dataset:
        return self.parts[origin.key].data

    def take(self, rows: Array) -> "NewData":
        parts = {key: replace(part, data=part.data.take(rows)) for key, part in self.parts.items()}
        return NewData(digest(self.key, rows.tolist()), self.table.take(rows), parts, self.skipped)

    @property
    def absent(self) -> list[str]:
        return [str(n) for p in self.parts.values() for n in p.data.features.index[p.absent]]

    @property
    def unlike(self) -> int:
        return max(part.unlike for part in self.parts.values())

    @property
    def notes(self) -> list[str]:
        notes = []
        if absent := self.absent:
            notes.append(
                f"The new data lacks {count(len(absent), 'feature')} of the training data "
                f"({listing(absent)}). Typical training values stand in for them."
            )
        if filled := sum(part.filled for part in self.parts.values()):
            notes.append(f"Typical training values stand in for {count(filled, 'missing value')}.")
        if self.unlike:
            notes.append(
                f"Far outside the training data in most features: {count(self.unlike, 'sample')}. "
                "Check that the units and any logarithm are the same, or do not trust the result."
            )
        if self.skipped:
            notes.append(
                f"The new data was taken from before {listing(self.skipped)}: "
                "the model's own steps, as fitted on the training data, are applied instead."
            )
        return notes

    def labelled_like(self, known: Dataset) -> Dataset:
        """The samples with the training data's classes; any other class counts as unlabelled."""
        column = known.label if known.label in self.table.samples else self.table.label
        table = replace(self.table, label=column, positive=known.positive)
        places = [
            known.classes.index(c) if c in known.classes else UNLABELLED for c in table.classes
        ]
        y = np.take([*places, UNLABELLED], table.y)
        table = replace(table, colour_order=known.colour_order)
        table.__dict__.update(classes=known.classes, y=y)
        return table

    def twins(self, known: Cohort) -> Array:
        """For each new sample, a training row with the very same values, or -1."""
        old, new = (fingerprints(side) for side in self._sides(known))
        rows = {mark: row for row, mark in enumerate(old)}
        named = {pair: row for row, pair in enumerate(zip(known.table.ids, old, strict=True))}
        pairs = zip(self.table.ids, new, strict=True)
        return np.array([named.get(pair, rows.get(pair[1], -1)) for pair in pairs])

    def relatives(self, known: Cohort) -> tuple[Array, Array]:
        """Family numbers of the training samples and of the new ones, in one numbering."""
        old, new = self._sides(known)
        keys = [
            np.concatenate([fingerprints([side[i] for i in some]) for side in (old, new)])
            for some in telling_sets(old)
        ]
        keys += [
            own_if_unknown(np.append(np.arange(len(first)), near_copies(second, first)))
            for first, second in zip(old, new, strict=True)
        ]
        if not (_only_numbered(self.table.ids) and _only_numbered(known.origins[0].data().ids)):
            keys.append(np.concatenate([known.table.ids, self.table.ids]))
        sides = (known.table, self.table), (self.table, known.table)
        patients = pd.concat([_patients(table, other) for table, other in sides])
        keys.append(own_if_unknown(patients.factorize()[0]))
        sequences = [
            Dataset.of(np.vstack([first.values, second.values]), kind=first.kind)
            for first, second in zip(old, new, strict=True)
            if first.kind in SEQUENCES
        ]
        numbers = families(keys, sequences)
        return numbers[: len(known.table)], numbers[len(known.table) :]

    def _sides(self, known: Cohort) -> tuple[list[Dataset], list[Dataset]]:
        """The training samples and the new ones, on the features that both really have."""

        def shared(data: Dataset, origin: Step) -> Dataset:
            kept = ~self.parts[origin.key].absent
            if kept.all():
                return data
            return data.with_values(data.values[:, kept], data.features[kept], data.kind)

        old = [shared(known.line_up(origin.data()), origin) for origin in known.origins]
        return old, [shared(self.like(origin), origin) for origin in known.origins]


def _only_numbered(ids: Array) -> bool:
    """Ids such as S1, S2, S3 only count rows, so two files share them by accident."""
    stem = re.sub(r"\d+$", "", ids[0])
    numbers = [name.removeprefix(stem).lstrip("0") for name in ids]
    return numbers == [str(row + 1) for row in range(len(ids))]


def _patients(table: Dataset, other: Dataset) -> "pd.Series[str]":
    column = other.group if table.group is None and other.group in table.samples else table.group
    return as_typed(table.samples[column] if column else pd.Series([None] * len(table)))


def as_typed(column: "pd.Series[Any]") -> "pd.Series[str]":
    """Text, in which a number that was read as 1.0 is 1 again."""
    return column.astype("string").str.removesuffix(".0")


def _refuse_lost_steps(origin: Step, new: Step) -> None:
    """Replay starts at an origin, so what was done to the values before it cannot be redone."""

    def changes(step: Step) -> list[Step]:
        return [s for s in step.history() if isinstance(s.spec, Estimator) and not s.is_model]

    def turned(step: Step) -> bool:
        return sum(s.spec.id == TRANSPOSE_NODE for s in step.history()) % 2 == 1

    if [s.spec.id for s in changes(origin)] == [s.spec.id for s in changes(new)]:
        return
    if changes(origin) and turned(origin) and not turned(new):
        raise UserError(
            "This model is of the genes or other features, which Transpose put in place of the "
            "samples, so it cannot be applied to new samples. Use a model of the samples, without "
            "Transpose. If Transpose only mends a table that was read sideways, move it straight "
            "after the data is loaded."
        )
    late = origin if changes(origin) else new
    raise UserError(
        f"{listing(s.title for s in changes(late))} changed the values before {late.title}, "
        f"so training data and new data cannot be treated alike. Move {late.title} earlier, "
        "straight after the data is loaded."
    )
