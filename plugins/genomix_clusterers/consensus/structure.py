"""What the test for structure is run on: the prepared data, before any choice among features.

So no filter, reduction or number of clusters that the consensus tried can flatter the p-value.
"""

import numpy as np

from genomix_desktop.api import SEQUENCES, Array, Step
from genomix_desktop.learning import Training, effect_of, is_prepared, steps_before
from genomix_desktop.stats import one_of_each


def tested_values(consensus: Step, training: Training) -> Array | None:
    """One sample of each group. None if a sample column had a hand in the data."""

    def chooses(step: Step) -> bool:
        learned = getattr(step.spec, "learns", False) and effect_of(step) != "keeps"
        return bool(step.ranges or step.sees_samples or learned)

    ends = steps_before(consensus, chooses, lambda step: is_prepared(training.data(step)))
    if training.samples.seen or any(step.supervised for step in ends):
        return None
    # Branches that part after a common start are tested at that start.
    keys = {step.key for step in ends}
    starts = [s for s in ends if not any(e.key in keys for e in list(s.walk())[:-1])]
    found = map(training.data, starts)
    parts = [data.values for data in found if data.kind not in SEQUENCES and not data.has_missing]
    if not parts:
        return None
    # Replicates lie close together whether or not there are subtypes.
    once = one_of_each(training.row_groups, training.context.rng("one of each"))
    values = parts[0] if len(parts) == 1 else np.hstack(parts)
    return values if len(once) == len(values) else values[once]
