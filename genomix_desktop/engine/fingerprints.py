"""A checksum of a third party's code, so that edited code never gets an old result."""

import sysconfig
from collections.abc import Iterable
from importlib.metadata import packages_distributions, version
from pathlib import Path

from ..api import digest
from .validation import locate


def code_fingerprint(package: str, plugin: str, modules: Iterable[str]) -> str:
    """Of the plugin's module and the others that its specs name.

    A library that they only point into, such as scikit-learn, counts by its version.
    """
    own, owners, parts = plugin.partition(".")[0], packages_distributions(), list[object]()
    tops = {own, *(module.partition(":")[0].partition(".")[0] for module in modules)}
    tops |= {top for top, names in owners.items() if package in names}
    for top in sorted(filter(None, tops)):
        if top != own and (libraries := sorted(set(owners.get(top, ())) - {package})):
            parts += [(name, version(name)) for name in libraries]
        else:
            parts += [
                (file.name, file.read_text("utf-8", "replace")) for file in _source_files(top)
            ]
    return digest(parts)


def _source_files(top: str) -> list[Path]:
    found = locate(top)
    if found and found.submodule_search_locations:
        return sorted(
            f for place in found.submodule_search_locations for f in Path(place).rglob("*.py")
        )
    if not (found and found.origin and found.has_location):
        return []
    file = Path(found.origin)
    # A lone module that is being worked on may well import the ones beside it.
    installed = file.parent == Path(sysconfig.get_path("purelib"))
    return [file] if installed else sorted(file.parent.glob("*.py"))
