from typing import Literal

from genomix_desktop.api import DATA, Node, Port, RoleParams, param


class LabelParams(RoleParams):
    outcome: Literal["classes", "number", "survival"] = param(
        "classes",
        "Outcome",
        "A number or survival guides the steps that can use one. Evaluate needs classes.",
    )
    label: str = param(
        "",
        "Label",
        "The column that holds the classes, the number or the survival time. Empty keeps the "
        "present one; “none” takes none.",
        editor="choice",
    )
    event: str = param(
        "",
        "Event",
        "The column that is 1 for a death or a relapse, and 0 for a censored sample.",
        editor="choice",
        when={"outcome": ("survival",)},
    )
    group: str = param(
        "",
        "Keep together (subject)",
        "Samples with one value in this column, such as a patient, always share a fold. "
        "Empty keeps the present one; “none” switches it off.",
        editor="choice",
    )
    positive: str = param(
        "",
        "Positive class",
        "Of two classes, the one that is to be detected.",
        editor="choice",
        when={"outcome": ("classes",)},
    )


CHOOSE_LABEL = Node(
    id="choose_label",
    title="Choose label",
    help="Sets the outcome from here on, and the roles of the other sample columns. Nothing "
    "before it runs again.",
    code="genomix_preprocessing.labels.node:choose_label",
    params=LabelParams,
    version=2,
    category="Data",
    icon="tag-outline",
    synonyms=("target", "class", "outcome", "patient", "group", "positive class", "batch", "role"),
    method="The label was chosen among the sample columns.",
    inputs=(DATA,),
    gives="data",
    lineage="rows",
    quick=True,
)

LABEL_BY_CLUSTER = Node(
    id="label_by_cluster",
    title="Label by cluster",
    help="Makes each sample’s cluster its label, to look inside one cluster or to learn what "
    "sets the clusters apart. It passes on the values that were clustered, unless other data "
    "on the same samples is wired in.",
    code="genomix_preprocessing.labels.node:label_by_cluster",
    category="Data",
    icon="tag-multiple-outline",
    synonyms=("clusters as classes", "subtype label", "describe clusters", "annotate"),
    method="Samples were labelled with their clusters.",
    inputs=(
        Port("data", ("data",), optional=True),
        Port("clustering", ("clustering",), needs_result=True),
    ),
    gives="data",
    lineage="rows",
    quick=True,
)
