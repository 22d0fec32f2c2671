"""A few samples far from all the others are the easiest thing to split off, and no subtype."""

import numpy as np

from genomix_desktop.api import Array, Result, Step, Table, Verdict, count, listing
from genomix_desktop.learning import Training

from ..prepared import outlying_rows
from .reported import reported_clusters

MOST_NAMED = 10


def outliers(step: Step, result: Result, training: Training) -> Verdict | None:
    outlying, clusters = outlying_rows(step, training), reported_clusters(result, training)
    if outlying is None or (clusters < 0).all():
        return None
    if not outlying.any():
        return Verdict("passed", "No sample lies far from all the others.", title="No outliers")
    ids, codes = training.samples.ids, np.unique(clusters[clusters >= 0])
    if (clusters[outlying] < 0).all():
        return set_aside(ids[outlying])
    made = [code for code in codes if outlying[clusters == code].mean() >= 0.5]
    named, tables = _named(ids[outlying]), _tables(ids[outlying])
    if not made:
        return Verdict("passed", f"No cluster rests on the {named}.", tables)
    if len(codes) - len(made) < 2:
        return Verdict("failed", f"These are no subtypes, but the effect of {named}.", tables)
    which = f"{'cluster' if len(made) == 1 else 'clusters'} {listing(code + 1 for code in made)}"
    return Verdict("limited", f"Disregard {which}, the effect of {named}.", tables)


def set_aside(ids: Array) -> Verdict:
    """For outliers that the clusterer itself calls noise."""
    return Verdict("corrected", f"No cluster holds the {_named(ids)}.", _tables(ids))


def _named(ids: Array) -> str:
    return f"{count(len(ids), 'outlier')} ({listing(ids, MOST_NAMED)})"


def _tables(ids: Array) -> dict[str, Table]:
    return {"outliers": Table.of({"sample": ids})}
