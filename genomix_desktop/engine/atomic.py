"""Writing a file whole or not at all."""

import glob
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole and on disk, or else vanishes."""
    path = path.resolve()
    for leftover in path.parent.glob(f".{glob.escape(path.name)}.*.part"):
        # Of a save that was killed. If it is still going on, it fails and says so.
        with suppress(OSError):
            leftover.unlink()
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # There may be no old file, or no modes on this disk.
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
