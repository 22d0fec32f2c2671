"""What a plugin's specs must be, checked when they register and without importing their code."""

import re
import sys
from collections.abc import Collection, Iterator
from dataclasses import fields
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any, get_args

from ..api import Check, Claim, Effect, Kind, Node, Params, Role, Template, listing
from ..api.outcomes import OutcomeKind
from ..api.specs import Duty, Lineage, Need

_VALUES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("accepts", "kind", "compiles_on"), get_args(Kind)),
    **dict.fromkeys(("claim", "claims"), get_args(Claim)),
    "duty": get_args(Duty),
    "effect": get_args(Effect),
    "lineage": get_args(Lineage),
    "needs": get_args(Need),
    "outcomes": get_args(OutcomeKind),
    "roles": get_args(Role),
}
_TUPLES = ("accepts", "claims", "needs", "outcomes", "roles", "columns", "inputs", "suffixes")
_CODE = ("code", "describe", "in_folds")


def validate(spec: Any, port_kinds: Collection[str]) -> None:
    """Raise `ValueError`, with the field and what it may hold."""
    for problem in _problems(spec, port_kinds):
        raise ValueError(f"“{spec.id}”: {problem}")


def _problems(spec: Any, port_kinds: Collection[str]) -> Iterator[str]:
    if not (spec.id and spec.title):
        yield "it needs an id and a title"
    for name, value in ((field.name, getattr(spec, field.name)) for field in fields(spec)):
        if name in _TUPLES and isinstance(value, str):
            yield f"{name} must be a tuple, such as ({value!r},)"
        given = value if isinstance(value, tuple | list) else () if value is None else (value,)
        if name in _VALUES and (unknown := [v for v in given if v not in _VALUES[name]]):
            yield f"{name} cannot be “{unknown[0]}”, only {listing(_VALUES[name], 9)}"
        if name in _CODE and (value or name == "code") and (lack := _not_found(value, name)):
            yield f"{name}={value!r} {lack}"
    if isinstance(spec, Template):
        yield from _problems(spec.example, port_kinds)
    if isinstance(spec, Check) and not spec.claims:
        yield "it checks no claim"
    if isinstance(spec, Node):
        if not (isinstance(spec.params, type) and issubclass(spec.params, Params)):
            yield "params must be a subclass of Params"
        if len({port.name for port in spec.inputs}) < len(spec.inputs):
            yield "two of its ports have one name"
        if spec.claim and not spec.inputs:
            yield "a claim needs a port for the data that it is about"
        kinds = {kind for port in spec.inputs for kind in port.takes} | {spec.gives or "data"}
        for kind in sorted(kinds - set(port_kinds)):
            yield (
                f"there is no kind of port “{kind}”, only {listing(port_kinds, 9)}. "
                "Add it with the hook genomix_port_kinds"
            )


def _not_found(code: str, field: str) -> str:
    module, colon, name = code.partition(":")
    if not colon and field != "in_folds":
        # `package.module.Name`, whose module cannot be told from its name without importing it.
        return "" if "." in module and locate(module.partition(".")[0]) else "is not “module:name”"
    name = name.partition(".")[0]
    if module in sys.modules:
        return "" if not name or hasattr(sys.modules[module], name) else f"has no “{name}”"
    if (found := locate(module)) is None:
        return f"names the module “{module}”, which is not installed"
    if not name or not (found.origin or "").endswith(".py"):
        return ""
    source = Path(str(found.origin)).read_text(encoding="utf-8", errors="replace")
    gives_it = rf"\b({name}|__getattr__)\b|from (?!genomix_desktop)\S+ import \*"
    return "" if re.search(gives_it, source) else f"has no “{name}”"


def locate(module: str) -> ModuleSpec | None:
    """Where a module is. Unlike `find_spec`, this does not import the packages around it."""
    top, *parts = module.split(".")
    try:
        found = find_spec(top)
    except ValueError:  # Made in memory.
        return None
    for part in parts:
        places = found and found.submodule_search_locations
        found = PathFinder.find_spec(part, list(places)) if places else None
    return found
