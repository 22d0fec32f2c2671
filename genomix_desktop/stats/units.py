"""Whether features can be compared as they are.

In one unit, such as log expression, a large spread is a sign of signal and is worth keeping. In
mixed units it says only that one feature was measured in millimetres and another in metres.
"""

import numpy as np

from ..api import Array

UNEVEN = 10


def in_mixed_units(spreads: Array) -> bool:
    """From each feature's standard deviation: are they far apart, or does one drown the rest?"""
    spreads = np.asarray(spreads[spreads > 0], dtype=float)
    if not len(spreads):
        return False
    low, middle, high = np.quantile(spreads, [0.1, 0.5, 0.9], method="nearest")
    drowns = spreads.max() > UNEVEN * middle and 2 * spreads.max() ** 2 > (spreads**2).sum()
    return bool(high > UNEVEN * low or drowns)
