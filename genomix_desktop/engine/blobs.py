"""Pickling a task for a computer that cannot read this one's result store.

What is large leaves the pickle and becomes a blob: a few files, named by what they hold. A worker
keeps its blobs on disk, so each reaches it once, however many tasks and maps refer to it.
"""

import hashlib
import io
import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ..api import Array, Node
from ..api.recipe import digest
from .store import Entry

LARGE_BYTES = 200_000

Blob: TypeAlias = Mapping[str, bytes]


@dataclass(frozen=True)
class Packed:
    pickled: bytes
    blobs: Mapping[str, Callable[[], Blob]]
    """Each is read only if a worker turns out to lack it."""
    code: Mapping[str, str]
    """The code of every node in it, with the node's title."""


def pack(value: object) -> Packed:
    file = io.BytesIO()
    packer = _Packer(file)
    packer.dump(value)
    if file.tell() > LARGE_BYTES:
        whole, file = file.getvalue(), io.BytesIO()
        name = _name_of(whole)
        packer.blobs[name] = lambda: {"pickle": whole}
        _Packer(file).dump(_Elsewhere(name))
    return Packed(file.getvalue(), packer.blobs, packer.code)


def unpack(pickled: bytes, folder: Path) -> Any:
    """`folder` holds a folder for each blob."""
    return _Unpacker(pickled, folder).load()


@dataclass(frozen=True)
class _Elsewhere:
    name: str


@dataclass(frozen=True)
class _Visitor(Entry):
    """A copy of a store's entry. Sent back in an outcome, it is the original again."""

    home: str

    def __reduce__(self) -> tuple[type[Entry], tuple[Path]]:
        return Entry, (Path(self.home),)


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.blobs: dict[str, Callable[[], Blob]] = {}
        self.code: dict[str, str] = {}
        self._entries: dict[Entry, str] = {}

    def persistent_id(self, value: Any) -> tuple[str, ...] | None:
        if isinstance(value, Entry):
            if value not in self._entries:
                self._entries[value] = self._add_entry(value)
            return "entry", self._entries[value], str(value.folder)
        if type(value) is np.ndarray and value.nbytes > LARGE_BYTES and not value.dtype.hasobject:
            layout = (value.dtype.str, value.shape, value.strides)
            name = digest(_name_of(value.ravel("K").view(np.uint8).data), layout)
            self.blobs[name] = partial(_array_files, value)
            return "array", name
        if isinstance(value, _Elsewhere):
            return "pickle", value.name
        if isinstance(value, Node) and value.code:
            self.code[value.code] = value.title
        return None

    def _add_entry(self, entry: Entry) -> str:
        # The key alone is not enough: an entry can be empty now, and filled for the next map.
        files = entry.files()
        name = digest(str(entry.folder), [(f.name, f.stat().st_mtime_ns) for f in files])
        if files:
            self.blobs[name] = lambda: {file.name: file.read_bytes() for file in files}
        return name


class _Unpacker(pickle.Unpickler):
    def __init__(self, pickled: bytes, folder: Path) -> None:
        super().__init__(io.BytesIO(pickled))
        self._folder = folder

    def persistent_load(self, mark: tuple[str, ...]) -> Any:
        kind, blob = mark[0], self._folder / mark[1]
        if kind == "entry":
            return _Visitor(blob, mark[2])
        if kind == "array":
            return np.asarray(np.load(blob / "array.npy", mmap_mode="c"))
        return unpack((blob / "pickle").read_bytes(), self._folder)


def _name_of(content: bytes | memoryview) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _array_files(array: Array) -> Blob:
    file = io.BytesIO()
    np.save(file, array, allow_pickle=False)
    return {"array.npy": file.getvalue()}
