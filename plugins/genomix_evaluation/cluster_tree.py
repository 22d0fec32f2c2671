"""A small decision tree that describes clusters, and how well such a tree can.

The clusters were made from these features, so its accuracy says that they are easy to put into
words, not that they are real. Noise (-1) is left out.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from genomix_desktop.api import Array
from genomix_desktop.learning import assign_folds, confusion, confusion_scores

from .markers import rank_markers

CANDIDATES = 60
"""A tree chooses among about this many features: the best markers of its own training rows."""
LEAST_GAIN = 0.01
"""Unless its size is given, a tree keeps a leaf only if it puts this share of the samples right."""


@dataclass(frozen=True, eq=False)
class Rule:
    rows: Array
    """The samples that get here."""
    cluster: int
    """The commonest among them."""
    feature: int = -1
    threshold: float = 0.0
    children: tuple["Rule", ...] = ()
    """Up to the threshold, and above it. A leaf has none."""

    @property
    def leaves(self) -> list["Rule"]:
        return [leaf for child in self.children for leaf in child.leaves] or [self]

    def hits(self, clusters: Array) -> int:
        """How many of its samples end in a leaf of their own cluster."""
        return sum(int((clusters[leaf.rows] == leaf.cluster).sum()) for leaf in self.leaves)


@dataclass(frozen=True)
class TreeScore:
    accuracy: float
    balanced_accuracy: float
    baseline: float
    """The accuracy of always naming the largest cluster."""
    folds: int


def predict_clusters(branch: Rule, values: Array, rows: Array) -> Array:
    """The cluster that the tree names for each of these rows."""
    predicted = np.full(len(rows), branch.cluster)
    if branch.children:
        above = values[rows, branch.feature] > branch.threshold
        for child, side in zip(branch.children, (~above, above), strict=True):
            predicted[side] = predict_clusters(child, values, rows[side])
    return predicted


def tree_score(
    values: Array,
    clusters: Array,
    groups: Array,
    rng: np.random.Generator,
    folds: int = 10,
    leaves: int | None = None,
) -> TreeScore | None:
    """Cross-validated, each group in one fold. None if there is nothing to hold out or tell."""
    rows = np.flatnonzero(clusters >= 0)
    folds = min(folds, len(np.unique(groups[rows])))
    if folds < 2 or len(np.unique(clusters[rows])) < 2:
        return None
    numbers = assign_folds(clusters[rows], groups[rows], folds, rng)
    predicted = np.empty(len(rows), int)
    for fold in np.unique(numbers):
        training = clusters.copy()
        training[rows[numbers == fold]] = -1
        tree = grow_tree(values, training, leaves)
        predicted[numbers == fold] = predict_clusters(tree, values, rows[numbers == fold])
    scores = confusion_scores(confusion(clusters[rows], predicted, int(clusters.max()) + 1))
    baseline = float(np.bincount(clusters[rows]).max() / len(rows))
    return TreeScore(float(scores["accuracy"]), float(scores["balanced_accuracy"]), baseline, folds)


def grow_tree(values: Array, clusters: Array, leaves: int | None = None) -> Rule:
    """CART with at most `leaves` leaves; by default two for each cluster, and at least eight."""
    rows, markers = np.flatnonzero(clusters >= 0), rank_markers(values, clusters)
    count = len(markers.clusters)
    features = np.arange(values.shape[1])
    if len(features) > CANDIDATES:
        features = np.unique(markers.of_each(max(10, CANDIDATES // count)))
    features = features[np.argsort(-markers.shares[features], kind="stable")]
    known = values[np.ix_(rows, features)].astype(float)
    # The library works in single precision, and takes values 1e-7 apart for the same.
    low, span = known.min(axis=0), np.ptp(known, axis=0)
    scaled = ((known - low) / np.where(span > 0, span, 1)).astype(np.float32)
    model = DecisionTreeClassifier(max_leaf_nodes=leaves or max(8, 2 * count), random_state=0)
    smallest = np.bincount(clusters[rows])[markers.clusters].min()
    least = 1 if leaves else max(1, min(LEAST_GAIN * len(rows), smallest / 2))
    tree = model.fit(scaled, clusters[rows]).tree_

    def branch(node: int, here: Array) -> Rule:
        leaf = Rule(rows[here], int(np.bincount(clusters[rows[here]]).argmax()))
        if tree.children_left[node] < 0:
            return leaf
        above = scaled[here, tree.feature[node]] > tree.threshold[node]
        left = branch(tree.children_left[node], here[~above])
        right = branch(tree.children_right[node], here[above])
        column, threshold = _plainest_split(known[here], above)
        split = Rule(leaf.rows, leaf.cluster, int(features[column]), threshold, (left, right))
        gain = split.hits(clusters) - leaf.hits(clusters)
        return split if gain >= least * (len(split.leaves) - 1) else leaf

    return branch(0, np.arange(len(rows)))


def _plainest_split(known: Array, above: Array) -> tuple[int, float]:
    """Of the features that make this split, the best marker, with a threshold of few digits."""
    lows, highs = known[~above].max(axis=0), known[above].min(axis=0)
    column = int(np.argmax(lows < highs))
    low, high = lows[column], highs[column]
    middle = (low + high) / 2
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 17))
    return column, next((r for r in rounded if abs(r - middle) <= (high - low) / 4), float(low))
