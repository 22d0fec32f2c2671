from genomix_desktop.api import About, Draft, Example, Template

from ..preparation import prepare, select_variable


def build(draft: Draft, about: About) -> None:
    last = select_variable(draft, about, prepare(draft, about))
    last = draft.add("scale", "scale", data=last)
    last = draft.add("pca", "pca", data=last)
    draft.add("result", "kmeans", data=last, optimizer=draft.add("search", "grid"))
    draft.notes.append("The search tries 2 to 10 clusters without looking at any label.")


QUICK_CLUSTERS = Template(
    id="quick-clusters",
    title="Quick clusters",
    question="How do my samples group?",
    help="A first look in seconds: PCA, then K-means with the number of clusters searched.",
    build=build,
    example=Example(
        id="wine",
        title="Wine chemistry",
        credit="From the UCI repository (Aeberhard and Forina), as bundled with scikit-learn.",
        code="genomix_templates.examples.bundled:wine",
    ),
    rank=40,
)
