"""Replay: fit a recipe on some rows alone, and apply it to others.

    everyone = Training.on([chain], context)
    fitted = everyone.subset(train).fit(chain)      # every step, and any search, is refitted
    fitted.predict(test)

Rows are always positions in the cohort. Fits and outputs are kept in the context's cache under the
step's key and the rows, so chains and trials that share a prefix compute it once.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, TypeAlias, TypeVar

import numpy as np

from ..api import UNLABELLED, Array, Context, Dataset, Estimator, Step
from ..api.recipe import digest
from .cohort import Cohort, join_features
from .estimators import NO_REPEATS, Repeats, blaming, build, check_input, class_scores, dense, teach
from .neighbours import nearest, neighbour_vote
from .relatives import related_samples
from .search import search
from .trials import Search

T = TypeVar("T")

LARGEST_KEPT_COPY = 500_000
"""Bytes. Rows of a smaller matrix are kept once taken, since their sample table is the cost."""


class NewSamples(Protocol):
    """Samples from outside the cohort."""

    key: str

    def like(self, origin: Step) -> Dataset:
        """The new samples, with the features of this origin in its order."""


@dataclass(frozen=True, eq=False)
class Altered:
    """Rows of the cohort, changed on leaving any of these nodes. Nothing of them is cached."""

    rows: Array
    nodes: frozenset[str]
    change: Callable[[Dataset], Dataset]
    key: str


Batch: TypeAlias = Array | NewSamples | Altered
"""Samples to apply a fitted chain to: rows of the cohort, or new ones."""


def _batch_key(batch: Batch) -> str:
    if isinstance(batch, np.ndarray):
        return hashlib.blake2b(batch.astype(np.int64).tobytes(), digest_size=16).hexdigest()
    return batch.key


@dataclass(frozen=True, eq=False)
class Training:
    """The rows that chains may learn from."""

    cohort: Cohort
    context: Context
    rows: Array
    seed: int
    parent: Training | None = None
    only_chooses: bool = False
    to_forget: list[object] | None = None
    """Within `briefly`, the cache's keys that will go."""

    @classmethod
    def on(cls, steps: Sequence[Step], context: Context) -> Training:
        """All the samples that these steps share."""
        cohort = Cohort(steps)
        return cls(cohort, context, np.arange(len(cohort.table)), context.seed_for("fit"))

    def subset(self, rows: Array, seed: int | None = None) -> Training:
        """An outer fold or a bootstrap (rows may repeat): everything that learns is refitted."""
        seed = self.seed if seed is None else seed
        return replace(self, rows=rows, seed=seed, parent=self, only_chooses=False)

    @contextmanager
    def briefly(self, rows: Array, seed: int | None = None) -> Iterator[Training]:
        """A `subset` that is used once: its fits leave the cache when the block ends."""
        keys: list[object] = []
        try:
            yield replace(self.subset(rows, seed), to_forget=keys)
        finally:
            for key in keys:
                self.context.cache.pop(key, None)

    def inner(self, rows: Array) -> Training:
        """Some of these rows, for a fold that only chooses: label-free steps are not refitted."""
        return replace(self, rows=rows, parent=self, only_chooses=True)

    def fit(self, step: Step) -> Fitted:
        """The step and all before it, fitted here. A wired optimizer searches first."""
        if self.parent is not None:
            shared = self.only_chooses and step.spec.gives == "data" and not step.sees_labels
            if shared or not step.learns:
                return self.parent.fit(step)
        if step.optimizer is None:
            return Fitted(step, self)
        found = self.remember((step.key, "search"), lambda: search(step, self))
        return Fitted(step.configured(found.best.config), self, found)

    def data(self, step: Step) -> Dataset:
        """What a step that gives data makes of these rows."""
        return self.fit(step).transform(self.rows)

    @cached_property
    def samples(self) -> Dataset:
        """Ids and labels of these rows, with no features."""
        return self.cohort.table.take(self.rows)

    @cached_property
    def labelled(self) -> Array:
        """The rows that have a class."""
        return np.asarray(self.rows[self.cohort.table.y[self.rows] != UNLABELLED])

    @cached_property
    def repeats(self) -> Repeats:
        return Repeats.of(self.rows)

    @cached_property
    def relatives(self) -> Array:
        """For each row of the cohort, a number that it shares with its relatives."""
        if self.parent is not None:
            return self.parent.relatives
        return self.remember(("relatives",), lambda: related_samples(self.cohort))

    @cached_property
    def key(self) -> str:
        borrowed = self.parent.key if self.parent and self.only_chooses else ""
        return digest(self.cohort.key, _batch_key(self.rows), self.seed, borrowed)

    def remember(self, key: tuple[object, ...], compute: Callable[[], T]) -> T:
        """`compute()`, once for these rows and this key."""
        value: T | None = self.context.cache.get((self.key, *key))
        if value is None:
            value = compute()
            if not self.context.partial:
                self._keep(key, value)
        return value

    def _keep(self, key: tuple[object, ...], value: object) -> None:
        self.context.cache[self.key, *key] = value
        if self.to_forget is not None:
            self.to_forget.append((self.key, *key))

    def places(self, batch: Batch) -> Array | None:
        """Where each row of the batch is among these rows; None unless all of them are."""
        if not isinstance(batch, np.ndarray):
            return None
        if batch is self.rows or np.array_equal(batch, self.rows):
            return np.arange(len(batch))
        places: Array = self._place_of_row[batch]
        return None if places.min(initial=0) < 0 else places

    @cached_property
    def _place_of_row(self) -> Array:
        places = np.full(len(self.cohort.table), -1)
        places[self.rows] = np.arange(len(self.rows))
        return places

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


def data_of(step: Step, context: Context) -> Dataset:
    """What a step that gives data makes of all its samples."""
    return Training.on([step], context).data(step)


@dataclass(frozen=True, eq=False)
class Fitted:
    """A step fitted on some rows. Nothing is computed until it is asked for."""

    step: Step
    """With the values that a search chose, if there was one."""
    training: Training
    search: Search | None = None

    @property
    def estimator(self) -> Any:
        return self._fit[0]

    @cached_property
    def input(self) -> Dataset:
        """The training rows as the estimator saw them."""
        feeder, training = self._feeders[0], self.training
        if feeder.training is training or feeder.output.values.nbytes > LARGEST_KEPT_COPY:
            return feeder.transform(training.rows)
        return training.remember((feeder.step.key, "part"), lambda: feeder.transform(training.rows))

    @cached_property
    def output(self) -> Dataset:
        """The training rows as this step passes them on."""
        step, training = self.step, self.training
        if step.is_origin:
            return training.remember((step.key, "rows"), lambda: self._own_samples)
        if not isinstance(step.spec, Estimator):
            return self._pass_on(training.rows)
        stored = step.outputs.data() if step.outputs and training.parent is None else None
        if stored is not None and stored.samples.index.equals(training.samples.samples.index):
            return step.data()
        output = self._fit[1]
        assert output is not None
        return output

    @cached_property
    def clusters(self) -> Array:
        """Each training row's cluster, from 0; -1 is noise."""
        if hasattr(self.estimator, "labels_"):
            return np.asarray(self.estimator.labels_)[self._repeats.which]
        with blaming(self.step):
            return np.asarray(self.estimator.predict(self._inputs_for(self.training.rows)))

    def transform(self, batch: Batch) -> Dataset:
        """What this step, which gives data, makes of the batch."""
        if batch is self.training.rows:
            return self.output
        if isinstance(batch, Altered):
            if self.step.node in batch.nodes:
                return batch.change(self.transform(batch.rows))
            return self.transform(batch.rows) if self.step.is_origin else self._transform(batch)
        places = self.training.places(batch)
        if places is not None:
            return self.output.take(places)
        key = (self.step.key, "transform", _batch_key(batch))
        return self.training.remember(key, lambda: self._transform(batch))

    def predict(self, batch: Batch) -> Array:
        """Class codes or cluster numbers."""
        if self.step.spec.gives == "clustering":
            places = self.training.places(batch)
            if places is not None:
                return np.asarray(self.clusters[places])
        with blaming(self.step):
            if hasattr(self.estimator, "predict"):
                return np.asarray(self.estimator.predict(self._inputs_for(batch)))
            key = (self.step.source.key, "neighbours", _batch_key(batch))
            neighbours = self.training.remember(
                key, lambda: nearest(self.input.values, self._inputs_for(batch))
            )
            return neighbour_vote(self.clusters, neighbours)

    def scores(self, batch: Batch) -> Array:
        """A classifier's support for each class: one column a class, each row summing to 1."""
        classes = len(self.training.cohort.table.classes)
        with blaming(self.step):
            return class_scores(self.estimator, self._inputs_for(batch), classes)

    @property
    def _spec(self) -> Estimator:
        assert isinstance(self.step.spec, Estimator)
        return self.step.spec

    @cached_property
    def _feeders(self) -> list[Fitted]:
        steps = self.step.sources if isinstance(self.step.spec, Estimator) else self.step.feeders
        return [self.training.fit(step) for step in steps]

    @cached_property
    def _own_samples(self) -> Dataset:
        return self.training.cohort.line_up(self.step.data())

    @cached_property
    def _fit(self) -> tuple[Any, Dataset | None]:
        with blaming(self.step):
            return self.training.remember((self.step.key, "fit"), self._learn)

    def _learn(self) -> tuple[Any, Dataset | None]:
        step, training = self.step, self.training
        training.context.check()
        if self._spec.takes_chains:
            return build(step, training.seed).fit(step, training), None

        data, memo_key = self.input, (step.spec.id, step.source.key, step.fits_labels)
        memo = training.context.cache.get((training.key, *memo_key), {})
        remembered = len(memo)
        learned = teach(step, data, self._repeats, training.seed, training.context, memo)
        if len(memo) > remembered:
            training._keep(memo_key, memo)
        return learned

    @property
    def _repeats(self) -> Repeats:
        return self.training.repeats if "sample_weight" in self._spec.needs else NO_REPEATS

    def _inputs_for(self, batch: Batch) -> Any:
        if self._spec.takes_chains:
            return batch
        data = self._feeders[0].transform(batch)
        check_input(self.step, data)
        return data.values

    def _transform(self, batch: Batch) -> Dataset:
        if self.step.is_origin:
            assert not isinstance(batch, np.ndarray | Altered)
            return batch.like(self.step)
        if not isinstance(self.step.spec, Estimator):
            return self._pass_on(batch)
        data = self._feeders[0].transform(batch)
        check_input(self.step, data)
        with blaming(self.step):
            values = dense(self.estimator.transform(data.values))
        return data.with_values(values, self.output.features, self.output.kind, self.step)

    def _pass_on(self, batch: Batch) -> Dataset:
        """A join, or a change of rows, which new samples skip."""
        parts = [feeder.transform(batch) for feeder in self._feeders]
        if not self.step.brings_samples:
            return join_features(parts, self.step)
        if not isinstance(batch, np.ndarray):
            return parts[0]
        own = self._own_samples
        table = replace(own, values=own.values[:, :0], features=own.features.iloc[:0]).take(batch)
        return table.with_values(parts[0].values, parts[0].features, parts[0].kind, self.step)
