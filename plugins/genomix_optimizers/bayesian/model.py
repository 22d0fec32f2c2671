"""Bayesian optimization with scikit-optimize's Gaussian process and expected improvement.

It departs from `gp_minimize` where that spends its time: the kernel's own parameters are refitted
only now and then, from their last values, and candidates are refined by sampling, which also
respects whole numbers and choices.
"""

import warnings
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn import config_context, gaussian_process
from sklearn.exceptions import ConvergenceWarning
from skopt.acquisition import gaussian_ei
from skopt.learning import GaussianProcessRegressor
from skopt.learning.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

from genomix_desktop.api import Array
from genomix_desktop.learning import Space

from ..model_based import Acquisition, ModelBased, surrogate_inputs

REFIT_EVERY = 10
KERNEL_STEPS = 25
MOST_POINTS = 200
"""A fit costs the cube of its points, so a longer history is cut to its best and a random rest."""


class Bayesian(ModelBased):
    steps = (0.2, 0.08, 0.02)

    def __init__(self, trials: int = 30) -> None:
        super().__init__(trials)
        self.kernel: Any = None
        self.noise, self.next_refit = 1e-3, 0

    def acquisition(
        self, space: Space, points: Array, losses: Array, rng: np.random.Generator
    ) -> Acquisition:
        kept = np.argsort(losses, kind="stable")
        if len(kept) > MOST_POINTS:
            best = MOST_POINTS // 2
            kept = np.append(kept[:best], rng.choice(kept[best:], best, replace=False))
        inputs = partial(surrogate_inputs, space, absent=0.5)
        known = inputs(points[kept])
        with config_context(assume_finite=True, skip_parameter_validation=True):
            if len(points) >= self.next_refit:
                self._refit_kernel(known, losses[kept])
                # While there are few trials, each changes the picture more.
                self.next_refit = len(points) + min(REFIT_EVERY, len(points) // 3)
            process = _Process(self.kernel, alpha=self.noise, optimizer=None, normalize_y=True)
            process.fit(known, losses[kept])
        return lambda new: gaussian_ei(inputs(new), process, y_opt=0.0, xi=0.0)

    def _refit_kernel(self, known: Array, losses: Array) -> None:
        kernel = self.kernel or ConstantKernel(1.0, (0.01, 1000)) * Matern(
            np.full(known.shape[1], 0.5), (0.03, 10), nu=2.5
        )
        noise = WhiteKernel(max(self.noise, 1e-4), (1e-8, 1))
        process = _Process(kernel + noise, optimizer=_optimise_kernel, normalize_y=True)
        # A setting that makes no difference ends at its bound, as it should.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            process.fit(known, losses)
        self.kernel, self.noise = process.kernel_.k1, process.kernel_.k2.noise_level


class _Process(GaussianProcessRegressor):
    # The same posterior by a triangular solve, many times faster than the inherited triple sum.
    predict = gaussian_process.GaussianProcessRegressor.predict


def _optimise_kernel(objective: Any, start: Array, bounds: Array) -> tuple[Array, float]:
    options = {"maxfun": KERNEL_STEPS, "ftol": 1e-4}
    found = minimize(objective, start, method="L-BFGS-B", jac=True, bounds=bounds, options=options)
    return found.x, found.fun
