"""Recipes put together by hand, and run in this process."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..api import Context, Dataset, Node, Result, Span, Step
from ..learning.running import run_node

_ORIGIN = Node(id="origin", title="Data", help="Data in memory.", code="", gives="data")


@dataclass(frozen=True)
class _Held:
    held: Result

    def data(self) -> Dataset | None:
        return self.held.data

    def result(self) -> Result:
        return self.held


def origin(data: Dataset) -> Step:
    """A step that gives this data."""
    outputs = _Held(Result(data=data, about=data.about()))
    return Step("data", _ORIGIN, _ORIGIN.params(), salt=uuid.uuid4().hex, outputs=outputs)


def make_step(
    spec: Node,
    params: Mapping[str, object] | None = None,
    ranges: Mapping[str, Span] | None = None,
    id: str = "",
    **wires: Step | Sequence[Step],
) -> Step:
    """A node with its ports wired. Without `ranges`, it has the defaults that `params` leave."""
    given = params or {}
    if ranges is None:
        ranges = {name: s for name, s in spec.params.default_ranges().items() if name not in given}
    wired = {port.name: wires.pop(port.name, ()) for port in spec.inputs}
    if wires:
        raise TypeError(f"{spec.title} has no port {next(iter(wires))}")
    inputs = {name: (s,) if isinstance(s, Step) else tuple(s) for name, s in wired.items()}
    return Step(id or spec.id, spec, spec.params.model_validate(given), inputs, ranges)


def run(step: Step, context: Context | None = None) -> Step:
    """The step with its `result()` and `data()` at hand.

    Run a plain node that gives data, or a model whose result is needed, before wiring it on.
    """
    return replace(step, outputs=_Held(run_node(step, context or Context())))
