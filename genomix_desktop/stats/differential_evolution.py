"""Differential evolution, DE/rand/1/bin: the step that the clusterer and the optimizer share, and
its two settings."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..api import Array, param


def breed(
    population: Array,
    target: int,
    scale: float,
    crossover: float,
    rng: np.random.Generator,
    align: Callable[[Array, Array], Array] | None = None,
) -> Array:
    """A trial for one member's place, which it takes only if it scores better.

    Three other members give the donor `a + scale × (b - c)`. The trial has the donor's value with
    probability `crossover`, and in at least one place; elsewhere it has the target's.
    `align(member, target)` first reorders a member whose parts come in no fixed order.
    """
    own = population[target]
    others = rng.permutation(len(population) - 1)[:3]
    parents = population[others + (others >= target)]
    a, b, c = (align(parent, own) for parent in parents) if align else parents
    from_donor = rng.random(own.shape) < crossover
    from_donor.flat[rng.integers(own.size)] = True
    return np.asarray(np.where(from_donor, a + scale * (b - c), own))


def step_size(**hints: Any) -> Any:
    help = "How much of the difference between two members is added to a third."
    return param(0.5, "Step size (F)", help, gt=0, le=2, **hints)


def crossover_rate(**hints: Any) -> Any:
    help = "The share of a trial's values that are new; the rest are its parent's."
    return param(0.9, "Crossover rate", help, ge=0, le=1, **hints)
