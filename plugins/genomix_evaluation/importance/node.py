"""Permutation importance on held-out samples, for any model.

A feature is swapped between samples at the last point where it still has its name, such as after
normalisation and before PCA, and the rest of the recipe is replayed.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from genomix_desktop.api import (
    Array,
    Context,
    Dataset,
    Result,
    Step,
    Table,
    Tone,
    count,
    digest,
    listing,
)
from genomix_desktop.learning import (
    Altered,
    Fold,
    HeldOut,
    Rows,
    Training,
    known_features,
    make_folds,
    mixes_features,
    refuse_if_label_was_seen,
    steps_before,
)
from genomix_desktop.plots import bar_chart

from ..evaluate.intervals import score_intervals
from ..markers import rank_markers
from .spec import ImportanceParams

FEWEST_SWAPS, MOST_SAMPLES = 40, 200
"""For each feature in each fold."""
CELLS_AT_ONCE = 2**21
FEATURES_SHOWN = 20


@dataclass(frozen=True, eq=False)
class _Losses:
    by_feature: "pd.Series[float]"
    predicted: Array
    symbols: dict[str, str]
    screened: bool


def run(params: ImportanceParams, step: Step, context: Context) -> Result:
    (chain,) = step.inputs["model"]
    everyone, classifies = Training.on([chain], context), chain.spec.gives == "classifier"
    if classifies:
        everyone.samples.need_labels(chain.title)
        refuse_if_label_was_seen(everyone.samples)
    rows = everyone.labelled if classifies else everyone.rows
    folds = make_folds(everyone, max(2, min(params.folds, len(rows) // 4)), rows)
    done: list[_Losses] = []
    for losses in context.map(partial(_losses, chain, everyone, params.features), folds):
        done.append(losses)
        held_out = HeldOut(everyone.samples, everyone.groups, folds[: len(done)])
        context.progress(len(done), len(folds), f"fold {len(done)} of {len(folds)}")
        context.publish(partial(_result, chain, held_out, done))
    return _result(chain, held_out, done)


def _losses(chain: Step, everyone: Training, most: int, fold: Fold) -> _Losses:
    training = everyone.subset(fold.train)
    fitted, classifies = training.fit(chain), chain.spec.gives == "classifier"
    known = known_features(fitted.step, training)
    ranked = rank_markers(known.values, known.y if classifies else fitted.clusters).order
    names = known.features.index[ranked[:most]]
    keys = frozenset(step.key for step in steps_before(fitted.step, mixes_features))
    width = max(len(training.data(s).features) for s in fitted.step.walk() if not s.is_model)

    rng = training.context.rng("importance", fold.test.tolist())
    order = rng.permutation(len(fold.test))[:MOST_SAMPLES]
    predicted, size = fitted.predict(fold.test), len(order)
    # Cyclic shifts, so that no sample keeps its own value.
    shifts = np.arange(1, max(2, min(size, FEWEST_SWAPS // size + 2)))
    own = np.tile(np.arange(size), len(shifts))
    donors, rows = (own + shifts.repeat(size)) % size, fold.test[order][own]
    target = everyone.samples.y[rows] if classifies else predicted[order][own]
    _, which, sizes = np.unique(target, return_inverse=True, return_counts=True)

    def support(query: Rows) -> Array:
        """For the right class or cluster, in each copy of the rows. Each class counts equally."""
        if classifies:
            scores = fitted.scores(query).reshape(-1, len(rows), len(known.classes))
            found = scores[:, np.arange(len(rows)), target]
        else:
            found = fitted.predict(query).reshape(-1, len(rows)) == target
        return np.asarray(found @ (1 / sizes[which] / len(sizes)))

    copies = int(np.clip(CELLS_AT_ONCE // (len(rows) * width), 1, len(names)))
    intact, tiled, losses = support(rows), np.tile(rows, copies), []
    for start in range(0, len(names), copies):
        training.context.check()
        some = names[start : start + copies]
        key = digest("swapped", rows.tolist(), copies, list(some), sorted(keys))
        swapped = support(Altered(tiled, keys, partial(_swap, some, donors), key))
        losses.append((intact - swapped[: len(some)]).round(12))
    symbols = known.features.reindex(index=names, columns=["symbol"])["symbol"].dropna()
    named = {str(name): str(symbol) for name, symbol in symbols.items()}
    return _Losses(pd.Series(np.concatenate(losses), names), predicted, named, len(ranked) > most)


def _swap(names: pd.Index, donors: Array, data: Dataset) -> Dataset:
    """In each copy of the rows, one feature takes the donors' values."""
    values = data.values.copy()
    for copy, column in enumerate(data.features.index.get_indexer(names)):
        if column >= 0:
            values[copy * len(donors) + np.arange(len(donors)), column] = data.values[
                donors, column
            ]
    return data.with_values(values, data.features, data.kind)


def _result(chain: Step, held_out: HeldOut, done: list[_Losses]) -> Result:
    # A feature that a fold's model never had, or that was not tried there, counts as no loss.
    found = pd.concat([fold.by_feature for fold in done], axis=1)
    losses = found.fillna(0).to_numpy()
    order = np.argsort(-losses.mean(axis=1), kind="stable")
    losses, ids = losses[order], np.asarray(found.index[order], dtype=str)
    symbols = {name: symbol for fold in done for name, symbol in fold.symbols.items()}
    shown, mean = [symbols.get(name) or name for name in ids], losses.mean(axis=1)
    columns = {
        "feature": ids,
        **({"symbol": np.array([symbols.get(name, "") for name in ids])} if symbols else {}),
        "importance": mean,
        "lowest in a fold": losses.min(axis=1),
        "highest in a fold": losses.max(axis=1),
        "folds in which it mattered": (losses > 0).sum(axis=1),
    }

    top = listing(shown[: min(3, int((mean > 0).sum()))])
    tone: Tone = "neutral"
    finding = f"{chain.title} leans most on {top}." if top else "No single feature matters alone."
    finding += " Features that can stand in for each other look less important than they are."
    what = "share of held-out samples that change cluster"
    if chain.spec.gives == "classifier":
        what = "loss of support for the true class, on held-out samples"
        predicted = np.concatenate([fold.predicted for fold in done])
        if score_intervals(held_out, predicted)["balanced_accuracy"][0] <= held_out.chance:
            tone = "doubt"
            finding = f"{chain.title} does not clearly beat chance, so this ranking may be noise."
    if any(fold.screened for fold in done):
        tried = count(len(done[0].by_feature), "feature")
        finding += f" Each fold tried the {tried} that best separate its training samples."
    title = "What is lost when one feature is shuffled"
    plot = bar_chart(title, shown[:FEATURES_SHOWN], mean[:FEATURES_SHOWN], what)
    figures: dict[str, int | str] = {"features_tried": len(ids), "top_feature": str(ids[0])}
    summary = shown[0] if top and tone == "neutral" else "no clear feature"
    return Result(finding, tone, summary, figures, (plot,), {"importance": Table.of(columns)})
