"""nCounter's counts: a table of all samples, or one RCC file for each."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from genomix_desktop.api import UserError, count
from genomix_desktop.io import Part, Reading, Source

from ..parts import as_part
from ..tables import Columns, places_of, read_columns, titled_grid

_CONTROLS = r"(?i)positive|negative|ligation|spikein|binding|purification"


def read_table(source: Source, reading: Reading) -> Part:
    grid = titled_grid(source, reading, r"Code.?Class")
    about = places_of(
        grid,
        {
            "codeclass": ("description", "code_class"),
            "name": ("id", "symbol"),
            "accession": ("description", "accession"),
        },
    )
    samples: Columns = {
        place: ("measurement", title)
        for place, title in enumerate(grid.header)
        if place > max(about, default=0) and (title or any(grid.column(place)))
    }
    return _with_controls_told(read_columns(grid, about | samples, reading), reading)


def read_rcc(source: Source, reading: Reading) -> Part:
    text = "\n".join(source.lines())
    rows = _section(text, "Code_Summary")[1:]
    if not rows:
        raise UserError(f"{source.name} is cut short: its counts have no end. Copy it again.")
    if bad := next((row for row in rows if len(row) != 4 or not row[3].isdecimal()), None):
        raise UserError(
            f"{source.name} has the line “{','.join(bad)[:60]}”, which is not a class, a name, an "
            "accession and a count. Copy the file again from the instrument."
        )
    classes, names, accessions, counts = map(list, zip(*rows, strict=True))
    if any(re.fullmatch(r"Endogenous\ds", name) for name in classes):
        raise UserError(
            f"{source.name} is of a PlexSet, with eight samples in a lane. "
            "Export a table of the samples from nSolver."
        )
    features = pd.DataFrame(
        {"code_class": classes, "symbol": names, "accession": accessions}, index=names
    )
    lane = {row[0]: row[1] for row in _section(text, "Lane_Attributes") if len(row) > 1}
    # The id inside the file is typed at the instrument, and is often the same for every lane.
    name = re.sub(r"(?i)\.rcc(\.\w+)?$", "", source.name)
    samples = pd.DataFrame({"cartridge_batch": [lane.get("CartridgeID")]}, index=[name])
    part = as_part(source, reading, np.array([counts], float), samples, features)
    return _with_controls_told(replace(part, kind="counts"), reading)


def _section(text: str, name: str) -> list[list[str]]:
    found = re.search(rf"<{name}>(.*)</{name}>", text, re.DOTALL)
    lines = (line.strip(' \t,;"') for line in (found[1].split("\n") if found else ()))
    return [[cell.strip(' "') for cell in re.split("[\t,;]", line)] for line in lines if line]


def _with_controls_told(part: Part, reading: Reading) -> Part:
    if controls := int(part.features["code_class"].str.fullmatch(_CONTROLS).sum()):
        reading.note(
            f"The NanoString features include {count(controls, 'control probe')}; "
            "“code_class” tells them from the genes."
        )
    return part
