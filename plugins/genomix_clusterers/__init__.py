"""Clusterers."""

from genomix_desktop.api import Check, Node, collect, hookimpl


@hookimpl
def genomix_nodes() -> list[Node]:
    return collect(__name__, Node)


@hookimpl
def genomix_checks() -> list[Check]:
    return collect(__name__, Check)
