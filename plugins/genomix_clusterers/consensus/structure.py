"""What the test for structure is run on."""

import numpy as np

from genomix_desktop.api import Array, Step
from genomix_desktop.learning import Training
from genomix_desktop.stats import one_of_each

from ..prepared import outlying_rows, prepared_values


def tested_values(consensus: Step, training: Training) -> Array | None:
    """The prepared values of one sample of each group, without the outliers."""
    values = prepared_values(consensus, training)
    if values is None:
        return None
    # Replicates lie close together whether or not there are subtypes.
    once = one_of_each(training.row_groups, training.context.rng("one of each"))
    if (outlying := outlying_rows(consensus, training)) is not None:
        once = once[~outlying[once]]
    return values if len(once) == len(values) else np.asarray(values[once])
