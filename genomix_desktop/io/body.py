"""Reads a table's cells block by block: measurements into one array, the rest as text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

from ..api import Array, Question, listing
from .cells import MISSING_TEXT, TEXT, BadCell, sort_of
from .grid import Grid
from .limits import precision_for
from .reading import Reading
from .rows import Block, tidy, tidy_cells
from .vocabulary import kept_apart, meaning

_WILD_TYPE = re.compile(r"(?i)\b(wt|wild.?type|wild|het(erozyg\w+)?|flox\w*)\b")


class Parser(Protocol):
    expected: str

    def __call__(
        self, lines: list[str], separator: str, width: int, forgiven: list[str] | None
    ) -> Array: ...


class ParseError(Question):
    """A cell that does not belong among measurements."""

    column = 0


class Matrix:
    """An array that grows and shrinks in place, so that a large matrix is never held twice."""

    def __init__(self, width: int) -> None:
        self._array: Array = np.empty((0, width), np.uint8)
        self.height = 0

    def _precision(self, height: int) -> type:
        return precision_for(height * self._array.shape[1])

    def add(self, block: Array) -> None:
        width = self._array.shape[1]
        end = self.height + block.size // width
        dtype = np.dtype(self._precision(end))
        if block.dtype.kind == "i" and self._array.dtype.kind == "u":
            # Counts wait in small integers, which is quicker.
            dtype = np.promote_types(self._array.dtype, np.min_scalar_type(block.max()))
        if dtype != self._array.dtype:
            self._array = self._array[: self.height].astype(dtype)
        if end > len(self._array):
            self._array.resize((end + end // 32, width), refcheck=False)
        self._array[self.height : end] = block.reshape(-1, width)
        self.height = end

    def finish(self, transposed: bool, keep: Array | None = None) -> Array:
        """The rows to keep, in C order. The store is empty afterwards."""
        width = self._array.shape[1]
        keep = np.ones(self.height, bool) if keep is None else keep
        end, step = int(keep.sum()), max(16, 60_000 // width)
        result: Array = np.empty((width, end) if transposed else (end, width), self._precision(end))
        target = result.T if transposed else result
        for start in reversed(range(0, self.height, step)):
            wanted = keep[start : start + step]
            rows = self._array[start : start + len(wanted)]
            rows = rows if wanted.all() else rows[wanted]
            target[end - len(rows) : end] = rows
            end -= len(rows)
            if (len(self._array) - start) * width > 4_000_000:
                self._array.resize((start, width), refcheck=False)
        self._array = np.empty((0, width))
        return result


@dataclass(frozen=True, eq=False)
class Body:
    store: Matrix
    numbers: Array
    """The line of each row."""
    leading: list[list[str]]
    """The rows that describe the columns."""
    _texts: dict[int, list[str]]
    """By column. The cells of a block are joined, since millions of small strings are heavy."""

    def joined(self, column: int) -> str:
        return "\n".join(self._texts[column])

    def text(self, column: int) -> list[str]:
        return tidy_cells(self.joined(column), "\n") if len(self.numbers) else []


def read_body(
    grid: Grid,
    reading: Reading,
    kept: Sequence[int],
    measured: Sequence[int] = (),
    parser: Parser | None = None,
    leading: int = 0,
) -> Body:
    store, texts = Matrix(max(1, len(measured))), {column: list[str]() for column in kept}
    numbers, above = [np.empty(0, np.int32)], list[list[str]]()
    forgiven = list[str]() if reading.options.bad_cells_missing else None
    marks, marked = reading.options.missing_texts, list[str]()
    for block in grid.blocks(reading):
        mark, first, end = block.separator, max(0, leading - len(above)), len(block.lines)
        while parser and end > first and _holds_classes(block.lines[end - 1], mark, measured):
            end -= 1
        if describing := block.lines[:first] + block.lines[end:]:
            above += [tidy_cells(line, mark) for line in describing]
            block = Block(block.lines[first:end], block.numbers[first:end], mark)
        if not block.lines:
            continue
        columns, lines = _split(block, len(grid.header), kept, measured)
        for column, cells in zip(kept, columns, strict=True):
            texts[column].append("\n".join(cells))
        numbers.append(np.array(block.numbers, np.int32))
        if marks and parser:
            lines = _without(marks, lines, block.separator, marked)
        if parser:
            try:
                store.add(parser(lines, block.separator, len(measured), forgiven))
            except BadCell as bad:
                row, place = divmod(bad.place, len(measured))
                error = ParseError(
                    f"{grid.rows.place(block.numbers[row])}, column "
                    f"“{grid.header[measured[place]]}”: “{bad.cell[:40]}” is not {parser.expected}."
                    " Correct that cell, set Text among numbers to “missing”, or give the column "
                    "the role “description”.",
                    answers={
                        f"Read “{bad.cell[:20]}” as missing": {"missing_texts": [*marks, bad.cell]}
                    },
                )
                error.column = measured[place]
                raise error from None
    if missing := [*marked, *(forgiven or ())]:
        texts_read = listing(f"“{cell[:40]}”" for cell in dict.fromkeys(missing))
        reading.note(f"In {grid.name}, read as missing values: {texts_read}.")
    return Body(store, np.concatenate(numbers), above, texts)


def _without(marks: Sequence[str], lines: list[str], separator: str, met: list[str]) -> list[str]:
    """With the cells that are one of the marks left empty. Those that were there join `met`."""
    inside, text = f"[^\n{re.escape(separator)}]", "\n".join(lines)
    for mark in (mark for mark in marks if mark and mark in text):
        text, found = re.subn(rf"(?<!{inside}) *{re.escape(mark)} *(?!{inside})", "", text)
        met += [mark] if found else []
    return text.split("\n")


def _holds_classes(line: str, mark: str, measured: Sequence[int]) -> bool:
    """A table that was turned around can end in a row such as `class, ALL, ALL, AML`."""
    if meaning(line.partition(mark)[0]) not in ("label", "grouping", "design"):
        return False
    cells = line.split(mark)
    return 2 * sum(sort_of(tidy(cells[column])) == TEXT for column in measured) > len(measured)


def _split(
    block: Block, width: int, kept: Sequence[int], measured: Sequence[int]
) -> tuple[list[list[str]], list[str]]:
    """The kept columns, and each line's measurements. Lines are cut no further than needed."""
    mark, lines = block.separator, block.lines
    if not measured:
        cells = mark.join(lines).split(mark)
        return [cells[column::width] for column in kept], []
    run = 1
    if measured[-1] == width - 1:
        # The measurements that end the line stay in one piece.
        gaps = np.flatnonzero(np.diff(measured) > 1)
        run = len(measured) - (int(gaps[-1]) + 1 if len(gaps) else 0)
    pieces = width - run + 1
    cells = [cell for line in lines for cell in line.split(mark, pieces - 1)]
    values = [cells[column::pieces] for column in measured[: len(measured) - run + 1]]
    joined = values[0] if len(values) == 1 else list(map(mark.join, zip(*values, strict=True)))
    return [cells[column::pieces] for column in kept], joined


def described(cells: Sequence[str]) -> Array:
    """Cells as a column of a sample or feature table: equal texts shared, missing ones None."""
    codes, found = pd.factorize(np.array(cells, dtype=object))
    # Beside a wild type, `null` is a knock-out.
    marks = MISSING_TEXT
    if len(found) < 10 and any(map(_WILD_TYPE.search, found)):
        marks = marks - {"null"}
    texts = [None if text.lower() in marks else text for text in found]
    return np.array(texts, dtype=object)[codes]


def frame(columns: dict[str, Array], ids: Sequence[str] | pd.Index) -> pd.DataFrame:
    index = ids if isinstance(ids, pd.Index) else pd.Index(ids, dtype=str)
    typed = {
        name: pd.array(column, dtype="str") if column.dtype == object else column
        for name, column in columns.items()
    }
    return pd.DataFrame(typed, index=index, copy=False)


def side_by_side(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    both = pd.concat([first, second], axis=1)
    return both.set_axis(kept_apart(both.columns.tolist()), axis=1)
