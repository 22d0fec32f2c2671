from genomix_desktop.api import Transformer

EVEN_DEPTH = Transformer(
    id="even_depth",
    title="Even out depth",
    help="Drops reads at random until every library is as small as the smallest. Where one class "
    "was sequenced deeper, a classifier can otherwise tell that, even after normalising.",
    code="genomix_preprocessing.even_depth.model:EvenDepth",
    describe="genomix_preprocessing.even_depth.model:describe",
    icon="arrow-collapse-down",
    synonyms=("thinning", "rarefy", "downsample", "subsample reads", "library size"),
    method="Reads were thinned binomially to the size of the smallest training library.",
    accepts=("counts",),
    needs=("ids",),
    kind=None,
    effect="keeps",
)
