from genomix_desktop.api import Reader

from ..signs import GAP, START

TABLE = Reader(
    id="nanostring",
    title="NanoString table",
    suffixes=(".txt", ".csv"),
    code="genomix_io.nanostring.reader:read_table",
    # With no sample beyond these titles it is an annotation, or one sample of an RCC file.
    signs=(START + rb"(?i:Code.?Class%bName%bAccession%b(?!Count\b)\S)" % (GAP, GAP, GAP),),
)
RCC = Reader(
    id="nanostring_rcc",
    title="NanoString RCC",
    suffixes=(".rcc",),
    code="genomix_io.nanostring.reader:read_rcc",
    signs=(START + rb"<Header>.*<Sample_Attributes>",),
)
