"""One consensus for each number of clusters, and the choice among them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genomix_desktop.api import Array, Context
from genomix_desktop.learning import MOST_NOISE, Geometry, without_small_clusters
from genomix_desktop.stats import aris, kmeans, largest_first, membership_matrix, widest_gap

from .runs import View

STARTS = 5
FEWEST_RUNS = 0.25
"""A number of clusters counts if it came up this often, as a share of the commonest."""
AS_AGREED = 0.05
"""Agreement (ARI) within this of the highest is as good."""
REPRODUCIBLE = 0.8


@dataclass(frozen=True)
class Separation:
    """How far apart the clusters of a partition are, over all views of the data."""

    silhouette: float
    gap: float
    """Above 0 if the samples thin out between some two sides, in at least one view."""
    log_ratio: float
    """The logarithm of the Calinski-Harabasz index."""
    ratio_error: float


@dataclass(frozen=True, eq=False)
class Candidate:
    size: int
    """How many clusters the runs formed, tiny ones included."""
    clusters: Array
    """The consensus. Samples in a cluster too small to count are noise."""
    runs: Array
    pipelines: Array
    """Which pipeline made each run."""
    agreements: Array
    """Each run's ARI with the consensus."""
    separation: Separation

    @property
    def agreement(self) -> float:
        return float(self.agreements.mean())


def candidates_of(views: Sequence[View], smallest: float, context: Context) -> list[Candidate]:
    """From fewest clusters to most, leaving out any without two clusters large enough to count."""
    by_size: dict[int, list[tuple[int, Array]]] = {}
    for view in views:
        for place, clusters in view.runs:
            by_size.setdefault(int(clusters.max()) + 1, []).append((place, clusters))
    by_size = {size: runs for size, runs in by_size.items() if size > 1}
    least = FEWEST_RUNS * max(map(len, by_size.values()), default=0)
    geometries = [Geometry(view.values) for view in views if view.runs]
    found = []
    for size in sorted(size for size, runs in by_size.items() if len(runs) >= least):
        context.check()
        places, runs = map(np.array, zip(*by_size[size], strict=True))
        # Squared distance between rows of memberships counts the runs that part two samples.
        merged = kmeans(
            membership_matrix(runs), size, context.seed_for("consensus"), STARTS
        ).clusters
        clusters = without_small_clusters(merged, smallest)
        clusters = largest_first(clusters)[clusters]
        if clusters.max() < 1 or (clusters < 0).mean() > MOST_NOISE:
            continue
        separation = _separation(geometries, clusters)
        found.append(Candidate(size, clusters, runs, places, aris(runs, merged), separation))
    return found


def _separation(geometries: Sequence[Geometry], clusters: Array) -> Separation:
    kept = clusters >= 0
    codes, sizes = clusters[kept], np.bincount(clusters[kept])
    silhouettes, gaps, ratios, influences = [], [], [], []
    for geometry in geometries:
        values = geometry.values[kept] - geometry.values[kept].mean(axis=0)
        centres = membership_matrix(codes[None]).T @ values / sizes[:, None]
        within = ((values - centres[codes]) ** 2).sum(axis=1)
        between = (values**2).sum(axis=1) - within
        floor = 1e-12 * (within + between).mean() + 1e-300
        inside, apart = within.mean() + floor, abs(between.mean()) + floor
        silhouettes.append(geometry.silhouette(clusters) * kept.mean())
        gaps.append(float(widest_gap(values, centres, codes)))
        ratios.append(np.log(apart / inside * (len(codes) - len(sizes)) / (len(sizes) - 1)))
        # What each sample adds to the log ratio: their spread gives its error (the delta method).
        influences.append(between / apart - within / inside)
    error = np.mean(influences, axis=0).std() / np.sqrt(len(codes))
    return Separation(*map(float, (np.mean(silhouettes), max(gaps), np.mean(ratios), error)))


def choose(candidates: Sequence[Candidate]) -> tuple[Candidate, bool]:
    """The candidate to report, and whether the data points to it clearly.

    The best separated wins if it is also as reproducible as any. If not, finer splits are a matter
    of taste, and we take the coarsest that is within one standard error of the best variance ratio.
    """
    separated = max(candidates, key=lambda c: c.separation.silhouette)
    if separated.agreement >= max(c.agreement for c in candidates) - AS_AGREED:
        return separated, separated.agreement >= REPRODUCIBLE
    enough = good_ratio(candidates)
    return next(c for c in candidates if c.separation.log_ratio >= enough or c is separated), False


def good_ratio(candidates: Sequence[Candidate]) -> float:
    """One standard error below the best log ratio."""
    best = max((c.separation for c in candidates), key=lambda found: found.log_ratio)
    return best.log_ratio - best.ratio_error
