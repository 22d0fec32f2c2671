from genomix_desktop.api import Node, Port

PREDICT = Node(
    id="predict",
    title="Predict",
    help="Applies a classifier or a clustering to new samples. Features are matched by name, and "
    "every step of the model is replayed. Steps on the new data's own wire come first, fitted on "
    "it alone. Of several classifiers, the training samples choose one. A new sample that "
    "looks failed beside the training samples is flagged, but still scored.",
    version=3,
    code="genomix_evaluation.predict.node:run",
    icon="crystal-ball",
    synonyms=("apply", "new samples", "classify", "assign", "score", "diagnose", "inference"),
    method="New samples were prepared by the steps as fitted on the training samples, and then "
    "given to the fitted model.",
    duty="prediction",
    inputs=(
        Port("models", ("classifier", "clustering"), many=True, needs_result=True),
        Port("data", ("data",), many=True),
    ),
)
