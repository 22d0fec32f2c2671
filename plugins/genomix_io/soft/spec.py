from genomix_desktop.api import Reader

# A platform's file has the same preamble, and goes on with ^PLATFORM or ^Annotation.
_PREAMBLE = rb"(?:\xef\xbb\xbf)?\s*+(?:\^DATABASE[^^]*+)?"

FAMILY = Reader(
    id="soft_family",
    title="GEO SOFT family",
    suffixes=(".soft",),
    code="genomix_io.soft.family:read",
    signs=(_PREAMBLE + rb"\^SERIES *=",),
)
DATASET = Reader(
    id="soft_dataset",
    title="GEO DataSet",
    suffixes=(".soft",),
    code="genomix_io.soft.dataset:read",
    signs=(_PREAMBLE + rb"\^DATASET *=",),
)
