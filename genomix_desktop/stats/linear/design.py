"""A design matrix: pairs, batches, covariates and what is tested are all columns of it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import linalg

from ...api import Array

ALIASED = 1e-9
"""A column with under this share of its sum of squares left is a combination of earlier ones."""


@dataclass(frozen=True, eq=False)
class Design:
    adjusted: Array
    """Samples × the terms that are allowed for. The first is the intercept."""
    tested: Array
    """Samples × the terms that are tested together."""
    contrasts: Array | None = None
    """Comparisons × tested terms: combinations that each get an effect and a test of their own."""
    blocks: Array | None = None
    """Codes from 0, such as subjects, that each have a level of their own."""
    correlation: float | None = None
    """If set, the blocks have no level of their own, and their samples correlate this much."""

    @classmethod
    def of(cls, classes: "Array | Design") -> "Design":
        """With classes as the only explanation. Each is compared with the first."""
        if isinstance(classes, Design):
            return classes
        return cls(np.ones((len(classes), 1)), indicators(classes)[:, 1:])

    def __len__(self) -> int:
        return len(self.adjusted)

    @cached_property
    def terms(self) -> Array:
        return np.hstack([self.adjusted, self.tested])

    @property
    def paired(self) -> bool:
        return self.blocks is not None and self.correlation is None

    @cached_property
    def ranks(self) -> tuple[int, int]:
        """How many parameters can be estimated without the tested terms, and with them."""
        kept = independent_columns(self.terms, self.blocks if self.paired else None)
        levels = len(np.unique(self.blocks)) if self.blocks is not None and self.paired else 0
        return levels + int(kept[: self.adjusted.shape[1]].sum()), levels + int(kept.sum())

    @property
    def estimable(self) -> bool:
        return bool(self.ranks[1] - self.ranks[0] == self.tested.shape[1])

    @property
    def freedom(self) -> int:
        return len(self) - self.ranks[1]

    def matrices(self) -> tuple[Array, Array]:
        """Without the tested terms and with them, of full rank and with a column for each block."""
        levels = [indicators(self.blocks)] if self.blocks is not None and self.paired else []
        adjusted = np.hstack([*levels, self.adjusted])
        adjusted = adjusted[:, independent_columns(adjusted)]
        return adjusted, np.hstack([adjusted, self.tested])

    def testing(self, contrasts: Array) -> "Design":
        """The same model, in which only these combinations of the tested terms are tested."""
        others = linalg.null_space(contrasts)
        if not others.shape[1]:
            return replace(self, contrasts=contrasts)
        span = linalg.orth(contrasts.T)
        adjusted = np.hstack([self.adjusted, self.tested @ others])
        return replace(
            self, adjusted=adjusted, tested=self.tested @ span, contrasts=contrasts @ span
        )


def indicators(codes: Array) -> Array:
    """A column of 0 and 1 for each value."""
    levels, places = np.unique(codes, return_inverse=True)
    return np.asarray(places[:, None] == np.arange(len(levels)), float)


def independent_columns(terms: Array, blocks: Array | None = None) -> Array:
    """Whether each column adds something to those before it, and to the blocks' levels."""
    sizes = np.einsum("ij,ij->j", terms, terms)
    if blocks is not None:
        sums = np.zeros((blocks.max() + 1, terms.shape[1]))
        np.add.at(sums, blocks, terms)
        terms = terms - sums[blocks] / np.bincount(blocks)[blocks, None]
    pivots = sweep((terms.T @ terms)[..., None], sizes[:, None], range(len(sizes)))
    return np.asarray(pivots[:, 0] > 0)


def sweep(products: Array, sizes: Array, columns: range) -> Array:
    """Goodnight's sweep of terms × terms × features, in place. It gives the pivots.

    The swept block becomes minus its inverse. An aliased column gets a pivot of 0 and is left out.
    """
    pivots = np.zeros((len(columns), products.shape[2]))
    for place, k in enumerate(columns):
        usable = products[k, k] > ALIASED * sizes[k]
        pivots[place] = products[k, k] * usable
        inverse = usable / np.where(usable, products[k, k], 1)
        column = products[k] * inverse
        products -= products[:, k, None].copy() * column
        products[k] = products[:, k] = column
        products[k, k] = -inverse
    return pivots
