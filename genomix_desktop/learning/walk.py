"""One walk of a recipe finds the data before any kind of step: a range, a filter or a PCA."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.base import OneToOneFeatureMixin

from ..api import SEQUENCES, Array, Dataset, Effect, Estimator, Step, Transformer, UserError
from .cohort import join_features
from .training import TrainingRows

COMPARED = 200
"""This many features are enough to tell a change of units from a normalisation."""


def steps_before(
    chain: Step, stop: Callable[[Step], object], ready: Callable[[Step], bool] = lambda step: True
) -> list[Step]:
    """On each branch, the last step that gives data before a model or a step to `stop` at.

    The walk goes on past such a step while what it would be left with is not `ready`.
    """

    def visit(step: Step) -> tuple[list[Step], bool]:
        if step.is_origin:
            return [step], True
        branches = [visit(feeder) for feeder in step.feeders]
        ends = list({end.key: end for ends, _ in branches for end in ends}.values())
        going = not step.is_model and all(going for _, going in branches)
        return (
            ([step], True)
            if going and not (stop(step) and all(map(ready, ends)))
            else (ends, False)
        )

    return visit(chain)[0]


def last_shared(steps: Sequence[Step]) -> Step | None:
    """The last step that all of these are, or went through."""
    paths = [{earlier.key for earlier in step.walk()} for step in steps]
    shared = [step for step in steps[0].walk() if all(step.key in path for path in paths)]
    return shared[-1] if shared else None


def effect_of(step: Step) -> Effect:
    """What the step does to the features. Unless it is declared, scikit-learn's mixins tell."""
    spec = step.spec
    if not isinstance(spec, Transformer):
        return "keeps"
    if spec.effect:
        return spec.effect
    code = spec.resolve()
    if hasattr(code, "get_support"):
        return "selects"
    one_to_one = isinstance(code, type) and issubclass(code, OneToOneFeatureMixin)
    # What a fixed rule makes, such as k-mers, has names that users know.
    return "keeps" if one_to_one or not spec.learns or spec.accepts == SEQUENCES else "mixes"


def mixes_features(step: Step) -> bool:
    return effect_of(step) == "mixes"


def is_prepared(data: Dataset) -> bool:
    """Whether distances between its samples mean something."""
    return data.kind not in (*SEQUENCES, "counts") and not data.has_missing


def known_features(chain: Step, training: TrainingRows) -> Dataset:
    """The training rows as they were before any step mixed their features: genes, not components.

    They are encoded, filtered, imputed and normalised as the chain had them, but keep their own
    units where it only rescaled them. Of several members, it is the data that all of them share.
    """
    ends = steps_before(chain, mixes_features)
    members = any(step.is_model and len(step.feeders) > 1 for step in chain.walk())
    if members and (shared := last_shared(ends)) and is_prepared(training.data(shared)):
        ends = [shared]
    parts = [_in_own_units(end, training) for end in ends]
    if any(part.kind in SEQUENCES for part in parts):
        raise UserError(f"{chain.title} has no numbers to describe. Put an encoder before it.")
    data = parts[0] if len(parts) == 1 else join_features(_each_once(ends, parts), chain)
    if not data.has_missing:
        return data
    known = np.isfinite(data.values)
    means = data.values.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
    return data.with_values(np.where(known, data.values, means), data.features, data.kind)


def _each_once(ends: Sequence[Step], parts: Sequence[Dataset]) -> list[Dataset]:
    """Branches of one table hold many of the same features, and each should be ranked once."""
    taken: dict[frozenset[str], list[str]] = {}
    unique = []
    for end, data in zip(ends, parts, strict=True):
        names = taken.setdefault(frozenset(s.key for s in end.walk() if s.is_origin), [])
        new = ~data.features.index.isin(names)
        names += data.features.index.tolist()
        unique.append(data.with_values(data.values[:, new], data.features[new], data.kind))
    return unique


def _in_own_units(step: Step, training: TrainingRows) -> Dataset:
    parts = [_in_own_units(feeder, training) for feeder in step.feeders]
    if parts and not isinstance(step.spec, Estimator):
        return parts[0] if len(parts) == 1 else join_features(parts, step)
    after = training.data(step)
    if not parts or parts[0].kind in SEQUENCES:
        return after
    before = parts[0]
    places = before.features.index.get_indexer(after.features.index)
    if (places < 0).any() or not _only_rescaled(before.values, places, after.values):
        return after
    whole = np.array_equal(places, np.arange(len(before.features)))
    values = before.values if whole else before.values[:, places]
    return after.with_values(values, after.features, before.kind, before.recipe if whole else step)


def _only_rescaled(before: Array, places: Array, after: Array) -> bool:
    """Whether each feature is a rising straight-line function of what it was."""
    drawn = np.unique(np.linspace(0, len(places) - 1, COMPARED).astype(int))
    pair = np.array([before[:, places[drawn]], after[:, drawn]], dtype=float)
    if not np.isfinite(before.sum(dtype=float)):
        return False
    pair -= pair.min(axis=1, keepdims=True)
    pair /= np.maximum(pair.max(axis=1, keepdims=True), 1e-300)
    return bool(np.allclose(pair[0], pair[1], atol=1e-4))
