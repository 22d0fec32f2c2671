from genomix_desktop.api import DATA, Node, Params, Port, count, param

_MANY = Port("data", ("data",), many=True)


class SubsetParams(Params):
    samples: tuple[str, ...] = param((), "Samples", "Their ids.", editor="text")
    by_label: bool = param(
        False,
        "Chosen by how they fit the label",
        "Such as the samples that a model got right. No score on them is fair, so none is given.",
    )

    def summary(self) -> str:
        return count(len(self.samples), "sample")


TRANSPOSE = Node(
    id="transpose",
    title="Transpose",
    help="Swaps samples and features, so that genes can be clustered instead of samples.",
    code="genomix_preprocessing.reshaping.transpose:run",
    category="Data",
    icon="table-pivot",
    synonyms=("swap", "flip", "rotate", "cluster genes", "rows to columns"),
    method="The matrix was transposed.",
    inputs=(DATA,),
    gives="data",
    columns=(),
    quick=True,
)

MERGE = Node(
    id="merge",
    title="Merge",
    help="Puts the features of several data sets side by side, matching samples by id. Use it to "
    "combine encoders, or several kinds of measurement of the same samples.",
    code="genomix_preprocessing.reshaping.merge:run",
    category="Data",
    icon="table-column-plus-after",
    synonyms=("join", "concatenate", "combine encoders", "cbind", "multi-omics", "more features"),
    method="Feature sets were joined by sample id.",
    inputs=(_MANY,),
    gives="data",
    lineage="join",
    quick=True,
)

STACK = Node(
    id="stack",
    title="Stack",
    help="Puts the samples of several data sets in one, on the features that all of them have.",
    code="genomix_preprocessing.reshaping.stack:run",
    category="Data",
    icon="table-row-plus-after",
    synonyms=("append", "concatenate", "combine cohorts", "rbind", "pool", "more samples"),
    method="Data sets were pooled on their shared features.",
    inputs=(_MANY,),
    gives="data",
    columns=(),
    quick=True,
)

SUBSET = Node(
    id="subset",
    duty="selection",
    title="Subset",
    help="Samples chosen by hand, such as those selected in a plot.",
    code="genomix_preprocessing.reshaping.subset:run",
    params=SubsetParams,
    category="Data",
    icon="lasso",
    synonyms=("selection", "selected samples", "lasso", "pick"),
    method="A subset of the samples was chosen by hand.",
    inputs=(DATA,),
    gives="data",
    columns=(),
    quick=True,
)
