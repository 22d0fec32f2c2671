"""Data from gene names or an accession, instead of from files."""

from genomix_desktop.api import Node, Start, collect, hookimpl


@hookimpl
def genomix_nodes() -> list[Node]:
    return collect(__name__, Node)


@hookimpl
def genomix_starts() -> list[Start]:
    return collect(__name__, Start)
