from genomix_desktop.api import About, Draft, Example, Range, Template

from ..preparation import lacks_classes, prepare, select_by_f_test, two_classes_have

MOST_FOR_SVM = 10_000
"""Its time grows with the square of the samples."""
FEWEST_TO_TUNE = 50
"""With fewer samples a class, a search mostly follows the luck of its inner folds."""


def build(draft: Draft, about: About) -> None:
    data = select_by_f_test(draft, about, prepare(draft, about, to_predict=True))
    enough = two_classes_have(about, FEWEST_TO_TUNE)
    tuned = {"optimizer": draft.add("search", "grid", {"points": 5})} if enough else {}
    penalty, discriminant = Range(1e-3, 10, log=True), "LDA + logistic"
    models = [
        draft.add("logistic", "logistic", None, {"c": penalty}, "", data=data, **tuned),
        draft.add(
            "lda_logistic", "logistic", name=discriminant, data=draft.add("lda", "lda", data=data)
        ),
        draft.add("random_forest", "random_forest", data=data),
    ]
    if about.features > about.samples:
        models.insert(0, draft.add("ridge", "ridge", data=data))
    if about.samples <= MOST_FOR_SVM:
        ranges = {"c": Range(0.3, 30, log=True), "width": None}
        models.append(draft.add("svm", "svm", {"kernel": "rbf"}, ranges, "", data=data, **tuned))
    draft.add("result", "evaluate", models=models)
    draft.notes.append(
        "Every step, search and choice of model is redone inside each fold, "
        "so the held-out score is fair."
    )


COMPARE_CLASSIFIERS = Template(
    id="compare-classifiers",
    title="Compare classifiers",
    question="Can my data predict this label?",
    help="Tests several classifiers on samples that they never saw, and says which is enough.",
    build=build,
    lacks=lacks_classes,
    example=Example(
        id="breast-cancer",
        title="Breast biopsies",
        credit="Wisconsin Diagnostic Breast Cancer (Wolberg, Street and Mangasarian), "
        "as bundled with scikit-learn.",
        code="genomix_templates.examples.bundled:breast_cancer",
    ),
    rank=20,
)
