"""Delimited text and worksheets as numbered rows, in which nothing is quoted any longer."""

import csv
import datetime
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice

from python_calamine import CalamineError, CalamineWorkbook

from ..api import UserError
from . import limits
from .source import Source

_BLOCK_CELLS = 500_000
_FIRST_CELLS = re.compile(r'(?:(?:"[^"]*"|[^\t;,])*+[\t;,]){12}|(?:\S+ +){12}')
_LONG_WORD = re.compile(r"([A-Za-z]{30})[A-Za-z]+")
_BREAKS = str.maketrans("\t\n\r", "   ")


@dataclass(frozen=True)
class Block:
    lines: list[str]
    numbers: Sequence[int]
    """Where each row stands in the file, from 1."""
    separator: str = "\t"


@dataclass(frozen=True)
class RowReader:
    source: Source
    blocks: Callable[[bool], Iterator[Block]]
    """Its argument says whether to show progress."""
    size: float
    """Roughly, in characters."""
    separator: str = ""
    worksheet: str = ""

    @property
    def name(self) -> str:
        return self.source.name

    def check(self, what: str, limit: int, found: int) -> None:
        """Refuse a table that is over a limit, or on its way there."""
        limits.check(
            self.name, what, limit, found, 1 if self.worksheet else self.source.share_read or 1
        )

    def place(self, number: int) -> str:
        if self.worksheet:
            return f"{self.name}, worksheet “{self.worksheet}”, row {number}"
        return f"{self.name}, line {number}"


def tidy(cell: str) -> str:
    """Without stray spaces, or the `="0007"` that keeps Excel from dropping zeros."""
    cell = cell.strip().replace("\xa0", " ")
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def tidy_cells(text: str, separator: str) -> list[str]:
    """A clean text, as most are, is only split."""
    marks = ' \t"'.replace(separator, "")
    cells, is_clean = text.split(separator), text.isascii() and not any(m in text for m in marks)
    return cells if is_clean else list(map(tidy, cells))


def text_rows(source: Source, separator: str = "", skip: int = 0) -> RowReader:
    """The rows after the first `skip` lines."""
    separator = separator or _separator(source, skip)
    return RowReader(source, partial(_blocks, source, separator, skip), source.size, separator)


def _separator(source: Source, skip: int) -> str:
    lines = islice(source.lines(shown=False), skip, None)
    filled = (line for line in lines if line.strip(' \t;,"') and line[0] not in "#!")
    sample, whole, size = [], [], 0
    for line in islice(filled, 24):
        # The detector is slow on long lines, and the first cells tell as much.
        cut = _FIRST_CELLS.match(line[:5000]) if len(line) > 200 else None
        sample.append(cut[0].rstrip("\t;, ") if cut else _LONG_WORD.sub(r"\1", line)[:2000])
        whole.append(line[:5000])
        if (size := size + len(line)) > 20_000_000:
            break
    # Ids hold bars and descriptions hold spaces, so those separate only where nothing else does.
    common = [mark for mark in "\t;,| " if 2 * sum(mark in line for line in whole) >= len(whole)]
    marks = [mark for mark in common if mark in "\t;,"] or common
    # A mark in every line, the titles' too, beats one that the titles lack.
    marks = [mark for mark in marks if all(mark in line for line in whole)] or marks
    if len(marks) < 2 or not sample:
        return "".join(marks[:1]) or "\t"
    import clevercsv  # slow to import, and most tables hold only one of the marks

    dialect = clevercsv.Detector().detect("\n".join(sample), delimiters=marks)
    return dialect.delimiter if dialect and dialect.delimiter in marks else marks[0]


def _blocks(source: Source, separator: str, skip: int, shown: bool) -> Iterator[Block]:
    texts, first = source.blocks(shown), 1
    for text in texts:
        lines = text.split("\n")
        if first <= skip:
            kept = lines[skip - first + 1 :]
            first, lines, text = first + len(lines) - len(kept), kept, "\n".join(kept)
        if '"' in text:
            later = (line for block in texts for line in block.split("\n"))
            yield from _unquoted(source.name, chain(lines, later), separator, first)
            return
        numbers = range(first, first + len(lines))
        if separator == " ":
            yield Block(["\t".join(line.split()) for line in lines], numbers)
        else:
            yield Block(lines, numbers, separator)
        first += len(lines)


def _unquoted(name: str, lines: Iterator[str], separator: str, first: int) -> Iterator[Block]:
    csv.field_size_limit(limits.LINE_CHARACTERS)
    ended = (f"{line.strip() if separator == ' ' else line}\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    rows, numbers, cells, number = [], [], 0, first
    for row in reader:
        line = "\t".join(row)
        if "\n" in line or line.count("\t") >= len(row):
            if any("\n" in cell and cell.count(separator) >= len(row) - 1 for cell in row):
                raise UserError(
                    f"{name}, line {number}: a quotation mark opens a cell, and is not closed "
                    "on that line. Remove it, or close it."
                )
            line = "\t".join(cell.translate(_BREAKS) for cell in row)
        rows.append(line)
        numbers.append(number)
        number = first + reader.line_num
        if (cells := cells + len(row) + 1) > _BLOCK_CELLS:
            yield Block(rows, numbers)
            rows, numbers, cells = [], [], 0
    yield Block(rows, numbers)


def without_margin(rows: RowReader, columns: int) -> RowReader:
    def blocks(shown: bool) -> Iterator[Block]:
        for block in rows.blocks(shown):
            margin = re.compile(rf"^(?:[^\S\t]*{re.escape(block.separator)}){{{columns}}}")
            yield replace(block, lines=[margin.sub("", line) for line in block.lines])

    return replace(rows, blocks=blocks)


def worksheets(source: Source) -> list[RowReader]:
    """Each worksheet that holds anything, the largest first."""
    found = []
    try:
        book = CalamineWorkbook.from_filelike(source.workbook_bytes())
        for done, name in enumerate(book.sheet_names):
            source.context.progress(done, len(book.sheet_names), f"reading {source.name}")
            # Newer versions warn about a default for merged cells, which are not used here.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                cells = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            lines = ["\t".join(map(_as_text, row)) for row in cells]
            if (rows := held_rows(source, lines, name)).size:
                found.append(rows)
    except CalamineError:
        raise UserError(
            f"{source.name} cannot be opened as a workbook: it is damaged, locked or something "
            "else. Save it again as .xlsx or CSV."
        ) from None
    if not found:
        raise UserError(f"{source.name} is empty. Choose another file.")
    return sorted(found, key=lambda rows: -rows.size)


def held_rows(source: Source, lines: list[str], worksheet: str = "") -> RowReader:
    """Of lines in memory, with tabs between their cells."""
    size = sum(len(line.strip()) for line in lines)
    return RowReader(
        source, partial(_held, source, lines), size, "" if worksheet else "\t", worksheet
    )


def _held(source: Source, lines: list[str], shown: bool) -> Iterator[Block]:
    step = 1 + _BLOCK_CELLS // (1 + lines[0].count("\t"))
    for start in range(0, len(lines), step):
        source.context.check()
        part = lines[start : start + step]
        yield Block(part, range(start + 1, start + len(part) + 1))


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    return str(cell).translate(_BREAKS)
