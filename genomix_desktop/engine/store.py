"""Results on disk, each in a folder named by its key."""

import os
import shutil
import tempfile
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from ..api import Dataset, Result
from ..api.names import Names, with_names
from . import codec

SIZE_CAP = 8 * 2**30
UNFINISHED = "unfinished-"
PARTIAL = "-partial-"
"""Follows the key of a stopped search, so that it is never found as the finished one."""


@dataclass(frozen=True)
class Entry:
    """One key's place in the store, filled or not. A damaged entry is removed when it is read."""

    folder: Path

    @property
    def has_result(self) -> bool:
        return (self.folder / "result.npz").exists()

    @property
    def has_data(self) -> bool:
        return (self.folder / "data.npz").exists()

    def files(self, with_data: bool = True) -> list[Path]:
        """Those of the result and the data. Pictures come and go beside them."""
        names = ("result", "data") if with_data else ("result",)
        return [file for name in names for file in sorted(self.folder.glob(f"{name}.*"))]

    def result(self, names: Names | None = None) -> Result | None:
        """With its steps under these names, or else those that they had when it was computed."""
        result: Result | None = self._read("result", codec.read)
        if result is None:
            return None
        with suppress(OSError):
            os.utime(self.folder)
        names = result.names if names is None else names
        return replace(with_names(result, names), names=names)

    def data(self) -> Dataset | None:
        data: Dataset | None = self._read("data", _recent_data)
        return data

    def bare_data(self) -> codec.BareData | None:
        data: codec.BareData | None = self._read("data", partial(codec.read, bare=True))
        return data

    def _read(self, name: str, read: Any) -> Any:
        if not (self.folder / f"{name}.npz").exists():
            return None
        try:
            return read(self.folder, name)
        except MemoryError:
            raise
        except Exception:
            shutil.rmtree(self.folder, ignore_errors=True)
            return None


def _recent_data(folder: Path, name: str) -> Any:
    return _read_once(folder, name, (folder / f"{name}.npz").stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _read_once(folder: Path, name: str, written: int) -> Any:
    return codec.read(folder, name)


@dataclass(frozen=True)
class Store:
    folder: Path
    cap: int = SIZE_CAP

    def __getitem__(self, key: str) -> Entry:
        return Entry(self.folder / key)

    def latest(self, request: str) -> str | None:
        """The content of the last used entry that answers this request."""
        used = {}
        for folder in self.folder.glob(f"{request}-{'?' * len(request)}"):
            with suppress(OSError):
                used[folder.name.partition("-")[2]] = folder.stat().st_mtime
        return max(used, key=used.__getitem__, default=None)

    def copy(self, key: str, to: str) -> None:
        with self.filling(to) as folder:
            for file in self[key].files():
                shutil.copy(file, folder)

    def put(self, key: str, result: Result) -> None:
        with self.filling(key) as folder:
            codec.write(folder, "result", replace(result, data=None))
            if result.data is not None:
                codec.write(folder, "data", result.data)

    @contextmanager
    def filling(self, key: str) -> Iterator[Path]:
        """A folder that becomes the key's entry, whole or not at all."""
        self.folder.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=UNFINISHED, dir=self.folder))
        try:
            yield folder
            try:
                folder.rename(self[key].folder)
            except OSError:
                # What is there is as good, and another process may be reading it: only add to it.
                # The archives come last, since they mark an entry as whole.
                for file in sorted(folder.iterdir(), key=lambda file: file.suffix == ".npz"):
                    if not (self[key].folder / file.name).exists():
                        file.replace(self[key].folder / file.name)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def trim(self, keep: Collection[str]) -> None:
        """Remove the least recently used entries until the rest fit under the cap."""
        entries = []
        for folder in self.folder.glob("*"):
            with suppress(OSError):
                size = sum(file.stat().st_size for file in folder.iterdir())
                entries.append((folder.stat().st_mtime, size, folder))
        total = sum(size for _, size, _ in entries)
        for used, size, folder in sorted(entries):
            if folder.name.startswith(UNFINISHED):
                remove = used < time.time() - 3600
            else:
                remove = total > self.cap and folder.name not in keep
            if remove:
                shutil.rmtree(folder, ignore_errors=True)
                total -= size
