"""Text tables whose format says what each column holds."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Literal, TypeAlias

from genomix_desktop.api import UserError
from genomix_desktop.io import (
    Grid,
    Layout,
    Part,
    Reading,
    Source,
    find_grid,
    given_roles,
    read_matrix,
    text_rows,
)

Role: TypeAlias = Literal["measurement", "description", "id", "ignored"]
Columns: TypeAlias = dict[int, tuple[Role, str]]
"""By their places, the columns to read: each with its role and the title that it gets."""

_LINES_SEARCHED = 50


def line_matching(source: Source, pattern: str, first: int = 1) -> int:
    """The number of the first such line from `first` on, or else `first`."""
    lines = islice(enumerate(source.lines(shown=False), 1), first - 1, _LINES_SEARCHED)
    return next((number for number, line in lines if re.search(pattern, line, re.I)), first)


def titled_grid(source: Source, reading: Reading, title: str) -> Grid:
    """The table whose titles are on the first line that matches this regular expression."""
    return grid_at(source, reading, line_matching(source, title))


def grid_at(source: Source, reading: Reading, number: int) -> Grid:
    """The table whose titles are on this line."""
    return find_grid(text_rows(source, reading.options.separator, number - 1), number)


def numbered_rows(grid: Grid) -> Iterator[tuple[int, list[str]]]:
    """The rows as they are written, from the titles on, each with its line."""
    for block in grid.rows.blocks(False):
        for number, line in zip(block.numbers, block.lines, strict=True):
            yield number, [cell.strip() for cell in line.split(block.separator)]


def below(grid: Grid, line: int) -> Grid:
    """Without further rows of titles, which end on this line."""
    rows = (row for number, row in numbered_rows(grid) if number > line and any(row))
    width = len(grid.header)
    head = [(row + [""] * width)[:width] for row in islice(rows, len(grid.head))]
    return replace(grid, start=line + 1, head=head)


def read_columns(grid: Grid, columns: Columns, reading: Reading, in_rows: bool = False) -> Part:
    """`in_rows` says that each row is a sample."""
    every: Columns = {place: ("ignored", title) for place, title in enumerate(grid.header)}
    if reading.options.samples_in_rows not in (None, in_rows):
        reading.note(f"The format of {grid.name} fixes its Orientation.")
    grid = replace(grid, header=[title for _, title in (every | columns).values()])
    given = given_roles(grid, reading.options)
    roles = [given.get(place, role) for place, (role, _) in (every | columns).items()]
    if "measurement" not in roles:
        raise UserError(f"{grid.name} has no column of measurements. Choose another file.")
    return read_matrix(grid, Layout(in_rows, roles, fixed=frozenset(every)), reading)


def places_of(grid: Grid, wanted: dict[str, tuple[Role, str]]) -> Columns:
    """The first column of each of these titles, which are compared by their letters alone."""
    titles = [re.sub("[^a-z]", "", title.lower()) for title in grid.header]
    return {titles.index(title): column for title, column in wanted.items() if title in titles}
