"""False discovery rates from shuffled labels, for a class too small for the t-distribution.

Real values have heavy tails. Beside many other samples, one extreme value in a class of three is
significant by any formula, and so it is in a class of three drawn at random.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...api import Array, Context
from ..counts import feature_blocks
from ..linear.design import Design
from ..linear.least_squares import Features, Model
from .prior import variance_prior

SHUFFLES = 200
MOST_FEATURES = 20_000
RANKS = np.array([1, 10, 100])


def shuffled_rates(
    values: Array, scaled: Callable[[Array], Array], design: Design, context: Context
) -> Array:
    """For each feature: how many reach its F after a shuffle, over how many really do.

    As Freedman and Lane do, it shuffles what the adjusted terms leave of the `scaled` values.
    Features that go together can all be called by one lucky draw, so every rate is 1 unless the
    best feature, the tenth or the hundredth beats its like in every shuffle.
    """
    reduced = Model(replace(design, tested=design.tested[:, :0]))
    directions = np.linalg.qr(design.tested - reduced.fitted(design.tested))[0].T

    def residuals(features: slice) -> Array:
        centred = Features.of(scaled(values[:, features])).centred
        return np.asarray(centred - reduced.fitted(centred))

    blocks = map(residuals, feature_blocks(values))
    sums = [
        (np.square(directions @ left).sum(axis=0), np.square(left).sum(axis=0)) for left in blocks
    ]
    explained, squares = np.hstack(sums)
    freedom = np.full(len(squares), design.freedom)
    prior_freedom, prior = variance_prior((squares - explained) / design.freedom, freedom)
    squares += min(prior_freedom, 1e3) * prior + 1e-12 * squares + 1e-300
    observed = explained / (squares - explained)

    some = slice(None, None, 1 + len(squares) // MOST_FEATURES)
    order, rng = np.argsort(observed), context.rng("small class")
    ranked, reached = observed[order], np.zeros(len(order) + 1)
    left, squares = residuals(some), squares[some]
    ranks = -RANKS[len(squares) >= RANKS]
    own, unbeaten = np.sort(observed[some])[ranks] * (1 + 1e-9), np.ones(len(ranks), bool)
    for _ in range(SHUFFLES):
        context.check()
        explained = np.square(directions[:, rng.permutation(len(left))] @ left).sum(axis=0)
        shuffled = np.sort(explained / (squares - explained))
        unbeaten &= shuffled[ranks] <= own
        places = ranked.searchsorted(shuffled * (1 + 1e-9), "right")
        np.add.at(reached, places, 1)
    expected = np.cumsum(reached[::-1])[-2::-1] * len(order) / len(squares) / SHUFFLES
    rates = expected / np.arange(len(order), 0, -1) if unbeaten.any() else np.ones(len(order))
    return np.asarray(np.minimum.accumulate(np.minimum(rates, 1))[np.argsort(order)])
