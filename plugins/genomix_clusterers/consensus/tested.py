"""What the test for structure is run on: the prepared data, before any choice among features.

So no filter, reduction or number of clusters that the consensus tried can flatter the p-value.
"""

from collections.abc import Sequence

import numpy as np

from genomix_desktop.api import SEQUENCES, Array, Dataset, Step, Transformer
from genomix_desktop.learning.draws import families_of, one_of_each
from genomix_desktop.learning.replay import Training


def tested_values(members: Sequence[Step], training: Training) -> Array | None:
    """One sample of each set of relatives. None if the labels had a hand in the data."""
    steps = {step.key: step for step in (_prepared(member, training) for member in members)}
    if training.samples.seen or any(step.sees_labels for step in steps.values()):
        return None
    # Branches that part after a common start are tested at that start.
    starts = [s for s in steps.values() if not any(e.key in steps for e in list(s.walk())[:-1])]
    parts = [data.values for data in map(training.data, starts) if _is_plain(data)]
    if not parts:
        return None
    # Replicates lie close together whether or not there are subtypes.
    once = one_of_each(families_of(training), training.context.rng("one of each"))
    values = parts[0] if len(parts) == 1 else np.hstack(parts)
    return values if len(once) == len(values) else values[once]


def _prepared(member: Step, training: Training) -> Step:
    path = [member]
    while path[-1].feeders and (path[-1].is_model or len(path[-1].feeders) == 1):
        path.append(path[-1].feeders[0])
    last, *later = (step for step in reversed(path) if not step.is_model)
    for step in later:
        data = training.data(last)
        ready = _is_plain(data) and data.kind != "counts"
        if ready and (step.ranges or _chooses(step, data, training)):
            break
        last = step
    return last


def _is_plain(data: Dataset) -> bool:
    return data.kind not in SEQUENCES and not data.has_missing


def _chooses(step: Step, before: Dataset, training: Training) -> bool:
    """Whether the step looks at the samples to pick or mix features."""
    if not isinstance(step.spec, Transformer) or not step.spec.learns:
        return False
    return step.fits_labels or not training.data(step).features.index.equals(before.features.index)
