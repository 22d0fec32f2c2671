from genomix_desktop.api import About, Draft, Example, Template

from ..preparation import lacks_classes, prepare, select_by_f_test, two_classes_have

MEMBERS = ("svm", "random_forest", "logistic", "knn", "mlp")
TUNED = ("svm", "logistic", "knn")
"""The others are slower, and do about as well as they are."""
FEWEST_TO_SEARCH = 4
"""Samples of a class, for inner folds to have some left to learn from."""


def build(draft: Draft, about: About) -> None:
    last = select_by_f_test(draft, about, prepare(draft, about, k=3, to_predict=True))
    last = draft.add("lda", "lda", data=last)
    last = draft.add("scale", "scale", {"method": "min-max"}, data=last)
    enough = two_classes_have(about, FEWEST_TO_SEARCH)
    search = [draft.add("search", "bayesian", {"trials": 8})] if enough else []
    for type in MEMBERS:
        params = {"kernel": "rbf"} if type == "svm" else None
        draft.add(type, type, params, data=last, optimizer=search if type in TUNED else [])
    joint = [
        draft.add("vote", "vote", members=MEMBERS),
        draft.add("hybrid", "hybrid", data=last, members=MEMBERS),
        draft.add("combinations", "combinations", data=last, members=MEMBERS),
    ]
    draft.add("result", "evaluate", {"folds": 5}, models=[*MEMBERS, *joint])
    draft.notes.append(
        "LDA looks at the labels, so it is redone inside each fold, as are the subgroups and the "
        "choice of the best combination. After LDA, subgroups seldom beat the plain vote."
    )


HYBRID_CLASSIFIER = Template(
    id="hybrid-classifier",
    title="Hybrid classifier",
    question="Do subgroups of my samples need models of their own?",
    help="Tests a vote of five classifiers in each subgroup against the same five alone, voting "
    "and in every combination.",
    build=build,
    lacks=lacks_classes,
    example=Example(
        id="disease-genes",
        title="Simulated disease genes",
        credit="Simulated coding sequences; the disease genes are of two kinds, each with its own "
        "codon usage.",
        code="genomix_templates.examples.disease_genes:disease_genes",
    ),
    rank=60,
)
