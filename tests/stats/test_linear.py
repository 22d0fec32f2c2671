"""Least squares on a design, against one plain fit for each feature."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from genomix_desktop.stats import Design, indicators
from genomix_desktop.stats.linear.correlation import consensus_correlation
from genomix_desktop.stats.linear.least_squares import Model

CLASSES, SUBJECTS = np.arange(24) % 3, np.minimum(np.arange(24) // 3, 6)


@given(st.integers(0, 999), st.sampled_from(["none", "paired", "correlated"]), st.booleans())
def test_each_feature_gets_its_own_generalised_least_squares(seed, blocks, gaps):
    rng, contrast = np.random.default_rng(seed), np.array([1.0, -1.0])
    adjusted = np.column_stack([np.ones(24), rng.normal(size=24)])
    tested, rho = indicators(CLASSES)[:, 1:], 0.4 if blocks == "correlated" else None
    design = Design(adjusted, tested, contrast[None], None if blocks == "none" else SUBJECTS, rho)
    values, weights = rng.normal(50, 1, (24, 4)), rng.uniform(0.2, 5, (24, 4))
    values[rng.integers(24, size=4 * gaps), range(4 * gaps)] = np.nan
    fit = Model(design).fit(values, weights)

    for gene in range(4):
        rows = np.isfinite(values[:, gene])
        same = SUBJECTS[rows, None] == SUBJECTS[rows]
        covariance = (rho or 0) * same + (1 - (rho or 0)) * np.eye(rows.sum())
        whiten = np.linalg.inv(np.linalg.cholesky(covariance)) * np.sqrt(weights[rows, gene])
        levels = [indicators(SUBJECTS)[:, 1:]] if blocks == "paired" else []
        x, y = whiten @ np.hstack([*levels, adjusted, tested])[rows], whiten @ values[rows, gene]
        (beta, (residual,), *_), without = np.linalg.lstsq(x, y), np.linalg.lstsq(x[:, :-2], y)[1]
        variance = contrast @ np.linalg.inv(x.T @ x)[-2:, -2:] @ contrast
        assert fit.freedom[gene] == rows.sum() - x.shape[1]
        assert (fit.effects[0, gene], fit.variances[0, gene]) == pytest.approx(
            (contrast @ beta[-2:], variance)
        )
        assert (fit.residual[gene], fit.explained[gene]) == pytest.approx(
            (residual, without[0] - residual)
        )


def test_a_class_without_values_leaves_only_its_own_contrast_unknown():
    values = np.where(CLASSES == 1, np.nan, CLASSES + np.arange(24) % 2)[:, None]
    fit = Model(Design.of(CLASSES)).fit(values)
    assert np.isnan(fit.effects[0, 0]) and fit.effects[1, 0] == pytest.approx(2)
    assert (fit.tested[0], fit.freedom[0]) == (1, 14)


def test_the_correlation_within_subjects_is_the_restricted_maximum_likelihoods():
    rng, design = np.random.default_rng(0), Design.of(CLASSES)
    y, x = rng.normal(size=24) + rng.normal(size=7)[SUBJECTS], design.terms

    def deviance(rho):
        inverse = np.linalg.inv(rho * (SUBJECTS[:, None] == SUBJECTS) + (1 - rho) * np.eye(24))
        left = y - x @ np.linalg.solve(x.T @ inverse @ x, x.T @ inverse @ y)
        determinants = np.linalg.slogdet(x.T @ inverse @ x)[1] - np.linalg.slogdet(inverse)[1]
        return determinants + 21 * np.log(left @ inverse @ left)

    expected = optimize.minimize_scalar(deviance, bounds=(-0.15, 0.99)).x
    blocked = Design(design.adjusted, design.tested, None, SUBJECTS, 0.0)
    assert consensus_correlation([(y[:, None], None)], blocked) == pytest.approx(expected, abs=1e-3)
