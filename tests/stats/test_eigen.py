import numpy as np
from scipy.linalg import block_diag
from sklearn.metrics.pairwise import rbf_kernel

from genomix_desktop.stats import eigen


def test_no_copy_of_a_repeated_eigenvalue_is_missed():
    # Each of eight blocks, whose links sum to 1 a row, has the eigenvalue 1.
    rng = np.random.default_rng(0)
    links = [rbf_kernel(rng.normal(size=(40, 2)), gamma=2) for _ in range(8)]
    matrix = block_diag(*(m / np.sqrt(np.outer(m.sum(axis=0), m.sum(axis=0))) for m in links))
    found = eigen.leading_eigenvectors(matrix, 10)[0]
    np.testing.assert_allclose(found, np.linalg.eigvalsh(matrix)[::-1][:10])
