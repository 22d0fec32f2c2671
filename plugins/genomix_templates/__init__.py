"""Ready pipelines, and the examples that they open with."""

from genomix_desktop.api import Node, Template, collect, hookimpl


@hookimpl
def genomix_nodes() -> list[Node]:
    return collect(__name__, Node)


@hookimpl
def genomix_templates() -> list[Template]:
    return collect(f"{__name__}.specs", Template)
