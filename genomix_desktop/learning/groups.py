"""Samples that are not independent: copies, one subject's samples, homologous sequences."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..api import SEQUENCES, Array, Context, Dataset, Step, digest
from ..stats.linking import linked, own_if_unknown
from ..stats.resemblance import FEWEST_GROUPS, are_design_cells, resembling_groups
from ..stats.similar_sequences import similar_pairs
from .cohort import Cohort

WORD_LENGTH = {"protein": 20, "dna": 60, "rna": 60}
BY_VALUES = "near copies by their values"
CHANCE_TIES = 0.05
ONE_FAMILY = 0.6
"""A class with more than this share of its sequences in one group cannot be held out."""

_FEW_COLUMNS, _MOST_COLUMNS = 3, 20_000


@dataclass(frozen=True, eq=False)
class Related:
    groups: Array
    """One number for each sample; related samples, and theirs in turn, get the same."""
    signs: tuple[str, ...] = ()
    """What links them, in words."""
    families: tuple[int, ...] = ()
    """The classes that are one family of sequences. Only near copies are grouped within those."""

    def and_by(
        self, sign: str, keys: Sequence[Array] = (), pairs: Sequence[Array] = ()
    ) -> "Related":
        groups = linked([self.groups, *keys], pairs)
        joined = groups.max(initial=0) < self.groups.max(initial=0)
        return replace(self, groups=groups, signs=(*self.signs, sign) if joined else self.signs)


def related_samples(cohort: Cohort, context: Context, homologues: bool = True) -> Related:
    table = cohort.table
    origins = [cohort.line_up(origin.data()) for origin in cohort.origins]
    subjects = [own_if_unknown(table.samples[table.group].factorize()[0])] if table.group else []
    copies = [fingerprints([origins[i] for i in some]) for some in telling_sets(origins)]
    related = Related(np.arange(len(table))).and_by("subject", subjects).and_by("copies", copies)
    for origin, data in zip(cohort.origins, origins, strict=True):
        if data.kind not in SEQUENCES and not table.separate and not _is_transposed(origin):
            groups = resembling_groups(data)
            if count_grouped(groups) and not are_design_cells(groups, _conditions(table)):
                related = related.and_by(BY_VALUES, [groups])
    y = table.y if table.label else np.zeros(len(table), int)
    return with_similar_sequences(related, origins, y if homologues else None, context)


def _conditions(table: Dataset) -> pd.DataFrame:
    """The columns that can be factors of an experiment. Others of many levels may be subjects."""
    sheet = table.samples.drop(columns=[table.group, *table.made_columns], errors="ignore")
    of_label = sheet.columns.isin([table.label, f"{table.label} before merging"])
    return sheet.loc[:, (sheet.nunique() < FEWEST_GROUPS) | of_label]


def _is_transposed(origin: Step) -> bool:
    """Genes that rise and fall together are the finding, and no copies of each other."""
    features = origin.data().features.index
    sources = (step for step in origin.history() if step.is_source and step is not origin)
    return any(features.isin(step.data().samples.index).any() for step in sources)


def with_similar_sequences(
    related: Related, origins: Sequence[Dataset], y: Array | None, context: Context
) -> Related:
    """Near copies are linked; given class codes, so are homologues, unless a class is a family."""
    for data in (data for data in origins if data.kind in SEQUENCES):
        pairs = similar_pairs(data.values[:, 0], WORD_LENGTH[data.kind])
        related = related.and_by("nearly identical sequences", pairs=[pairs])
        if y is not None:
            homologues = _homologues(data, linked([np.arange(len(data))], [pairs]), context)
            groups, families = linked([related.groups, homologues]), []
            for code in np.unique(y[y >= 0]):
                sizes = np.bincount(groups[y == code])
                if sizes.max() > max(
                    2, ONE_FAMILY * sizes.sum(), np.bincount(related.groups[y == code]).max()
                ):
                    homologues = np.where(
                        groups == sizes.argmax(), -1 - np.arange(len(y)), homologues
                    )
                    families.append(int(code))
            related = replace(related.and_by("homologues", [homologues]), families=tuple(families))
    return related


def _homologues(data: Dataset, known: Array, context: Context) -> Array:
    """Kept by the sequences themselves, since every shuffle of the labels needs them again."""
    from ..stats.homology.search import homology_groups  # It brings numba, which is slow to import.

    key = "homologues", digest(data.kind, data.values[:, 0].tolist())
    if (groups := context.cache.get(key)) is None:
        groups = context.cache[key] = homology_groups(data.values[:, 0], data.kind, context, known)
    return np.asarray(groups)


def telling_sets(origins: Sequence[Dataset]) -> list[list[int]]:
    """The sets of origins in which equal rows mean one sample: each alone, or else all together.

    Rows of a narrow or discrete table are equal by chance, and that makes them no group: a
    thousand samples of two yes-or-no features would count as four.
    """
    alone = [[i] for i, data in enumerate(origins) if _ties_are_rare([data])]
    together = len(origins) > 1 and not alone and _ties_are_rare(origins)
    return [list(range(len(origins)))] if together else alone


def _ties_are_rare(origins: Sequence[Dataset]) -> bool:
    """Whether, with independent features, hardly any pair of rows would be equal."""
    if any(data.kind in SEQUENCES for data in origins):
        return True
    columns = (column for data in origins for column in data.values.T[:_MOST_COLUMNS])
    if 1 < sum(len(data.features) for data in origins) <= _FEW_COLUMNS:
        # Copies would pass for chance ties, unless no value recurs among the distinct rows.
        distinct = np.unique(np.hstack([data.values for data in origins]), axis=0)
        if all(len(np.unique(column)) == len(distinct) > 4 for column in distinct.T):
            return True
    pairs = len(origins[0]) ** 2 / 2
    for column in columns:
        pairs *= ((np.unique(column, return_counts=True)[1] / len(column)) ** 2).sum()
        if pairs < CHANCE_TIES:
            return True
    return False


def count_grouped(groups: Array) -> int:
    """How many of these samples have a relative among them."""
    return int((np.bincount(groups)[groups] > 1).sum())


def fingerprints(origins: Sequence[Dataset]) -> Array:
    """A text for each sample, equal only where all its values are."""

    def fingerprint(row: int) -> str:
        state = hashlib.sha1(usedforsecurity=False)
        for data in origins:
            values = data.values[row]
            # Adding 0 makes -0.0 and 0.0 the same bytes, and the row contiguous.
            state.update(values[0].encode() if data.kind in SEQUENCES else (values + 0).tobytes())
        return state.hexdigest()

    return np.array([fingerprint(row) for row in range(len(origins[0]))])
