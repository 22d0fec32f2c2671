"""The label-permutation test: everything is redone with the labels shuffled."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from genomix_desktop.api import Dataset, Step, digest
from genomix_desktop.learning import Training, with_sample_table
from genomix_desktop.stats import shuffle_labels

from .evaluation import evaluations
from .spec import EvaluateParams
from .splits import Splits, make_splits


def shuffled_scores(
    params: EvaluateParams, chains: Sequence[Step], everyone: Training, splits: Splits
) -> Iterator[float]:
    """The balanced accuracy after each shuffle."""
    context, total = everyone.context, params.permutations
    scores = context.map(partial(_shuffled_score, params, chains, everyone, splits), range(total))
    for done in range(total):
        context.progress(done, total, f"shuffle {done + 1} of {total}")
        yield next(scores)


def p_value(score: float, shuffled: Sequence[float]) -> float:
    return (1 + sum(other >= score - 1e-12 for other in shuffled)) / (1 + len(shuffled))


def _shuffled_score(
    params: EvaluateParams, chains: Sequence[Step], everyone: Training, splits: Splits, number: int
) -> float:
    table, rows, context = everyone.samples, everyone.labelled, everyone.context
    y = shuffle_labels(table.y[rows], everyone.groups[rows], context.rng("shuffle", number))
    labels = pd.Series(np.array(table.classes)[y], table.ids[rows])
    salt = digest(context.seed, number, everyone.cohort.key)
    chains = [with_sample_table(chain, partial(_relabelled, labels), salt) for chain in chains]
    shuffled = Training.on(chains, context)
    if splits.new is None:
        splits = make_splits(params, shuffled)
    else:
        steps = zip(everyone.cohort.origins, shuffled.cohort.origins, strict=True)
        parts = {after.key: splits.new.parts[before.key] for before, after in steps}
        splits = replace(splits, new=replace(splits.new, parts=parts))
    evaluation = deque(evaluations(chains, shuffled, replace(splits, ranking=())), maxlen=1)[0]
    return evaluation.held_out.scores(evaluation.predicted())["balanced_accuracy"]


def _relabelled(labels: "pd.Series[str]", data: Dataset) -> pd.DataFrame:
    column = labels.reindex(data.samples.index)
    return data.samples.assign(**{data.label: column}) if data.label else data.samples
