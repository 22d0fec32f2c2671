"""Steps that prepare a matrix."""

from genomix_desktop.api import Node, collect, hookimpl


@hookimpl
def genomix_nodes() -> list[Node]:
    return collect(__name__, Node)
