from genomix_desktop.api import Reader

from ..signs import GAP, START

MOTHUR = Reader(
    id="mothur_shared",
    title="mothur shared file",
    suffixes=(".shared",),
    code="genomix_io.mothur.reader:read",
    signs=(START + rb"(?i:label(?:%b| +)Group(?:%b| +)num.?(?:Otu|ASV|Phylo))" % (GAP, GAP),),
)
