"""The samples that a set of chains have in common, lined up by id."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, reduce

import numpy as np
import pandas as pd

from ..api import Array, Dataset, Step, UserError, listing
from ..api.recipe import digest
from ..stats.linking import linked, own_if_unknown

RELATED = "related samples"
"""A group column that stands for several others, or for what only an earlier origin could see."""


class Cohort:
    """Row filters have already run here, before any split. Rows are positions in `table`."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = tuple(steps)
        self.key = digest(list(_sample_sources(steps)))
        self.origins = list({s.key: s for top in steps for s in top.walk() if s.is_origin}.values())

    def __reduce__(self) -> tuple[type["Cohort"], tuple[tuple[Step, ...]]]:
        return Cohort, (self.steps,)

    @cached_property
    def table(self) -> Dataset:
        """Ids, labels and other sample columns, with no features."""
        chains = {tuple(_sample_sources([step])): step for step in self.steps}
        tables = [
            join_samples([source.data() for source in _sample_sources([step]).values()])
            for step in chains.values()
        ]
        labelled = [table for table in tables if table.label]
        if len(labels := {table.label for table in labelled}) > 1:
            raise UserError(
                f"The wired chains use different label columns ({listing(sorted(map(str, labels)))}"
                "). Give them the same one."
            )
        joined = join_samples(tables)
        # Each chain learns from its own class codes, and is scored against the cohort's.
        if any(not np.array_equal(_line_up(t, joined).y, joined.y) for t in labelled):
            raise UserError(
                f"The wired chains differ in which samples have a {joined.label}, or in the "
                "positive class. Give them the same labels."
            )
        if any(each.informed for step in self.steps for each in step.walk()):
            return replace(joined, seen=joined.seen.union(joined.samples.columns))
        return joined

    @cached_property
    def avoids_homologues(self) -> bool:
        """A clustering that no outcome guides is looking for the families of sequences."""
        clusters = all(step.spec.gives == "clustering" for step in self.steps)
        return not clusters or any(step.supervised for step in self.steps)

    def refuse_reading_outcome(self, step: Step) -> None:
        if outcome := set(step.columns_in(self.table)) & set(self.table.outcome.columns):
            raise UserError(
                f"{step.title} reads “{listing(outcome)}” of every sample, held out or not, so it "
                "cannot be the outcome. Choose another outcome, or another column to read."
            )

    def line_up(self, data: Dataset) -> Dataset:
        """These samples of a data set that has them all, in this order."""
        return _line_up(data, self.table)


def seen_columns(chain: Step) -> set[str]:
    """The sample columns that shaped what this chain gives, whether or not folds can redo that."""
    seen = set(Cohort([chain]).table.seen)
    for step in (step for step in chain.walk() if step.sees_samples):
        table = Cohort([step]).table
        seen.update(table.samples.columns if step.reads_table else step.columns_in(table))
        seen.update(table.outcome.columns if step.sees_outcome else ())
    return seen


def _sample_sources(steps: Sequence[Step]) -> dict[str, Step]:
    """The last step on each branch that has a sample table of its own, by key."""

    def through(step: Step) -> tuple[Step, ...]:
        return () if step.brings_samples else step.feeders

    return {s.key: s for step in steps for s in step.walk(through) if s.brings_samples}


def _line_up(data: Dataset, like: Dataset) -> Dataset:
    if data.samples.index.equals(like.samples.index):
        return data
    return select_samples(data, data.samples.index.get_indexer(like.samples.index))


def select_samples(data: Dataset, rows: Array) -> Dataset:
    """These samples, by position. Unlike `take`, it forgets a class that no sample is left in."""
    return replace(data, values=data.values[rows], samples=data.samples.take(rows))


def _without_features(data: Dataset) -> Dataset:
    return data.with_values(np.empty((len(data), 0)), data.features.iloc[:0], data.kind)


def keep_together(data: Dataset, groupings: Sequence[pd.Series | Array]) -> Dataset:
    """The data, grouped so that samples which share a value in any grouping share a fold.

    A group takes its name from the first grouping, or else from its first sample.
    """
    codes = np.array([pd.factorize(np.asarray(grouping))[0] for grouping in groupings])
    group = linked([own_if_unknown(each) for each in codes])
    _, first, inverse = np.unique(group, return_index=True, return_inverse=True)
    names = np.where(codes[0] < 0, data.ids, np.asarray(groupings[0]).astype(str))[first[inverse]]
    return replace(data, samples=data.samples.assign(**{RELATED: names}), group=RELATED)


def join_samples(parts: Sequence[Dataset]) -> Dataset:
    """The samples that all parts have, with every column and no features."""
    joined, *others = map(_without_features, parts)
    for part in others:
        shared = joined.samples.index.isin(part.samples.index)
        if not shared.any():
            raise UserError(
                f"The wired data sets share no sample id (one has {listing(joined.ids, 2)}; "
                f"the other has {listing(part.ids, 2)}). Give the samples the same ids in both, "
                "or use Stack to put different samples in one data set."
            )
        joined = select_samples(joined, np.flatnonzero(shared))
        part = _line_up(part, joined)
        _check_labels_agree(joined, part)
        joined = _join_columns(joined, part)
    return joined


def _check_labels_agree(one: Dataset, other: Dataset) -> None:
    if one.label is None or one.label != other.label:
        return
    ours, theirs = (np.array([*data.classes, ""])[data.y] for data in (one, other))
    differ = (ours != theirs) & (ours != "") & (theirs != "")
    if differ.any():
        raise UserError(
            f"The wired data sets disagree on the {one.label} of {listing(one.ids[differ], 3)}. "
            "Check that these ids name the same samples, or take the label off one data set "
            "with Choose label."
        )


def _join_columns(one: Dataset, other: Dataset) -> Dataset:
    """Two tables of the same rows. The first with a label wins where their columns clash."""
    first, second = (
        (other, one) if other.outcome.columns and not one.outcome.columns else (one, other)
    )
    extra = second.samples.drop(columns=first.samples.columns, errors="ignore")
    joined = replace(
        first,
        samples=pd.concat([first.samples, extra], axis=1),
        batches=tuple(dict.fromkeys(first.batches + second.batches)),
        covariates=tuple(dict.fromkeys(first.covariates + second.covariates)),
        split=first.split or second.split,
        failed=tuple(dict(first.failed + second.failed).items()),
        failed_reviewed=not (first.undecided or second.undecided),
        seen=first.seen | second.seen,
        made_columns=first.made_columns | second.made_columns.intersection(extra.columns),
    )
    if second.group:
        ours = [first.samples[first.group]] if first.group else []
        theirs, group = second.samples[second.group], first.group or second.group
        fits = joined.samples[group].equals(theirs)
        joined = replace(joined, group=group) if fits else keep_together(joined, [*ours, theirs])
    # The rows may be a fold that lacks a class, which must not shift the others' codes.
    return joined.coded_as(first.classes, first.y)


def distinct_ids(indexes: Sequence[pd.Index]) -> pd.Index:
    """The ids of several parts, end to end. One that repeats gets its part's number."""
    ids = indexes[0].append(list(indexes[1:]))
    numbers = np.repeat(np.arange(len(indexes)) + 1, [len(index) for index in indexes])
    while (repeated := ids.duplicated(keep=False)).any():
        marked = zip(ids, numbers, repeated, strict=True)
        ids = pd.Index([f"{name} ({n})" if twice else name for name, n, twice in marked])
    return ids


def join_features(parts: Sequence[Dataset], recipe: Step) -> Dataset:
    """Data sets over the same rows, side by side."""
    if any(part.values.dtype == object for part in parts):
        raise UserError(f"{recipe.title} needs numbers. Put an encoder after the sequences.")
    if not all(part.samples.index.equals(parts[0].samples.index) for part in parts):
        raise UserError(f"{recipe.title} needs the same samples on each of its wires.")
    features = pd.concat([part.features for part in parts])
    features.index = distinct_ids([part.features.index for part in parts])
    kinds = {part.kind for part in parts}
    kind = kinds.pop() if len(kinds) == 1 else "continuous"
    table = reduce(_join_columns, map(_without_features, parts))
    return table.with_values(np.hstack([part.values for part in parts]), features, kind, recipe)
