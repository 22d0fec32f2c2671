"""Predict: a model's whole recipe, fitted on its training data and applied to new samples."""

from collections.abc import Sequence

import numpy as np

from genomix_desktop.api import (
    Array,
    Context,
    Groups,
    Params,
    Result,
    Step,
    Table,
    UserError,
    Value,
    count,
    listing,
)
from genomix_desktop.learning import Fitted, Training, choose_chain, inner_credit, known_features
from genomix_desktop.plots import bar_chart, box_plot

from ..new_data.flags import flags_of, scored_anyway
from ..new_data.samples import NewData
from ..parts import joined

SUPPORT = "support for the predicted class"


def run(params: Params, step: Step, context: Context) -> Result:
    chains = [model.configured(model.result().chosen) for model in step.inputs["models"]]
    if len(chains) > 1 and any(chain.spec.gives == "clustering" for chain in chains):
        raise UserError(f"{step.title} takes one clustering, or classifiers only. Remove a wire.")
    everyone = Training.on(chains, context)
    if chains[0].spec.gives == "classifier":
        everyone.samples.need_labels(step.title)
    context.progress(0, 1, "fitting the model")
    with context.quietly():
        fitted = everyone.fit(_best(chains, everyone))
        new = NewData.of(
            step.sources, everyone, lambda: known_features(fitted.step, everyone).features.index
        )
        duplicates = new.duplicates(everyone.cohort)
        clustering = fitted.step.spec.gives == "clustering"
        result = _placed(fitted, new, duplicates) if clustering else _classified(fitted, new)

    flags = flags_of(new, everyone.cohort)
    failed = sum(map(bool, flags.values()))
    tables = {"samples": Table.of({**result.tables["samples"].columns, "flag": [*flags.values()]})}
    if new.absent:
        tables["missing_features"] = Table.of({"feature": new.absent})
    sentences = [scored_anyway(flags, "sample")] if failed else []
    if len(chains) > 1:
        sentences.append(f"The training samples chose it among {len(chains)} models.")
    if known := int((duplicates >= 0).sum()):
        so = "they keep their clusters" if clustering else "those are no test of it"
        sentences.append(f"The model was trained on {known:,} of them, so {so}.")
    figures: dict[str, Value] = {
        "samples": len(new.table),
        "model": fitted.step.title,
        "missing_features": len(new.absent),
        "training_samples_among_them": known,
        "failed": failed,
    }
    more = Result(
        " ".join(sentences),
        "doubt" if new.doubtful or failed else "neutral",
        count(len(new.table), "sample"),
        figures,
        tables=tables,
        notes=tuple(new.notes),
    )
    return joined(result, more)


def _best(chains: Sequence[Step], everyone: Training) -> Step:
    """By the rule that Evaluate applies inside each fold, so its score is this choice's."""
    credits = [inner_credit(chain, everyone) for chain in chains] if len(chains) > 1 else []
    return chains[choose_chain(chains, credits, everyone)]


def _classified(fitted: Fitted, new: NewData) -> Result:
    known, ids = fitted.training.samples, new.table.ids
    predicted, scores = fitted.predict(new), fitted.scores(new)
    support = scores[np.arange(len(ids)), predicted]
    columns = {"sample": ids, "predicted": np.array(known.classes)[predicted]}
    columns |= {f"support for {c}": each for c, each in zip(known.classes, scores.T, strict=True)}
    sizes = np.bincount(predicted, minlength=len(known.classes))
    each, own = Groups.classes(known, np.arange(len(sizes))), Groups.classes(known, predicted)
    return Result(
        f"{fitted.step.title} predicts {known.label} for {count(len(ids), 'sample')}"
        f"{new.preparation}: "
        f"{_tallied(known.classes, sizes)}. Evaluate tells how often such predictions are right.",
        plots=(
            bar_chart("Predictions", known.classes, sizes, "samples", each),
            box_plot("How sure each prediction is", support, own, ids, SUPPORT),
        ),
        tables={"samples": Table.of(columns)},
    )


def _placed(fitted: Fitted, new: NewData, duplicates: Array) -> Result:
    # A method that places samples by their neighbours might move one that it clustered itself.
    clusters = fitted.clusters[duplicates]
    if (duplicates < 0).any():
        clusters = np.where(duplicates < 0, fitted.predict(new), clusters)
    codes = np.union1d(fitted.clusters, clusters)
    names = [f"cluster {code + 1}" if code >= 0 else "noise" for code in codes]
    sizes = (clusters[:, None] == codes).sum(axis=0)
    return Result(
        f"{fitted.step.title} places {count(len(clusters), 'sample')}{new.preparation}: "
        f"{_tallied(names, sizes)}.",
        plots=(
            bar_chart("New samples by cluster", names, sizes, "samples", Groups.clusters(codes)),
        ),
        tables={"samples": Table.of({"sample": new.table.ids, "cluster": clusters + 1})},
    )


def _tallied(names: Sequence[str], sizes: Array) -> str:
    largest = np.argsort(-sizes, kind="stable")
    return listing(f"{sizes[code]:,} as “{names[code]}”" for code in largest if sizes[code])
