from typing import Literal

from genomix_desktop.api import Citation, Params, Stored, Transformer, param

METHOD_NAMES = {
    "linear": "linear removal",
    "combat": "ComBat",
    "combat_mean_only": "ComBat, means only",
}


class RemoveBatchParams(Params):
    method: Literal["linear", "combat", "combat_mean_only"] = param(
        "linear",
        "Method",
        "Linear (limma's removeBatchEffect) moves every batch to the same mean. ComBat also evens "
        "out the spread, and steadies its estimates by comparing features; mean only leaves the "
        "spread alone. ComBat leaves a trace of the batch, which a classifier can use when batch "
        "and class go together.",
    )
    batch: str = param(
        "",
        "Batch column",
        "The sample column that says which run, plate or study a sample is from. Empty takes all "
        "that were named as batches when the data was loaded, and removes them in turn.",
        editor="sample_column",
    )
    reference: str = param(
        "",
        "Reference batch",
        "This batch stays as it is, and the others are made like it. Empty, or in a fold that "
        "lacks this batch, all move to their common mean.",
        editor="choice",
        advanced=True,
    )
    smallest_new_batch: int | None = param(
        None,
        "Smallest new batch to correct",
        "A batch that training never saw is left as it is. Give a number to correct it from its "
        "own values if it has that many samples. That assumes a mix of classes like the training "
        "data's, and goes wrong if the new samples are mostly of one class.",
        ge=2,
        advanced=True,
    )
    protect_label: bool = param(
        False,
        "Protect the label",
        "Allow for the training samples' outcome when the batches are measured, so that less of "
        "it is removed with them. This flatters scores when batch and class go together. No "
        "sample's own outcome is used to correct it. Covariates are always protected.",
        advanced=True,
    )

    def summary(self) -> str:
        return METHOD_NAMES[self.method]


def _method(params: RemoveBatchParams, figures: Stored) -> str:
    way = {
        "linear": "by a linear model (as limma's removeBatchEffect)",
        "combat": "by ComBat (parametric empirical Bayes)",
        "combat_mean_only": "by ComBat (parametric empirical Bayes, means only)",
    }[params.method]
    reference = ", with {reference} as the reference batch" if params.reference else ""
    label = "and protecting the outcome" if params.protect_label else "without the outcome"
    unseen = (
        "adjusted from its own values if it had at least {smallest_new_batch} samples"
        if params.smallest_new_batch
        else "left unadjusted"
    )
    return (
        f"Batch effects were removed {way}{reference}, fitted on the training samples {label}; any "
        f"covariates were protected. A batch absent from training was {unseen}."
    )


def _columns(params: RemoveBatchParams) -> tuple[str, ...]:
    return (params.batch,) if params.batch else ()


def _uses_labels(params: RemoveBatchParams) -> bool:
    return params.protect_label


REMOVE_BATCH = Transformer(
    id="remove_batch",
    title="Remove batch effect",
    help="Takes out the differences between runs, plates or studies, so that they are not "
    "mistaken for biology. Normalise raw counts first.",
    code="genomix_preprocessing.remove_batch.model:RemoveBatch",
    describe="genomix_preprocessing.remove_batch.report:describe",
    params=RemoveBatchParams,
    icon="layers-remove",
    synonyms=(
        "batch correction",
        "ComBat",
        "removeBatchEffect",
        "harmonise",
        "harmonize",
        "limma",
        "sva",
        "site effect",
    ),
    citations=(
        Citation(
            "Adjusting batch effects in microarray expression data using empirical Bayes methods",
            "Johnson, W. E. and Li, C. and Rabinovic, A.",
            "Biostatistics",
            2007,
        ),
        Citation(
            "limma powers differential expression analyses for RNA-sequencing and microarray "
            "studies",
            "Ritchie, M. E. and Phipson, B. and Wu, D. and Hu, Y. and Law, C. W. and Shi, W. and "
            "Smyth, G. K.",
            "Nucleic Acids Research",
            2015,
        ),
    ),
    departures="The correction is learned from the training samples and applied to others. A batch "
    "of one sample is left as it is. Under ComBat, a feature that is constant within a batch has "
    "its batch means removed, where sva leaves it alone. Several batch columns are removed in "
    "turn, each allowing for those still to come.",
    method=_method,
    accepts=("continuous", "genotypes", "proportions"),
    columns=_columns,
    roles=("batch", "covariate"),
    needs=("roles", "context"),
    uses_labels=_uses_labels,
    outcomes=("classes", "number"),
    effect="keeps",
    removes_batches=True,
)
