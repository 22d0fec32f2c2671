"""Writing a file whole or not at all."""

import glob
import os
import secrets
import shutil
import socket
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import psutil


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole and on disk, or else vanishes."""
    path = path.resolve()
    # Other processes, here or on a computer that shares the disk, may be writing the same file.
    stem = f".{path.name}.{zlib.crc32(socket.gethostname().encode()):x}-"
    for leftover in path.parent.glob(f"{glob.escape(stem)}*.part"):
        with suppress(OSError, ValueError):
            if not psutil.pid_exists(int(leftover.name.removeprefix(stem).partition("-")[0])):
                leftover.unlink()
    draft = path.with_name(f"{stem}{os.getpid()}-{secrets.token_hex(4)}.part")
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
