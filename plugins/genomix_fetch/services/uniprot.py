"""Reviewed proteins from UniProt's search."""

from collections.abc import Iterator, Sequence

import httpx
from pydantic import AliasPath, BaseModel, Field

from genomix_desktop.api import UserError

from ..names import SequenceRecord
from ..web import Reply, Service, Web

UNIPROT = Service("UniProt", "rest.uniprot.org", gap=0.25)
NAMES_A_QUERY = 80
"""It refuses more than 100 terms joined by OR."""


class _Value(BaseModel):
    value: str


class _Gene(BaseModel):
    geneName: _Value | None = None
    synonyms: list[_Value] = []


class _Entry(BaseModel):
    primaryAccession: str
    genes: list[_Gene] = []
    sequence: _Value
    name: str = Field(
        "", validation_alias=AliasPath("proteinDescription", "recommendedName", "fullName", "value")
    )


class _Page(BaseModel):
    results: list[_Entry]


def proteins(web: Web, taxon: int, names: Sequence[str]) -> Iterator[SequenceRecord]:
    """The search also matches synonyms. One entry can belong to several genes, as for histones."""
    for batch in web.batches(names, NAMES_A_QUERY, "asking UniProt"):
        terms = " OR ".join(f'gene_exact:"{name}"' for name in batch)
        for entry in _search(web, f"({terms}) AND organism_id:{taxon} AND reviewed:true"):
            for gene in entry.genes:
                if gene.geneName:
                    yield SequenceRecord(
                        gene.geneName.value,
                        entry.primaryAccession,
                        entry.sequence.value,
                        tuple(synonym.value for synonym in gene.synonyms),
                        entry.name,
                    )


def _search(web: Web, query: str) -> list[_Entry]:
    fields = "accession,gene_names,protein_name,sequence"
    params = {"query": query, "format": "json", "fields": fields, "size": "500"}
    entries, cursors = list[_Entry](), set[str]()
    while True:
        page, cursor, total = web.ask(UNIPROT, "/uniprotkb/search", _read, params=params)
        entries += page.results
        if not cursor or cursor in cursors:
            break
        cursors.add(cursor)
        params["cursor"] = cursor
    if cursor or len(entries) < total:
        raise UserError("UniProt's pages of results do not add up to the whole. Run again later.")
    return entries


def _read(reply: Reply) -> tuple[_Page, str, int]:
    """Of the link to the next page only the cursor is taken, so it cannot lead elsewhere."""
    link = httpx.Response(200, headers={"link": reply.headers.get("link", "")}).links.get("next")
    cursor = httpx.URL(link["url"]).params.get("cursor", "") if link else ""
    total = int(reply.headers.get("x-total-results", "0"))
    return _Page.model_validate_json(reply.text), cursor, total
