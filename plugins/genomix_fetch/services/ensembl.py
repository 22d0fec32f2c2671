"""Every gene of an organism, from Ensembl's BioMart."""

from pathlib import Path

from ..web import Reply, Service, Web

RELEASE = 116
"""The release that the archive host holds. The main site has no BioMart of its own."""
ENSEMBL = Service("Ensembl", "jun2026.archive.ensembl.org", interval=1.0, timeout=300)
GRCH37 = Service("Ensembl", "grch37.ensembl.org", interval=1.0, timeout=300)
_COLUMNS = {
    "ensembl_gene_id": "gene_id",
    "external_gene_name": "symbol",
    "chromosome_name": "chromosome",
    "start_position": "start",
    "end_position": "end",
    "strand": "strand",
    "gene_biotype": "biotype",
    "entrezgene_id": "entrez_id",
}
_STAMP = "[success]"


def gene_table(web: Web, service: Service, organism: str) -> Path:
    """The whole table, so that not even the user's gene ids leave the computer."""
    attributes = "".join(f'<Attribute name="{name}"/>' for name in _COLUMNS)
    query = (
        '<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE Query><Query virtualSchemaName="default" '
        'formatter="TSV" header="0" uniqueRows="1" completionStamp="1">'
        f'<Dataset name="{organism}_gene_ensembl" interface="default">'
        f"{attributes}</Dataset></Query>"
    )
    web.show("downloading Ensembl's genes")
    # The archive refuses a POST.
    rows = web.request(service, "/biomart/martservice", _rows, params={"query": query})
    file = web.folder / "Ensembl.tsv"
    file.write_text("\n".join(["\t".join(_COLUMNS.values()), *rows]), "utf-8")
    return file


def _rows(reply: Reply) -> list[str]:
    """BioMart can stop half-way, or send `Query ERROR`, with status 200: only its stamp tells."""
    *rows, last = reply.text.strip().splitlines()
    if last != _STAMP or not rows or any(row.count("\t") != len(_COLUMNS) - 1 for row in rows):
        raise ValueError("not a whole table")
    return rows
