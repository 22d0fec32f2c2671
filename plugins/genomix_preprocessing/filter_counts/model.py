"""Dropping features with too few reads: the two filters of the GenomeForest paper."""

import math
from dataclasses import replace
from typing import Self

import numpy as np

from genomix_desktop.api import Array, Axis, Bars, Plot, Result, UserError, count
from genomix_desktop.learning import Fitted
from genomix_desktop.stats import library_sizes, refuse_logarithms

from ..base import Selector, classes_of

FEWEST_SAMPLES = 2
BINS = 50
SUSPICIOUSLY_FEW = 0.1


class FilterCounts(Selector):
    def __init__(
        self,
        rule: str = "cpm",
        cpm: float = 1.0,
        present_in: str = "share_of_samples",
        share: float = 0.1,
    ) -> None:
        self.rule, self.cpm, self.present_in, self.share = rule, cpm, present_in, share

    def fit(self, counts: Array, y: Array | None = None, ids: Array | None = None) -> Self:
        counts = np.asarray(counts)
        totals = library_sizes(counts, ids)
        refuse_logarithms(counts)
        if self.present_in == "share_of_samples":
            wanted = max(FEWEST_SAMPLES, math.ceil(self.share * len(counts) - 1e-9))
            self.needed_ = min(wanted, len(counts))
        else:
            self.needed_ = int(np.bincount(classes_of(y, "This filter")).min())
        present = np.zeros(counts.shape[1], np.int32)
        for sample, total in zip(counts, totals, strict=True):
            present += sample >= self.cpm * total / 1e6 if self.rule == "cpm" else sample > 0
        self.kept_ = present >= self.needed_
        if not self.kept_.any():
            raise UserError(
                f"No feature has {self.criterion}. Ask for fewer reads or fewer samples."
            )
        return self

    @property
    def criterion(self) -> str:
        level = f"at least {self.cpm:g} CPM" if self.rule == "cpm" else "a read"
        return f"{level} in {self.needed_:,} or more samples"


def describe(fitted: Fitted, result: Result) -> Result:
    data, kept = fitted.input, fitted.estimator.get_support()
    reads = data.values.sum(axis=0, dtype=float)
    level = np.log10(reads / len(data) + 1)
    edges = np.histogram_bin_edges(level, BINS)
    staying, leaving = (np.histogram(level[part], edges)[0] for part in (kept, ~kept))
    middles, width = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
    layers = (
        Bars(middles, staying, width=width, name="kept"),
        Bars(middles, staying + leaving, base=staying, width=width, name="dropped", ink="muted"),
    )
    powers = np.arange(math.ceil(edges[-1]) + 1)
    ticks = ["0", *(f"{10**power:,}" for power in powers[1:])]
    x = Axis("mean reads a sample", ticks, np.log10(np.where(powers, 10.0**powers + 1, 1)))
    share = reads[kept].sum() / reads.sum()
    notes = []
    if kept.mean() < SUSPICIOUSLY_FEW and fitted.estimator.rule == "cpm":
        notes.append(
            f"Only {kept.mean():.1%} of the features are left. For genome-wide windows, "
            "choose “non zero”."
        )
    return replace(
        result,
        finding=f"Kept {kept.sum():,} of {count(len(kept), 'feature')}: those with "
        f"{fitted.estimator.criterion}. They hold {share:.1%} of the reads.",
        summary=f"{kept.sum():,} kept",
        figures={**result.figures, "dropped": int((~kept).sum()), "reads_kept": float(share)},
        plots=(Plot("Features by their reads", layers, x, Axis("features", whole=True)),),
        notes=tuple(notes),
    )
