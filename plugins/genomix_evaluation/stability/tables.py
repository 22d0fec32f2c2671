"""The paper's Table 4, and the record of every configuration."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from genomix_desktop.api import Array, Step, Table, Value
from genomix_desktop.learning import Training

from ..association import Association, Covariate, associate, withheld
from ..cluster_tree import TreeScore, tree_score
from .candidates import ChainGrid
from .search import Ranking
from .spec import StabilityParams

MOST_COLUMNS = 30
"""Of the sample sheet. Explain clusters goes through all of them, for the winner."""
COLUMNS_IN_SUMMARY = 4

Row = dict[str, Value]


def pipeline_tables(
    step: Step,
    training: Training,
    outcome: Ranking,
    members: Mapping[ChainGrid, Array],
    params: StabilityParams,
) -> dict[str, Table]:
    """`pipelines`: robustness, interpretability and association with the first few sample columns.
    `associations`: the last in full."""
    context, facts = training.context, _facts(step, training)
    task = partial(_describe, training, outcome.shared.unscaled, facts)
    rows, links = list[Row](), list[Row]()
    described = zip(members.items(), context.map(task, members.values()), strict=True)
    for done, ((pipeline, clusters), (tree, associations)) in enumerate(described, 1):
        context.progress(done, len(members), f"describing {pipeline.name}")
        best = outcome.best[pipeline]
        stable = "stable" if best.stability >= params.stable_from else "not stable"
        row: Row = {
            "pipeline": pipeline.name,
            "verdict": f"winner, {stable}" if pipeline is outcome.winner else stable,
            "clusters": int(clusters.max()) + 1,
            "stability": best.stability,
            "Davies-Bouldin": best.davies_bouldin,
            "tree accuracy": tree.accuracy if tree else None,
        }
        for place, (name, link) in enumerate(associations.items()):
            links.append({"pipeline": pipeline.name, "column": name, **link})
            if place < COLUMNS_IN_SUMMARY:
                row |= {f"{name}: {title}": value for title, value in link.items()}
        rows.append({**row, "bootstraps": best.bootstraps, "settings": pipeline.settings(best)})
    return {"pipelines": _table(rows)} | ({"associations": _table(links)} if links else {})


def _describe(
    training: Training, values: Array, facts: Mapping[str, Covariate], clusters: Array
) -> tuple[TreeScore | None, dict[str, Row]]:
    rng, groups = training.context.rng("describe"), training.row_groups
    tree = tree_score(values, clusters, training.groups, rng)
    return tree, {name: _link(associate(clusters, f, rng, groups)) for name, f in facts.items()}


def _facts(step: Step, training: Training) -> dict[str, Covariate]:
    """The label first, then the other sample columns that may fairly be compared with clusters."""
    table = training.samples
    barred = {*withheld(step, table), table.group}
    names = sorted(map(str, table.samples), key=lambda name: name != table.label)
    facts = ((name, Covariate.of(table.samples[name])) for name in names if name not in barred)
    return dict(
        [(name, covariate) for name, covariate in facts if not covariate.problem][:MOST_COLUMNS]
    )


def _link(found: Association | None) -> Row:
    area = found.auroc if found else None
    return {
        "Cramér's V": found.cramers_v if found else None,
        "AUROC": area.value if area else None,
        "95 % interval": f"{area.low:.2f} to {area.high:.2f}" if area else "",
    }


def configuration_table(outcome: Ranking) -> Table:
    return _table(
        [
            {
                "pipeline": pipeline.name,
                "settings": pipeline.settings(candidate),
                "stability": candidate.stability if candidate.partitions else None,
                "Davies-Bouldin": candidate.davies_bouldin,
                "chosen": candidate is outcome.best.get(pipeline),
                "bootstraps": candidate.bootstraps,
                "without clusters": candidate.bootstraps - len(candidate.partitions),
                "problem": candidate.problem,
            }
            for pipeline in outcome.pipelines
            for candidate in sorted(pipeline.candidates, key=lambda c: -c.stability)
        ]
    )


def _table(rows: Sequence[Row]) -> Table:
    """A number that does not exist is an empty cell."""
    return Table.of(
        {name: np.array([np.nan if r[name] is None else r[name] for r in rows]) for name in rows[0]}
    )
