"""The preparation that all templates share: whatever is loaded becomes plain numbers."""

import math
from collections.abc import Mapping

from genomix_desktop.api import LOADED, SEQUENCES, About, Draft

FEWEST_GENES = 500
"""So many amounts are expression; fewer may be measurements in all sorts of units."""
MOST_GENES = 250_000
"""More counted features than this are windows of the genome, with a few reads each."""


def prepare(
    draft: Draft,
    about: About,
    encoder: tuple[str, Mapping[str, object]] | None = None,
    normalisation: str = "tmm",
) -> str:
    """Add what this data needs, and give the id of the last node.

    No scaling is done, and no step sees a label.
    """
    if about.kind in SEQUENCES:
        type, params = encoder or ("cksaap" if about.kind == "protein" else "kmers", {})
        return draft.add("encode", type, params, data=LOADED)
    last = clean(draft, about)
    if about.kind == "counts":
        last = draft.add("normalise", "normalise_counts", {"method": normalisation}, data=last)
    elif about.linear and about.features >= FEWEST_GENES:
        last = draft.add("log", "log_transform", data=last)
    return last


def clean(draft: Draft, about: About, share: float | None = None) -> str:
    """The first half of `prepare` for numbers: no gaps, and no counts too low to use.

    `share` is of the samples in which a counted feature must be present.
    """
    last = LOADED
    if about.missing:
        last = draft.add("impute", "impute", data=last)
    if about.kind == "counts":
        params: dict[str, object] = {"rule": "cpm" if about.features <= MOST_GENES else "non_zero"}
        if share is not None:
            params["share"] = share
        last = draft.add("low_counts", "filter_counts", params, data=last)
    return last


def lacks_classes(about: About) -> str:
    if about.label is None:
        return (
            "This needs a label to predict. Choose a label column (--label), or add a sample sheet."
        )
    if len(about.classes) < 2:
        return f"This needs at least two classes, and “{about.label}” has {len(about.classes)}."
    return ""


def smallest_share(about: About) -> float:
    """The smallest class as a share of the samples: a feature read in that class alone is kept."""
    share = min(about.classes.values()) / about.samples
    return math.floor(share * 1e4) / 1e4
