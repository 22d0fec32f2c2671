"""The files that nodes read, known by their contents."""

import hashlib
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from ..api import UserError
from .pipeline import Pipeline, Placed
from .registry import Registry

INSTANT_BYTES = 2_000_000
"""A file up to this size is hashed on the spot; a larger one, in a thread."""


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamp(path: Path) -> tuple[int, int] | None:
    """What changes when the file does; None if it is not there."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class Checksums:
    """Remembers each file's checksum for as long as the file looks unchanged."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(1, "checksums")
        self._known: dict[tuple[object, ...], Future[str]] = {}
        self.in_background = True

    @property
    def working(self) -> bool:
        return not all(future.done() for future in list(self._known.values()))

    def of(self, path: Path, wait: bool = False) -> str | None:
        """None while a large file is still being read."""
        try:
            status = path.stat()
            if not path.is_file():
                raise UserError(f"{path.name} is not a file. Choose the files inside it.")
            mark = (path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            if mark not in self._known:
                if status.st_size <= INSTANT_BYTES:
                    done = Future[str]()
                    done.set_result(checksum(path))
                    self._known[mark] = done
                else:
                    self._known[mark] = self._pool.submit(checksum, path)
            future = self._known[mark]
            if self.in_background and not wait and not future.done():
                return None
            if future.exception():
                del self._known[mark]  # The trouble may pass.
            return future.result()
        except FileNotFoundError:
            raise UserError(f"Cannot find {path.name} in {path.parent}. Choose it again.") from None
        except OSError as error:
            raise UserError(f"Cannot read {path.name}: {error.strerror}.") from None

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


def files_of(node: Placed, registry: Registry) -> dict[str, list[str]]:
    """The paths in each of the node's file fields."""
    spec = registry.nodes.get(node.type)
    values = {name: node.params.get(name) for name in spec.params.file_fields()} if spec else {}
    return {
        name: [value] if isinstance(value, str) else list(value)
        for name, value in values.items()
        if value and isinstance(value, str | list | tuple)
    }


def input_files(pipeline: Pipeline, registry: Registry) -> list[Path]:
    fields = (files_of(node, registry) for node in pipeline.nodes.values())
    return [Path(path) for each in fields for paths in each.values() for path in paths]


def with_paths(pipeline: Pipeline, registry: Registry, change: Callable[[str], str]) -> Pipeline:
    """The pipeline with every file path changed."""
    for node in pipeline.nodes.values():
        changed = {
            name: change(paths[0]) if isinstance(node.params[name], str) else [*map(change, paths)]
            for name, paths in files_of(node, registry).items()
        }
        if changed:
            pipeline = pipeline.put(replace(node, params={**node.params, **changed}))
    return pipeline


def relative_to(file: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(file, folder.absolute())).as_posix()
    except ValueError:  # On another drive: the user is asked for it on opening.
        return file.name
