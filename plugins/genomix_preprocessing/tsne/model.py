"""t-SNE (van der Maaten and Hinton, 2008), with the exact gradient and scikit-learn's schedule.

The method has no rule for new samples: they go where their nearest known neighbours went.
"""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numba import njit
from sklearn.base import BaseEstimator

from genomix_desktop.api import Array, Context, Result, UserError
from genomix_desktop.learning import Fitted
from genomix_desktop.stats import (
    nearest_neighbours,
    need_pairwise_memory,
    principal_components,
    squared_distances,
)

from ..components import numbered, with_components

EXAGGERATION, EARLY_STEPS = 12.0, 250
FEWEST_SAMPLES = 4


class Tsne(BaseEstimator):
    def __init__(self, perplexity: float = 30, steps: int = 750, random_state: int = 0) -> None:
        self.perplexity, self.steps, self.random_state = perplexity, steps, random_state

    def fit(
        self, values: Array, sample_weight: Array, memo: dict[Any, Any], context: Context
    ) -> Self:
        if len(values) < FEWEST_SAMPLES or (values == values[0]).all():
            raise UserError(
                f"t-SNE needs at least {FEWEST_SAMPLES} samples, not all alike. Add more samples."
            )
        need_pairwise_memory("t-SNE", len(values), 2)
        if "start" not in memo:
            memo["start"] = _start(values, self.random_state)
        # With more neighbours than this, every sample is as near as any other.
        self.perplexity_ = min(self.perplexity, (sample_weight.sum() - 1) / 3)
        attraction = _attraction(values, sample_weight, self.perplexity_)
        self.known_, self.features_ = values, numbered("t-SNE", 2)
        self.places_ = _descend(memo["start"], attraction, sample_weight, self.steps, context)
        return self

    def fit_transform(self, values: Array, **needs: Any) -> Array:
        return self.fit(values, **needs).places_

    def transform(self, values: Array) -> Array:
        # A mean of neighbours on two islands would land in the sea between them.
        return np.asarray(np.median(self.places_[nearest_neighbours(self.known_, values)], axis=1))


def _start(values: Array, seed: int) -> Array:
    """The first two principal components, shrunk; jitter lets samples on a line leave it."""
    start = np.random.default_rng(seed).normal(scale=1e-6, size=(2, len(values)))
    scores = principal_components(values, 2).project(values, 2).T
    start[: len(scores)] += 1e-4 * scores / scores[0].std()
    return start


def _attraction(values: Array, weights: Array, perplexity: float) -> Array:
    """The joint probabilities P of the paper: they sum to 1."""
    matrix = squared_distances(values, values)
    _to_neighbour_chances(matrix, np.array(weights, float), float(np.log(perplexity)))
    matrix *= weights[:, None] / (2 * weights.sum())
    # Chances too small to matter would become denormal numbers, which are very slow.
    halves = np.maximum(matrix, 1e-20, out=matrix).astype(np.float32)
    return np.asarray(halves + halves.T)


def _descend(
    start: Array, attraction: Array, weights: Array, steps: int, context: Context
) -> Array:
    places, mass = start.astype(np.float32), weights.astype(np.float32)
    rate = max(float(weights.sum()) / EXAGGERATION / 4, 50.0)
    at_once = max(1, min(50, 10**8 // attraction.size))
    phases = (0, EARLY_STEPS, EXAGGERATION, 0.5), (EARLY_STEPS, steps, 1.0, 0.8)
    for first, last, boost, momentum in phases:
        speed, gains = np.zeros(places.shape), np.ones(places.shape)
        for step in range(first, last, at_once):
            context.progress(step, steps, f"step {step} of {steps}")
            todo = min(at_once, last - step)
            _move(places, speed, gains, attraction, mass, boost, momentum, rate, todo)
    return np.ascontiguousarray(places.T, dtype=float)


@njit(nogil=True, cache=True, fastmath=True)
def _to_neighbour_chances(matrix: Array, weights: Array, entropy: float) -> None:
    """Turn each row of squared distances into chances with this entropy, in place."""
    size = len(matrix)
    chances = np.empty(size)
    for row in range(size):
        gaps, least, mean = matrix[row], 1e300, 1e-300
        for other in range(size):
            if other != row:
                least = min(least, gaps[other])
                mean += gaps[other] / size
        low, high, sharpness, total = 0.0, -1.0, 1.0, 1.0
        for _ in range(60):
            total, spent = 0.0, 0.0
            for other in range(size):
                cost = sharpness * max(gaps[other] - least, 0.0) / mean
                chances[other] = weights[other] * np.exp(-cost) if other != row else 0.0
                total += chances[other]
                spent += chances[other] * cost
            excess = np.log(total) + spent / total - entropy
            if abs(excess) < 1e-4:
                break
            low, high = (sharpness, high) if excess > 0 else (low, sharpness)
            sharpness = 2 * sharpness if high < 0 else (low + high) / 2
        for other in range(size):
            gaps[other] = chances[other] / total


@njit(nogil=True, cache=True, fastmath=True, error_model="numpy")
def _move(
    places: Array,
    speed: Array,
    gains: Array,
    attraction: Array,
    mass: Array,
    boost: float,
    momentum: float,
    rate: float,
    steps: int,
) -> None:
    """Steps of gradient descent with momentum and a gain for each coordinate, in place."""
    x, y, size = places[0], places[1], len(mass)
    pull, push = np.empty((2, size)), np.empty((2, size))
    for _ in range(steps):
        total = 0.0
        for i in range(size):
            pull_x = pull_y = push_x = push_y = near = np.float32(0)
            for j in range(size):
                dx, dy = x[i] - x[j], y[i] - y[j]
                closeness = np.float32(1) / (np.float32(1) + dx * dx + dy * dy)
                drawn, repelled = attraction[i, j] * closeness, mass[j] * closeness * closeness
                near += mass[j] * closeness
                pull_x, pull_y = pull_x + drawn * dx, pull_y + drawn * dy
                push_x, push_y = push_x + repelled * dx, push_y + repelled * dy
            total += mass[i] * max(near - mass[i], 1e-12)
            pull[0, i], pull[1, i], push[0, i], push[1, i] = pull_x, pull_y, push_x, push_y
        for axis in range(2):
            for i in range(size):
                slope = 4 * (boost * pull[axis, i] / mass[i] - push[axis, i] / total)
                gain = gains[axis, i]
                gains[axis, i] = gain + 0.2 if slope * speed[axis, i] < 0 else max(0.8 * gain, 0.01)
                speed[axis, i] = momentum * speed[axis, i] - rate * gains[axis, i] * slope
                places[axis, i] += speed[axis, i]


def describe(fitted: Fitted, result: Result) -> Result:
    asked, used = fitted.estimator.perplexity, fitted.estimator.perplexity_
    note = f"The perplexity was lowered from {asked:g} to {used:.3g}, a third of the other samples."
    finding = (
        "Samples that are alike lie close together on this map. The sizes of its islands and the "
        "gaps between them mean little, and even noise can form some."
    )
    notes = (note,) if used < asked else ()
    return with_components(fitted, replace(result, finding=finding, notes=notes))
