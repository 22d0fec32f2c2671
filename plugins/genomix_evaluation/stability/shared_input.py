"""The matrix on which all pipelines are compared, and which is tested for structure.

Each pipeline's own space would flatter it: t-SNE draws tight islands even of noise.
"""

from typing import NamedTuple

from genomix_desktop.api import Array, Step
from genomix_desktop.learning import (
    Training,
    is_prepared,
    known_features,
    last_shared,
    mixes_features,
    steps_before,
)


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
    seen = bool(training.samples.seen)
    step = last_shared(
        steps_before(search, lambda s: s.ranges or s.supervised or mixes_features(s))
    )
    if step and is_prepared(data := training.data(step)):
        return SharedInput(data.values, known_features(step, training).values, seen, step)
    values = known_features(search, training).values
    return SharedInput(values, values, seen or search.supervised)
