"""Checks of a study's design."""

import pandas as pd

from genomix_desktop.api import Result, Step, Verdict, count, listing
from genomix_desktop.learning import Training, count_grouped

from ..association import LEVEL, CodedColumn, associate


def independence(step: Step, result: Result, training: Training) -> Verdict:
    if grouped := count_grouped(training.row_groups):
        how = "kept in one fold" if step.spec.claim == "prediction" else "pooled within a class"
        return Verdict("corrected", f"{count(grouped, 'related sample')} were {how}.")
    return Verdict("passed", "No samples were found to be copies, or to share a subject.")


def confounding(step: Step, result: Result, training: Training) -> Verdict | None:
    """A batch or covariate that goes with the classes or the clusters explains them as well."""
    table = training.samples
    if not (named := [*table.batches, *table.covariates]):
        return None
    what, codes = f"“{table.label}”", table.y
    if step.spec.claim == "clustering":
        samples = result.tables["samples"]
        clusters = pd.Series(samples["cluster"] - 1, samples["sample"])
        what, codes = "the clusters", clusters.reindex(table.ids, fill_value=-1).to_numpy()
    found = []
    for name in named:
        column = CodedColumn.of(table.samples[name])
        link = associate(
            codes, column, training.context.rng("confounding", name), training.row_groups
        )
        # In a study of three against three, even a perfect match is not significant.
        if link and (link.p_value <= LEVEL or link.cramers_v > 0.99 > link.chance_v + 0.1):
            found.append(f"“{name}” (Cramér's V {link.cramers_v:.2f})")
    if not found:
        return Verdict("passed", f"No sign that {listing(named)} goes with {what}.")
    return Verdict("failed", f"This may be an effect of {listing(found)}, which goes with {what}.")
