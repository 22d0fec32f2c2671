"""Removing batch effects, in a way that can be learned from some samples and applied to others."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

from genomix_desktop.api import Array, Context, UserError

from ..base import as_matrix
from .correction import Correction, fit_correction
from .design import (
    Term,
    category_term,
    covariate_term,
    design_matrix,
    measurable_batches,
    rank,
    rows_by_batch,
)

NO_BATCH = (
    "Remove batch effect needs to know each sample's batch. Choose a Batch column in its "
    "settings, or name one under Batches where the data is loaded (--batch)."
)


class RemoveBatch(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """`columns` is a table of the samples, with their batches and covariates.

    Several batch columns are removed in turn. Each is measured with those still to come in the
    model, so that linear removal equals one fit of them all.
    """

    def __init__(
        self,
        method: str = "linear",
        batch: str = "",
        reference: str = "",
        smallest_new_batch: int | None = None,
        protect_label: bool = False,
    ) -> None:
        self.method = method
        self.batch = batch
        self.reference = reference
        self.smallest_new_batch = smallest_new_batch
        self.protect_label = protect_label

    def fit(
        self,
        values: Array,
        y: Array | None = None,
        columns: pd.DataFrame | None = None,
        roles: Mapping[str, Sequence[str]] | None = None,
        context: Context | None = None,
    ) -> Self:
        roles = roles or {}
        self.batches_ = (self.batch,) if self.batch else tuple(roles.get("batch", ()))
        if columns is None or not self.batches_:
            raise UserError(NO_BATCH)
        values = as_matrix(values)
        covariates = [
            covariate_term(columns[name])
            for name in roles.get("covariate", ())
            if name not in self.batches_
        ]
        outcome = _outcome_design(y) if self.protect_label else np.empty((len(values), 0))
        waiting = _removable(columns, self.batches_)
        self.covariates_ = tuple(covariates)
        self.corrections_: list[Correction] = []
        while waiting:
            column = waiting.pop(0).column
            correction = fit_correction(
                values,
                columns,
                column,
                [*covariates, *waiting],
                outcome,
                self.method,
                self.reference,
                context or Context(),
            )
            self.corrections_.append(correction)
            if waiting:
                values = values.copy()
                correction.apply(values, columns, self.smallest_new_batch)
        return self

    def transform(self, values: Array, columns: pd.DataFrame | None = None) -> Array:
        if columns is None:
            raise UserError("Remove batch effect needs the samples' batches. Pass `columns`.")
        corrected = as_matrix(values).copy()
        for correction in self.corrections_:
            correction.apply(corrected, columns, self.smallest_new_batch)
        return corrected

    def fit_transform(self, values: Array, y: Array | None = None, **needs: Any) -> Array:
        return self.fit(values, y, **needs).transform(values, needs["columns"])


def _outcome_design(y: Array | None) -> Array:
    if y is None:
        raise ValueError("Protecting the label needs the samples' outcome. Pass it to fit as y.")
    outcome = pd.Series(np.asarray(y), name="outcome")
    is_number = outcome.dtype.kind == "f"
    term = covariate_term(outcome) if is_number else category_term(outcome, rows_by_batch(outcome))
    return term.encode(outcome.to_frame())


def _removable(samples: pd.DataFrame, names: Sequence[str]) -> list[Term]:
    """The batch columns, coarsest first, for as long as they leave half of the degrees of freedom.

    One column always does. Several that cross, with small batches, could fit the values exactly
    and so erase them.
    """
    found = {name: measurable_batches(samples[name]) for name in names}
    terms: list[Term] = []
    for name in sorted(filter(found.get, names), key=lambda name: len(found[name])):
        term = category_term(samples[name], found[name])
        if not terms or rank(design_matrix([*terms, term], samples)) <= len(samples) / 2:
            terms.append(term)
    return terms
