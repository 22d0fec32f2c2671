"""mothur's shared file: for each distance label, a row of OTU counts for each sample."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from genomix_desktop.io import Grid, Part, Reading, Source, find_grid

from ..files import choose
from ..tables import Columns, numbered_rows, read_columns, titled_grid


def read(source: Source, reading: Reading) -> Part:
    grid = titled_grid(source, reading, r"label\W+Group\W+num")
    tables: dict[str, tuple[int, int]] = {}
    title_line = grid.title_line
    for number, (label, *rest) in numbered_rows(grid):
        if label.lower() == "label":
            title_line = number
        elif len(rest) > 2 and rest[1].isdecimal():
            tables.setdefault(label, (title_line, 3 + int(rest[1])))
    width = max((width for _, width in tables.values()), default=len(grid.header))
    if len(tables) > 1:
        label = choose(source, reading, "Distance label", tables, "the first")
        title_line, width = tables[label]
        grid = _without_labels(grid, {*tables, "label"} - {label}, title_line)
        # A coarser label has fewer OTUs than the titles name.
        grid = replace(grid, header=grid.header[:width])
    columns: Columns = {1: ("id", "sample")}
    for place, title in enumerate(grid.header):
        if place > 2 and title:
            # Past the OTUs, a column may have been added by hand.
            is_added = place >= width and not re.search(r"\d", title)
            columns[place] = ("description" if is_added else "measurement", title)
    return replace(read_columns(grid, columns, reading, in_rows=True), kind="counts")


def _without_labels(grid: Grid, labels: set[str], title_line: int) -> Grid:
    def blocks(shown: bool) -> Iterator[Any]:
        for block in grid.rows.blocks(shown):
            kept = {
                number: line
                for number, line in zip(block.numbers, block.lines, strict=True)
                if number == title_line or line.partition(block.separator)[0].strip() not in labels
            }
            yield replace(block, lines=list(kept.values()), numbers=list(kept))

    return find_grid(replace(grid.rows, blocks=blocks), title_line)
