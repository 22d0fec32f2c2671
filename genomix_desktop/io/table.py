"""A table of no named format."""

from collections.abc import Collection
from dataclasses import replace

from ..api import listing
from . import plink
from .descriptive import named_unlike
from .grid import Grid
from .hidden_labels import without_hidden_labels
from .layout import need_measurements, work_out
from .long_form import pair_columns, read_long
from .matrix import read_matrix
from .reading import Part, Reading


def read_table(grid: Grid, reading: Reading, sample_ids: Collection[str] = ()) -> Part:
    """With everything about its layout worked out."""
    grid = _with_place_titles(grid)
    layout = work_out(grid, reading.options, sample_ids)
    need_measurements(grid, layout)
    if pair := pair_columns(grid, layout, reading):
        return read_long(grid, layout, pair, reading)
    grid.record(reading)
    way = "rows" if layout.samples_in_rows else "columns"
    reading.decide(grid.name, "Orientation", f"samples in {way}", layout.why, "orientation")
    if layout.guessed:
        reading.note(
            f"{grid.name} does not show clearly which way it lies. Its {way} were taken as "
            "the samples; if they are not, change Orientation."
        )
    if not grid.title_line and reading.options.title_line is None:
        reading.note(
            f"{grid.name} seems to have no column titles, so line {grid.start} was read as data. "
            "If it holds titles, set Title line."
        )
    if layout.samples_in_rows and grid.header[:6] == plink.TITLES:
        return plink.read_raw(grid, layout, reading)
    part = read_matrix(grid, layout, reading)
    if not (layout.samples_in_rows or layout.fixed) and (
        odd := named_unlike(part.samples.index.tolist())
    ):
        reading.note(
            f"Read as samples of {grid.name}, though named unlike the rest: {listing(odd)}. "
            "Column roles can change that."
        )
    return without_hidden_labels(part, layout, reading)


def _with_place_titles(grid: Grid) -> Grid:
    """bedtools writes chromosome, start and end without any titles."""
    spans = len(grid.header) > 3 and all(
        row[1].isdecimal() and row[2].isdecimal() and int(row[1]) <= int(row[2])
        for row in grid.head
    )
    if grid.title_line or not spans or len(set(grid.column(0))) > len(grid.head) * 0.9:
        return grid
    return replace(grid, header=["chromosome", "start", "end", *grid.header[3:]])
