from genomix_desktop.api import Citation, Classifier, ClassifierParams, Range, count, param


class RandomForestParams(ClassifierParams):
    trees: int = param(100, "Trees", "More are steadier, and slower.", ge=1, span=Range(50, 500))
    smallest_leaf: int = param(
        1,
        "Smallest leaf (minimum leaf size)",
        "The fewest samples that a rule may rest on.",
        ge=1,
        span=Range(1, 10),
        searched=True,
    )

    def summary(self) -> str:
        return count(self.trees, "tree")


RANDOM_FOREST = Classifier(
    id="random_forest",
    title="Random forest",
    help="Lets many decision trees vote, each grown on part of the samples and features.",
    code="genomix_classifiers.random_forest.model:RandomForest",
    params=RandomForestParams,
    version=2,
    needs=("memo", "context"),
    icon="forest",
    synonyms=("RF", "decision trees", "bagging", "ensemble", "predict"),
    method="A random forest of {trees} trees was fitted, and its votes were weighed against the "
    "sizes of the classes.",
    citations=(Citation("Random forests", "Breiman, L.", "Machine Learning", 2001),),
    compiles_on="continuous",
)
