"""Text and sparse matrices, as HDF5 files store them."""

from typing import Any

import numpy as np

from genomix_desktop.api import Array


def decoded(stored: Any) -> Array:
    """The whole of a data set, with text in place of bytes."""
    values = np.asarray(stored)
    if values.dtype.kind not in "SO":
        return values
    texts = [v.decode(errors="replace") if isinstance(v, bytes) else v for v in values.ravel()]
    return np.array(texts, dtype=object).reshape(values.shape)


def compressed(group: Any) -> tuple[Array, ...]:
    """What SciPy's CSR and CSC arrays are made of."""
    return tuple(group[name][()] for name in ("data", "indices", "indptr"))
