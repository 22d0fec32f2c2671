"""Many partitions of the same samples made into one.

Partitions are the rows of an integer matrix. Code -1 abstains: noise, or a sample left out.
"""

import numpy as np

from ..api import Array
from .agreement import match_clusters


def membership_matrix(partitions: Array) -> Array:
    """One row a sample, and a column of ones and zeros for each cluster of each partition."""
    blocks = [codes[:, None] == np.arange(codes.max(initial=0) + 1) for codes in partitions]
    return np.hstack(blocks, dtype=np.float32)


def co_association(partitions: Array) -> Array:
    """For each two samples, the share of the partitions that place both which put them together.

    It is 0 where no partition places both. The result takes 4 bytes a pair, and twice that on the
    way.
    """
    member, placed = membership_matrix(partitions), (partitions >= 0).astype(np.float32)
    together, both = member @ member.T, placed.T @ placed
    together /= np.maximum(both, 1, out=both)
    np.fill_diagonal(together, 1)
    return np.asarray(together)


def align_labels(partitions: Array, reference: Array) -> Array:
    """Each partition in the reference's numbers, by overlap. Cluster numbers are arbitrary."""
    return np.array([match_clusters(codes, reference)[codes] for codes in partitions])


def plurality(tally: Array) -> tuple[Array, Array]:
    """From votes (samples × codes), each sample's winning code and its share of the votes cast.

    A tie goes to the lower code. A sample without votes gets -1 and 0.
    """
    cast = tally.sum(axis=1)
    winners = np.where(cast > 0, tally.argmax(axis=1), -1)
    return winners, tally.max(axis=1) / np.where(cast > 0, cast, 1)


def majority_vote(aligned: Array) -> tuple[Array, Array]:
    """The majority among aligned partitions, and each sample's agreement with it."""
    codes = range(aligned.max(initial=0) + 1)
    return plurality(np.column_stack([(aligned == code).sum(axis=0) for code in codes]))


def largest_first(clusters: Array) -> Array:
    """New numbers, from 0 for the largest cluster and with no gaps: `mapping[clusters]` renames.

    Noise and unused numbers become -1.
    """
    sizes = np.bincount(clusters + 1, minlength=1)[1:]
    used = np.count_nonzero(sizes)
    mapping = np.full(len(sizes) + 1, -1)
    mapping[(-sizes).argsort(kind="stable")[:used]] = np.arange(used)
    return mapping
