from genomix_desktop.api import Reader

from ..signs import GAP, LINE, START

FIREHOSE = Reader(
    id="firehose_methylation",
    title="Firehose methylation",
    suffixes=(".txt",),
    code="genomix_io.firehose.reader:read",
    signs=(
        START
        + rb"(?i:Hybridization.REF%b[\s,;\"]*Composite.Element.REF%bBeta_value)" % (LINE, GAP),
    ),
)
