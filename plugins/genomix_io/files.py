"""Opening a file for a library, and choosing among the things that it holds."""

import io
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

from genomix_desktop.api import UserError, listing
from genomix_desktop.io import Reading, Source

_BLOCK_BYTES = 1_000_000


@contextmanager
def refusing_damage(source: Source, format: str) -> Iterator[None]:
    """The libraries raise errors of every class for a damaged file, even a bare `Exception`."""
    try:
        yield
    except (UserError, MemoryError):
        raise
    except BaseException as error:
        # A panic in Rust is no `Exception`, and its class cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise UserError(
            f"{source.name} cannot be read as {format}: it is cut short, damaged or laid out in "
            "an unusual way. Download or save it again, or export the data as CSV."
        ) from error


@contextmanager
def random_access(source: Source) -> Iterator[IO[bytes]]:
    """A packed file is copied out, since each step back in it would unpack it from its start."""
    with source.unpacked() as stream:
        if isinstance(stream, io.BufferedReader):
            yield stream
            return
        with TemporaryFile() as copy:
            while block := stream.read(_BLOCK_BYTES):
                source.context.check()
                copy.write(block)
            copy.seek(0)
            yield copy


def choose(source: Source, reading: Reading, what: str, names: Collection[str], why: str) -> str:
    """The one that Worksheet names, or else the first, for the reason `why`."""
    reading.worksheets.extend(name for name in names if name not in reading.worksheets)
    wanted = reading.options.worksheet
    name = wanted or next(iter(names))
    if name not in names:
        raise UserError(
            f"{source.name} has no “{name}”. Under Worksheet, choose one of {listing(names, 9)}."
        )
    reading.decide(source.name, what, name, "as you set" if wanted else why, "worksheet")
    if len(names) > 1 and not wanted:
        others = listing(f"“{other}”" for other in names if other != name)
        reading.note(
            f"Of {source.name}, “{name}” was read ({why}). Worksheet can choose {others} instead."
        )
    return name
