from genomix_desktop.api import Classifier, Range, count, param

from ..common import ScaledParams


class NeighbourParams(ScaledParams):
    neighbours: int = param(
        5,
        "Neighbours",
        "How many of the most similar training samples vote.",
        ge=1,
        span=Range(1, 30, log=True),
        searched=True,
    )

    def summary(self) -> str:
        return count(self.neighbours, "neighbour")


KNN = Classifier(
    id="knn",
    title="Nearest neighbours",
    help="Gives a sample the class of the training samples most like it.",
    code="genomix_classifiers.knn.model:NearestNeighbours",
    params=NeighbourParams,
    complexity=40,
    needs=("memo",),
    icon="account-group-outline",
    synonyms=("KNN", "k-nearest neighbours", "similar", "predict"),
    method="Samples were classified by their {neighbours} nearest neighbours (Euclidean distance), "
    "whose votes were weighed against the sizes of the classes.",
)
