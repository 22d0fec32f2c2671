"""The matrix on which all pipelines are compared, and which is tested for structure.

Each pipeline's own space would flatter it: t-SNE draws tight islands even of noise.
"""

from typing import NamedTuple

from genomix_desktop.api import SEQUENCES, Array, Step, Transformer, UserError
from genomix_desktop.learning.known_features import known_features
from genomix_desktop.learning.replay import Training


class SharedInput(NamedTuple):
    values: Array
    unscaled: Array
    """The same features in their own units, which tell the test which of them vary most."""
    saw_labels: bool
    step: Step | None = None
    """The step that gives them, if a single one does."""


def shared_input(search: Step, training: Training) -> SharedInput:
    """The last step before any range that all chains go through, whose features are still those
    that were measured. Chains that share none are compared on all their features side by side."""
    paths = [{step.key for step in chain.walk()} for chain in search.feeders]
    seen = bool(training.samples.seen)
    for step in reversed(list(search.feeders[0].walk())):
        everywhere = all(step.key in path for path in paths)
        fixed = step.spec.gives == "data" and not step.tunable() and not step.sees_labels
        if everywhere and fixed and _as_measured(step, training):
            data = training.data(step)
            if data.kind not in (*SEQUENCES, "counts") and not data.has_missing:
                return SharedInput(data.values, known_features(step, training).values, seen, step)
    values = known_features(search, training).values
    return SharedInput(values, values, seen or search.sees_labels)


def _as_measured(step: Step, training: Training) -> bool:
    """Whether no step so far has learned to mix features into components."""
    if not all(_as_measured(feeder, training) for feeder in step.feeders):
        return False
    if not isinstance(step.spec, Transformer) or not step.spec.learns:
        return True
    try:
        before, after = training.data(step.source), training.data(step)
    except UserError:
        return False
    return before.kind in SEQUENCES or bool(after.features.index.isin(before.features.index).all())
