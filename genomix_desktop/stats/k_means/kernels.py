"""The compiled loops of K-means: those that small and sketched data share, then those of each.

Nearly every first run waits for some of them to compile. So they get their arrays from the caller
and are plain loops: an allocation or an array expression costs the compiler more than a loop does.
They share a file because numba's cache does not notice a change to a kernel in another.
"""

import numpy as np
from numba import njit

from ...api import Array

_kernel = njit(nogil=True, cache=True, fastmath=True, error_model="numpy", no_cfunc_wrapper=True)


@_kernel
def draw(seed: int, out: Array) -> None:
    """What `RandomState(seed).random` gives. Making one of those costs more than a small fit."""
    np.random.seed(seed)
    for place in range(out.shape[0]):
        out[place] = np.random.random()


@_kernel
def pick(weights: Array, closest: Array, draws: Array, pull: Array, out: Array) -> None:
    """A row for each uniform number, with chances in proportion to `weights` × `closest`."""
    total = 0.0
    for row in range(pull.shape[0]):
        total += weights[row] * closest[row]
        pull[row] = total
    for attempt in range(draws.shape[0]):
        low, high = 0, pull.shape[0] - 1
        while low < high:
            middle = (low + high) >> 1
            if pull[middle] > draws[attempt] * total:
                high = middle
            else:
                low = middle + 1
        out[attempt] = low


@_kernel
def regroup(values: Array, weights: Array, best: Array, own: Array, sums: Array) -> bool:
    """Move the rows from their `own` clusters (at first -1) to their `best`. Says if any moved.

    A cluster's `sums` are those of its weighted rows, and last that of their weights.
    """
    columns, changed = values.shape[1], False
    for row in range(values.shape[0]):
        old, new = own[row], best[row]
        if new != old:
            weight = weights[row]
            if old >= 0:
                sums[old, columns] -= weight
                for column in range(columns):
                    sums[old, column] -= weight * values[row, column]
            sums[new, columns] += weight
            for column in range(columns):
                sums[new, column] += weight * values[row, column]
            own[row], changed = new, True
    return changed


@_kernel
def recentre(sums: Array, centres: Array) -> None:
    """Each centre to its cluster's mean. One that drew no row stays."""
    columns = centres.shape[1]
    for centre in range(centres.shape[0]):
        if sums[centre, columns] > 1e-9:
            for column in range(columns):
                centres[centre, column] = sums[centre, column] / sums[centre, columns]


@_kernel
def _measure(turned: Array, point: Array, out: Array) -> None:
    """Every row's squared distance from one point."""
    for row in range(out.shape[0]):
        out[row] = 0.0
    for column in range(turned.shape[0]):
        place = point[column]
        for row in range(out.shape[0]):
            gap = turned[column, row] - place
            out[row] += gap * gap


@_kernel
def spread(
    values: Array,
    turned: Array,
    weights: Array,
    draws: Array,
    scratch: Array,
    candidates: Array,
    chosen: Array,
) -> None:
    closest, trial, kept, pull = scratch[0], scratch[1], scratch[2], scratch[3]
    rows = values.shape[0]
    for start in range(chosen.shape[0]):
        for row in range(rows):
            closest[row] = 1.0
        used, tries = 0, 1
        for centre in range(chosen.shape[1]):
            pick(weights, closest, draws[start][used : used + tries], pull, candidates)
            least = 1e308
            for attempt in range(tries):
                _measure(turned, values[candidates[attempt]], trial)
                error = 0.0
                for row in range(rows):
                    distance, before = trial[row], closest[row]
                    trial[row] = distance = before if centre and before < distance else distance
                    error += weights[row] * distance
                if attempt == 0 or error < least:
                    least, chosen[start, centre] = error, candidates[attempt]
                    trial, kept = kept, trial
            closest, kept = kept, closest
            used, tries = used + tries, candidates.shape[0]


@_kernel
def lloyd(
    values: Array,
    turned: Array,
    weights: Array,
    sets: Array,
    steps: int,
    own: Array,
    sums: Array,
    trial: Array,
    least: Array,
    best: Array,
    errors: Array,
) -> None:
    for member in range(sets.shape[0]):
        for step in range(steps + 1):
            for centre in range(sets.shape[1]):
                _measure(turned, sets[member, centre], trial)
                for row in range(best.shape[0]):
                    distance, record, holder = trial[row], least[row], best[row]
                    nearer = (centre == 0) | (distance < record)
                    best[row] = centre if nearer else holder
                    least[row] = distance if nearer else record
            if not regroup(values, weights, best, own[member], sums[member]) or step == steps:
                break
            recentre(sums[member], sets[member])
        error = 0.0
        for row in range(best.shape[0]):
            error += weights[row] * least[row]
        errors[member] = error


@_kernel
def sketch(points: Array, mean: Array, unit: float, out: Array, lengths: Array) -> None:
    """The points about the mean and in this unit, and their squared lengths."""
    for row in range(points.shape[0]):
        length = 0.0
        for column in range(points.shape[1]):
            place = (points[row, column] - mean[column]) / unit
            out[row, column] = place
            length += place * place
        lengths[row] = length


@_kernel
def _squared(first: Array, i: int, second: Array, j: int) -> float:
    total = 0.0
    for column in range(first.shape[1]):
        gap = first[i, column] - second[j, column]
        total += gap * gap
    return total


@_kernel
def distances(
    values: Array, lengths: Array, unit: float, others: Array, products: Array, out: Array
) -> None:
    """Every row's squared distance from each of these `others`, given their sketches' products."""
    for line in range(others.shape[0]):
        other = others[line]
        for row in range(values.shape[0]):
            both = lengths[row] + lengths[other]
            rough = both - 2.0 * products[line, row]
            if rough > 1e-3 * both + 1e-30:
                out[line, row] = rough * unit * unit
            else:
                out[line, row] = _squared(values, row, values, other)


@_kernel
def nearest(
    values: Array,
    lengths: Array,
    centres: Array,
    centre_lengths: Array,
    products: Array,
    top: Array,
    out: Array,
) -> None:
    """Every row's nearest centre (of equals, the first), given their sketches' products.

    `top` is scratch for the two least of (squared distance - the row's squared length) / 2.
    """
    rows, rounding = values.shape[0], 1e-6 * (2.0 + values.shape[1] ** 0.5)
    for row in range(rows):
        top[0, row] = top[1, row] = 1e30
    for centre in range(centres.shape[0]):
        half = np.float32(0.5 * centre_lengths[centre])
        for row in range(rows):
            score, first, second = half - products[centre, row], top[0, row], top[1, row]
            holder, loser = out[row], first if score < first else score
            out[row] = centre if score < first else holder
            top[0, row] = score if score < first else first
            top[1, row] = loser if loser < second else second
    for row in range(rows):
        if top[1, row] - top[0, row] <= rounding * (lengths[row] + top[1, row]) + 1e-30:
            least = 1e308
            for centre in range(centres.shape[0]):
                distance = _squared(values, row, centres, centre)
                if distance < least:
                    out[row], least = centre, distance


@_kernel
def add_errors(values: Array, weights: Array, sets: Array, own: Array, errors: Array) -> None:
    for row in range(values.shape[0]):
        for member in range(sets.shape[0]):
            centre = own[member, row] + 0  # As a 64-bit number, or `_squared` would compile again.
            errors[member] += weights[row] * _squared(values, row, sets[member], centre)
