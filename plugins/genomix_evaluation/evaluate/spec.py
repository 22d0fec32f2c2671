from typing import Literal

from genomix_desktop.api import Node, Params, Port, Stored, param


class EvaluateParams(Params):
    scheme: Literal[
        "automatic", "cross_validation", "leave_one_out", "hold_out", "marked_samples"
    ] = param(
        "automatic",
        "Test by (validation scheme)",
        "Automatic takes the data's own test set if a column marks one, and else cross-validation. "
        "Data wired to the test input is used instead.",
    )
    folds: int | None = param(
        None,
        "Folds",
        "Each part of the samples is held out once. Left automatic, it follows the data's size.",
        ge=2,
        le=1000,
        when={"scheme": ("automatic", "cross_validation")},
    )
    test_share: float = param(
        0.4,
        "Share held out (test size)",
        "0.4 trains on 60 % of the samples and tests on 40 %.",
        ge=0.05,
        le=0.9,
        when={"scheme": ("hold_out",)},
    )
    test_column: str = param(
        "",
        "Column that marks them",
        "A sample column that says which samples are for testing.",
        editor="sample_column",
        when={"scheme": ("marked_samples",)},
    )
    test_value: str = param(
        "test",
        "Mark of a test sample",
        "Samples with this value are tested; the others train.",
        when={"scheme": ("marked_samples",)},
    )
    repeats: int = param(
        1,
        "Repeats",
        "Split afresh this many times, so that the score depends less on one split.",
        ge=1,
        le=100,
        when={"scheme": ("automatic", "cross_validation", "hold_out")},
    )
    permutations: int = param(
        0,
        "Label shuffles (permutations)",
        "Redo everything this many times with shuffled labels, for a p-value. "
        "99 can show p = 0.01, and take 99 times as long.",
        ge=0,
        le=100_000,
    )

    def summary(self) -> str:
        if self.scheme == "hold_out":
            return f"{self.test_share:.0%} held out"
        if self.scheme in ("automatic", "cross_validation") and self.folds:
            return f"{self.folds} folds"
        if self.scheme == "automatic":
            return "held-out samples"
        return self.scheme.replace("_", " " if self.scheme == "marked_samples" else "-")


def _method(params: EvaluateParams, figures: Stored) -> str:
    planned = {
        "automatic": "stratified cross-validation",
        "cross_validation": "stratified cross-validation",
        "leave_one_out": "leave-one-out",
        "hold_out": "a stratified hold-out",
        "marked_samples": "a marked test set",
    }
    # The name may quote the user's mark, and the sentence is formatted once more.
    scheme = str(figures.get("validation", planned[params.scheme]))
    scheme = scheme.replace("{", "{{").replace("}", "}}")
    shuffles = " The whole evaluation was repeated with {permutations} permutations of the labels."
    return (
        f"Performance was estimated by {scheme}; every step, search and choice of model was redone "
        "on the training samples alone, and related samples were kept together."
    ) + (shuffles if params.permutations else "")


EVALUATE = Node(
    id="evaluate",
    title="Evaluate",
    help="Tests classifiers on samples that they never saw. Every step before them, and every "
    "search, is redone inside each fold. Wire in several to compare them.",
    code="genomix_evaluation.evaluate.node:run",
    params=EvaluateParams,
    version=4,
    icon="check-decagram-outline",
    synonyms=(
        "cross-validation",
        "leave-one-out",
        "hold-out",
        "test and score",
        "accuracy",
        "ROC curve",
        "AUC",
        "precision-recall",
        "external validation",
        "confusion matrix",
        "compare",
        "McNemar",
        "permutation test",
    ),
    method=_method,
    claim="prediction",
    inputs=(Port("models", ("classifier",), many=True), Port("test", ("data",), optional=True)),
)
