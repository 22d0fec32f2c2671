"""The paper's Table 4, and a table of every configuration."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from genomix_desktop.api import Array, Step, Table, Value
from genomix_desktop.learning import Training

from ..association import Association, CodedColumn, associate, withheld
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
    ranking: Ranking,
    members: Mapping[ChainGrid, Array],
    params: StabilityParams,
) -> dict[str, Table]:
    """`pipelines`: robustness, interpretability and association with the first few sample columns.
    `associations`: the last in full."""
    context, columns = training.context, _comparable_columns(step, training)
    task = partial(_describe, training, ranking.shared.unscaled, columns)
    rows, links = list[Row](), list[Row]()
    described = zip(members.items(), context.map(task, members.values()), strict=True)
    for done, ((pipeline, clusters), (tree, associations)) in enumerate(described, 1):
        context.progress(done, len(members), f"describing {pipeline.name}")
        best = ranking.best[pipeline]
        stable = "stable" if best.stability >= params.stable_from else "not stable"
        row: Row = {
            "pipeline": pipeline.name,
            "verdict": f"winner, {stable}" if pipeline is ranking.winner else stable,
            "clusters": int(clusters.max()) + 1,
            "stability": best.stability,
            "Davies-Bouldin": best.davies_bouldin,
            "tree accuracy": tree.accuracy if tree else np.nan,
        }
        for place, (name, link) in enumerate(associations.items()):
            links.append({"pipeline": pipeline.name, "column": name, **link})
            if place < COLUMNS_IN_SUMMARY:
                row |= {f"{name}: {title}": value for title, value in link.items()}
        rows.append({**row, "bootstraps": best.bootstraps, "settings": pipeline.settings(best)})
    tables = {"pipelines": rows, "associations": links}
    return {name: Table.of(pd.DataFrame(table)) for name, table in tables.items() if table}


def _describe(
    training: Training, values: Array, columns: Mapping[str, CodedColumn], clusters: Array
) -> tuple[TreeScore | None, dict[str, Row]]:
    rng, groups = training.context.rng("describe"), training.row_groups
    tree = tree_score(values, clusters, training.groups, rng)
    return tree, {name: _link(associate(clusters, c, rng, groups)) for name, c in columns.items()}


def _comparable_columns(step: Step, training: Training) -> dict[str, CodedColumn]:
    """The label first, then the other sample columns that may fairly be compared with clusters."""
    table = training.samples
    barred = {*withheld(step, table), table.group}
    names = sorted(map(str, table.samples), key=lambda name: name != table.label)
    coded = ((name, CodedColumn.of(table.samples[name])) for name in names if name not in barred)
    return dict([(name, column) for name, column in coded if not column.problem][:MOST_COLUMNS])


def _link(found: Association | None) -> Row:
    area = found.auroc if found else None
    return {
        "Cramér's V": found.cramers_v if found else np.nan,
        "AUROC": area.value if area else np.nan,
        "95 % interval": f"{area.low:.2f} to {area.high:.2f}" if area else "",
    }


def configuration_table(ranking: Ranking) -> Table:
    rows = [
        {
            "pipeline": pipeline.name,
            "settings": pipeline.settings(candidate),
            "stability": candidate.stability if candidate.partitions else np.nan,
            "Davies-Bouldin": candidate.davies_bouldin,
            "chosen": candidate is ranking.best.get(pipeline),
            "bootstraps": candidate.bootstraps,
            "without clusters": candidate.bootstraps - len(candidate.partitions),
            "problem": candidate.problem,
        }
        for pipeline in ranking.pipelines
        for candidate in sorted(pipeline.candidates, key=lambda c: -c.stability)
    ]
    return Table.of(pd.DataFrame(rows))
