"""The strongest eigenvectors of a symmetric matrix, for kernel PCA and spectral clustering."""

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from ..api import Array

DIRECT_UP_TO = 200
"""Beyond this many rows, Lanczos iteration is faster than a direct decomposition."""
TOLERANCE = 1e-11
BLOCK = 10


def in_blocks(wanted: int) -> int:
    """How many to compute, so that one decomposition serves many values and yet no value's result
    depends on which others were asked for."""
    return -(-wanted // BLOCK) * BLOCK


def leading_eigenvectors(matrix: Array, wanted: int) -> tuple[Array, Array]:
    """The largest eigenvalues, largest first, and their vectors as columns, each with its largest
    entry positive."""
    size = len(matrix)
    wanted = min(wanted, size)
    few_of_many = size > DIRECT_UP_TO and wanted < size // 10
    values, vectors = (few_of_many and _by_lanczos(matrix, wanted)) or _directly(matrix, wanted)
    values, vectors = values[::-1][:wanted], vectors[:, ::-1][:, :wanted]
    return values, vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(wanted)])


def _by_lanczos(matrix: Array, wanted: int) -> tuple[Array, Array] | None:
    """None where it cannot be trusted: it may miss copies of a repeated eigenvalue, and a graph
    has one copy for each of its islands."""
    by_column = np.asfortranarray(matrix.T, float)
    # Reading one triangle halves the time of a product.
    operator = LinearOperator(
        matrix.shape, lambda vector: linalg.blas.dsymv(1.0, by_column, vector), dtype=float
    )
    start = np.random.default_rng(0).normal(size=len(matrix))
    limits = {"ncv": 2 * wanted + 12, "maxiter": len(matrix) // wanted, "tol": TOLERANCE}
    try:
        values, vectors = eigsh(operator, wanted, which="LA", v0=start, **limits)
    except ArpackError:
        return None
    repeated = np.diff(values) < 100 * TOLERANCE * values[1:]
    return None if (repeated & (values[1:] > TOLERANCE * values[-1])).any() else (values, vectors)


def _directly(matrix: Array, wanted: int) -> tuple[Array, Array]:
    strongest = (len(matrix) - wanted, len(matrix) - 1)
    values, vectors = linalg.eigh(matrix, subset_by_index=strongest, check_finite=False)
    if len(values) < wanted:
        # LAPACK can lose count where the cut falls among equal eigenvalues.
        values, vectors = linalg.eigh(matrix, driver="evd", check_finite=False)
    return values, vectors
