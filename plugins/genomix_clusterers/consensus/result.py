"""The answer to “are there subtypes?”: the consensus, why this many, and whether it is real."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from genomix_desktop.api import Result, Table, Tone, count, listing
from genomix_desktop.learning import Fitted, has_classes, partition_result, with_classes
from genomix_desktop.stats import Structure, structure_test

from ..checks.continuum import continuum
from ..checks.outliers import set_aside
from ..checks.spec import CONTINUUM, OUTLIERS
from .model import Consensus
from .plots import choice_plots, consensus_map
from .splits import ConsensusSplit
from .structure import tested_values

UNTESTED = (
    "Whether the clusters are real was not tested: that needs numbers which no label has shaped."
)
LEAST_AGREEMENT = 0.45
"""One data set of noise in twenty passes the test, but the runs split noise with less agreement."""


def describe(fitted: Fitted, result: Result) -> Result:
    step, training = fitted.step, fitted.training
    consensus: Consensus = fitted.estimator
    result = partition_result(step, training, fitted.clusters)
    samples = {**result.tables["samples"].columns, "confidence": consensus.confidence_}
    result = replace(result, tables={**result.tables, "samples": Table(samples)})
    if consensus.chosen_ is not None:
        result = _with_choice(result, fitted, consensus.chosen_)
    training.context.publish(lambda: replace(result, finding="Testing whether these are real…"))

    values = tested_values(step, training)
    structure = None if values is None else structure_test(values, training.context)
    tested = _with_verdict(_with_own_checks(result, fitted), consensus, structure)
    samples_kept = len(training.rows) - len(consensus.outliers_)
    notes = _notes(consensus, samples_kept, None if values is None else len(values))
    # Labels describe the clusters; they have no say in how far to trust them.
    return replace(with_classes(replace(tested, notes=notes), step, fitted), tone=tested.tone)


def _with_choice(result: Result, fitted: Fitted, chosen: ConsensusSplit) -> Result:
    consensus: Consensus = fitted.estimator
    splits, compared = consensus.splits_, consensus.compared_.samples
    show_classes = has_classes(compared) and not fitted.step.supervised and not compared.seen
    used = np.unique(chosen.pipelines)
    tables: dict[str, dict[str, ArrayLike]] = {
        "choice": {
            "clusters_formed": [s.size for s in splits],
            "large_enough": [int(s.clusters.max()) + 1 for s in splits],
            "agreement": [s.agreement for s in splits],
            "silhouette_in_views": [s.separation.silhouette for s in splits],
            "calinski_harabasz": np.exp([s.separation.log_ratio for s in splits]),
            "chosen": [s is chosen for s in splits],
        },
        "pipelines": {
            "pipeline": [consensus.pipelines_[place].name for place in used],
            "agreement": [chosen.agreements[chosen.pipelines == place].mean() for place in used],
        },
        "other_splits": {"sample": compared.ids, **{f"k{s.size}": s.clusters + 1 for s in splits}},
    }
    first, *others = result.plots
    return replace(
        result,
        figures={**result.figures, "agreement": chosen.agreement, "runs": len(chosen.runs)},
        plots=(
            first,
            consensus_map(chosen, compared, show_classes),
            *(choice_plots(splits, chosen) if len(splits) > 1 else ()),
            *others,
        ),
        tables={**result.tables, **{name: Table.of(table) for name, table in tables.items()}},
        decided={} if consensus.clusters else {"clusters": str(chosen.clusters.max() + 1)},
    )


def _with_own_checks(result: Result, fitted: Fitted) -> Result:
    """The finding depends on one check; the other must also name clusters too small to count."""
    verdicts = dict(result.verdicts)
    if verdict := continuum(fitted.step, result, fitted.training):
        verdicts[CONTINUUM.id] = verdict
    if (noise := fitted.clusters < 0).any():
        verdicts[OUTLIERS.id] = set_aside(fitted.training.samples.ids[noise])
    return replace(result, verdicts=verdicts)


def _with_verdict(result: Result, consensus: Consensus, structure: Structure | None) -> Result:
    chosen, clusters = consensus.chosen_, consensus.labels_
    evidence = structure.sentence if structure else UNTESTED
    if structure:
        at = 1 if chosen is None else 2
        plots = (structure.plot(),) if len(structure.nulls) else ()
        result = replace(
            result,
            figures={**result.figures, **structure.figures},
            plots=(*result.plots[:at], *plots, *result.plots[at:]),
        )
    if chosen is None:
        finding = "The samples form no two groups large enough to count, so all are in one."
        return replace(result, finding=finding, tone="doubt", summary="no subtypes")

    sizes, outliers = np.bincount(clusters[clusters >= 0]), int((clusters < 0).sum())
    groups = f"of {listing((f'{size:,}' for size in sizes), 10)} samples"
    if outliers:
        groups += f", apart from {count(outliers, 'outlier')}"
    if (verdict := result.verdicts.get(CONTINUUM.id)) and verdict.state == "failed":
        finding = f"The best split, into {len(sizes)} groups {groups}, is shown."
        return replace(result, finding=finding, tone="doubt", summary="a continuum")
    if structure is None or not structure.found:
        finding = (
            f"{evidence} The best split, into {len(sizes)} groups {groups}, is shown, "
            "but any data can be split."
        )
        summary = "no evidence of clusters" if structure else f"{len(sizes)} groups, untested"
        return replace(result, finding=finding, tone="doubt", summary=summary)
    if chosen.agreement < LEAST_AGREEMENT:
        finding = (
            f"No subtypes can be named: the runs disagree (ARI {chosen.agreement:.2f}) on the "
            f"{len(sizes)} groups shown, {groups}. The test for clusters gave "
            f"p = {structure.p_value:.2f}."
        )
        return replace(result, finding=finding, tone="doubt", summary="no stable subtypes")
    if chosen.separation.gap <= 0:
        finding = (
            f"{evidence} But the {len(sizes)} groups shown, {groups}, run into each other: "
            "they may be slices of a gradient that hides the clusters."
        )
        summary = f"{len(sizes)} unclear groups"
        return replace(result, finding=finding, tone="doubt", summary=summary)
    finding = f"The samples form {len(sizes)} subtypes {groups}. {evidence}"
    settled = consensus.clear_ or consensus.clusters is not None
    if not settled:
        finding += " Their number is less sure: other splits fit about as well."
    elif consensus.clusters is None and 2 < chosen.size == consensus.splits_[-1].size:
        finding += " No more clusters than this were formed, so there may be more."
    tone: Tone = "good" if settled and structure.distinct else "neutral"
    summary = f"{len(sizes)} subtypes, p = {structure.p_value:.2f}"
    return replace(result, finding=finding, tone=tone, summary=summary)


def _notes(consensus: Consensus, samples: int, tested: int | None) -> tuple[str, ...]:
    notes, compared = [], len(consensus.compared_.rows)
    if compared < samples:
        notes.append(
            f"The consensus was formed on {compared:,} samples drawn at random, "
            f"and the other {samples - compared:,} were placed by the pipelines' vote."
        )
    if tested is not None and tested < samples:
        notes.append(
            f"The test for clusters counts related samples once, which leaves {tested:,} "
            f"of {samples:,}."
        )
    if consensus.problem_:
        notes.append(f"Some runs failed and were left out. {consensus.problem_}")
    return tuple(notes)
