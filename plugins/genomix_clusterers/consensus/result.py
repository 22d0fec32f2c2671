"""The answer to “are there subtypes?”: the consensus, why this many, and whether it is real."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from genomix_desktop.api import Result, Table, Tone, count, listing
from genomix_desktop.learning import Fitted, has_classes, partition_result, with_classes
from genomix_desktop.stats import Structure, structure_test

from .candidates import Candidate
from .model import Consensus
from .plots import choice_plots, consensus_map
from .tested import tested_values

UNTESTED = (
    "Whether the clusters are real was not tested: that needs numbers which no label has shaped."
)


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
    judged = _with_verdict(result, consensus, structure)
    notes = _notes(consensus, len(training.rows), None if values is None else len(values))
    # Labels describe the clusters; they have no say in how far to trust them.
    return replace(
        with_classes(replace(judged, notes=notes), fitted.step, fitted), tone=judged.tone
    )


def _with_choice(result: Result, fitted: Fitted, chosen: Candidate) -> Result:
    consensus: Consensus = fitted.estimator
    candidates, core = consensus.candidates_, consensus.core_.samples
    show_classes = has_classes(core) and not fitted.step.supervised and not core.seen
    used = np.unique(chosen.pipelines)
    tables: dict[str, dict[str, ArrayLike]] = {
        "choice": {
            "clusters_formed": [c.size for c in candidates],
            "large_enough": [int(c.clusters.max()) + 1 for c in candidates],
            "agreement": [c.agreement for c in candidates],
            "silhouette_in_views": [c.separation.silhouette for c in candidates],
            "calinski_harabasz": np.exp([c.separation.log_ratio for c in candidates]),
            "chosen": [c is chosen for c in candidates],
        },
        "pipelines": {
            "pipeline": [consensus.pipelines_[place].name for place in used],
            "agreement": [chosen.agreements[chosen.pipelines == place].mean() for place in used],
        },
        "other_splits": {"sample": core.ids, **{f"k{c.size}": c.clusters + 1 for c in candidates}},
    }
    first, *others = result.plots
    return replace(
        result,
        figures={**result.figures, "agreement": chosen.agreement, "runs": len(chosen.runs)},
        plots=(
            first,
            consensus_map(chosen, core, show_classes),
            *(choice_plots(candidates, chosen) if len(candidates) > 1 else ()),
            *others,
        ),
        tables={**result.tables, **{name: Table.of(table) for name, table in tables.items()}},
        decided={} if consensus.clusters else {"clusters": str(chosen.clusters.max() + 1)},
    )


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
    groups += f", apart from {count(outliers, 'outlier')}" if outliers else ""
    if structure is None or not structure.found:
        finding = (
            f"{evidence} The best split, into {len(sizes)} groups {groups}, is shown, "
            "but any data can be split."
        )
        summary = "no evidence of clusters" if structure else f"{len(sizes)} groups, untested"
        return replace(result, finding=finding, tone="doubt", summary=summary)
    if chosen.separation.gap <= 0:
        finding = (
            f"{evidence} But the {len(sizes)} groups shown, {groups}, run into each other: "
            "they may be slices of a gradient that hides the clusters."
        )
        return replace(
            result, finding=finding, tone="doubt", summary=f"{len(sizes)} unclear groups"
        )
    finding = f"The samples form {len(sizes)} subtypes {groups}. {evidence}"
    settled = consensus.clear_ or consensus.clusters is not None
    if not settled:
        finding += " Their number is less sure: other splits fit about as well."
    elif consensus.clusters is None and 2 < chosen.size == consensus.candidates_[-1].size:
        finding += " No more clusters than this were formed, so there may be more."
    tone: Tone = "good" if settled and structure.distinct else "neutral"
    summary = f"{len(sizes)} subtypes, p = {structure.p_value:.2f}"
    return replace(result, finding=finding, tone=tone, summary=summary)


def _notes(consensus: Consensus, samples: int, tested: int | None) -> tuple[str, ...]:
    notes, core = [], len(consensus.core_.rows)
    if core < samples:
        notes.append(
            f"The consensus was formed on {core:,} samples drawn at random, "
            f"and the other {samples - core:,} were placed by the pipelines' vote."
        )
    if tested is not None and tested < samples:
        notes.append(
            f"The test for clusters counts related samples once, which leaves {tested:,} "
            f"of {samples:,}."
        )
    if consensus.problem_:
        notes.append(f"Some runs failed and were left out. {consensus.problem_}")
    return tuple(notes)
