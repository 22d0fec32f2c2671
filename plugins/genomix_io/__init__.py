"""The node Load data, and readers for the files of particular programs."""

from genomix_desktop.api import Node, Reader, collect, hookimpl


@hookimpl
def genomix_nodes() -> list[Node]:
    return collect(__name__, Node)


@hookimpl
def genomix_readers() -> list[Reader]:
    return collect(__name__, Reader)
