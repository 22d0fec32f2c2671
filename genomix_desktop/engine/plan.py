"""From the pipeline to each node's recipe, or to the reason why it has none."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..api import Node, Step, UserError
from ..api.recipe import digest
from ..api.templates import LOAD_NODE
from .downloads import Downloads
from .inputs import Checksums, files_of, stamp, telling_names
from .pipeline import CARRIED, Pipeline, Placed, port_of
from .registry import Registry
from .settings import validated, with_range
from .store import Store

Stamps = dict[Path, tuple[int, int] | None]


@dataclass
class Plan:
    steps: dict[str, Step] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    """Nodes that are set up wrongly."""
    unwired: dict[str, str] = field(default_factory=dict)
    """Nodes that lack an input, with what to wire."""
    stamps: dict[str, Stamps] = field(default_factory=dict)
    """How each node's files looked when its key was made."""
    hashing: set[str] = field(default_factory=set)
    """Nodes whose key waits for a large file's checksum."""


def make_plan(
    pipeline: Pipeline, registry: Registry, store: Store, checksums: Checksums, downloads: Downloads
) -> Plan:
    plan = Plan()
    for id in pipeline.order():
        node, wires = pipeline.nodes[id], pipeline.into(id)
        try:
            spec = _spec_of(node, registry)
            params = validated(spec, node.params)
            for name, span in node.ranges.items():
                with_range(node, spec, name, span)
            paths = (Path(path) for each in files_of(node, registry).values() for path in each)
            plan.stamps[id] = {path: stamp(path) for path in paths}
            files = _file_marks(node, registry, checksums)
        except UserError as error:
            plan.faults[id] = str(error)
            continue
        ports = {wire.port for wire in wires}
        empty = [port for port in spec.inputs if not port.optional and port.name not in ports]
        if spec.id == LOAD_NODE and not plan.stamps[id]:
            plan.unwired[id] = "Choose or drop files."
        elif empty:
            plan.unwired[id] = f"Wire in {' or '.join(CARRIED[kind] for kind in empty[0].takes)}."
        elif files is None or any(wire.source in plan.hashing for wire in wires):
            plan.hashing.add(id)
        elif all(wire.source in plan.steps for wire in wires):
            inputs = {
                port.name: tuple(plan.steps[w.source] for w in wires if w.port == port.name)
                for port in spec.inputs
            }
            # What was fetched must outlive a change of seed.
            salt = digest(None if spec.network else pipeline.seed, files)
            step = Step(id, spec, params, inputs, node.ranges, node.name, salt)
            step = downloads.answered(step) if spec.network else step
            plan.steps[id] = replace(step, outputs=store[step.key])
    return plan


def _spec_of(node: Placed, registry: Registry) -> Node:
    spec = registry.nodes.get(node.type)
    if spec is None:
        raise UserError(f"The plugin that provides “{node.type}” is not installed.")
    if node.version > spec.version:
        raise UserError(f"This was saved by a newer version of {spec.title}. Update its plugin.")
    return spec


def _file_marks(node: Placed, registry: Registry, checksums: Checksums) -> list[object] | None:
    marks: list[object] = []
    for name, paths in files_of(node, registry).items():
        sums = [checksums.of(Path(path)) for path in paths]
        if None in sums:
            return None
        readers = [(reader.id, reader.version) for reader in registry.readers.values()]
        marks.append((name, sums, telling_names(paths), readers))
    return marks


def prerequisites(step: Step) -> Iterator[Step]:
    """The steps that must have run first. A model that is wanted for its recipe is not one."""

    def through(earlier: Step) -> tuple[Step, ...]:
        return () if earlier.is_origin and earlier is not step else earlier.wired

    for taker in step.walk(through):
        for name, wired in taker.inputs.items() if through(taker) else ():
            port = port_of(taker.spec, name)
            assert port is not None
            yield from (s for s in wired if s.spec.gives == "data" or port.needs_result)


def runs_inside(id: str, pipeline: Pipeline, registry: Registry) -> bool:
    """Whether the node is a model that others use only as a recipe, so Run need not fit it."""
    spec, wires = registry.nodes.get(pipeline.nodes[id].type), pipeline.out_of(id)
    if spec is None or spec.gives not in ("clustering", "classifier") or not wires:
        return False
    takers = ((registry.nodes.get(pipeline.nodes[wire.target].type), wire) for wire in wires)
    ports = (taker and port_of(taker, wire.port) for taker, wire in takers)
    return all(port and not port.needs_result for port in ports)
