"""Places on a genome: names of chromosomes, and coordinates from columns or from ids."""

import io
import re
import warnings
from collections.abc import Sequence
from itertools import compress

import numpy as np
import pandas as pd

from ..api import Array
from .body import described
from .cells import each_cell, number

_PREFIX = re.compile(r"^(chromosome|chrom|chr)[ _.]?(?=.)", re.IGNORECASE)
_HUMAN = [*map(str, range(1, 23)), "X", "Y"]
_REFSEQ = {
    f"NC_{first + place:06}": name
    for first, names in (
        *((1, _HUMAN), (60925, _HUMAN), (12920, ["MT"])),  # GRCh37 and 38, and T2T
        *((67, [*_HUMAN[:19], "X", "Y"]), (5089, ["MT"])),  # mouse
    )
    for place, name in enumerate(names)
}
_REGION = re.compile(r"(?i:chr[a-z0-9]+[:_.-]|(\d{1,2}|[xy]|mt?):)\d+([-_:.][-+*.:_/\dA-Z]+)?")
PRIMARY_CHROMOSOME = re.compile(r"[0-9]{1,2}[A-Za-z]?|[XYZW]|MT|[IVX]+")
"""A chromosome, as opposed to a scaffold or a patch."""


def chromosome_name(text: str) -> str:
    """`17` for `chr17`, `Chr17` and `17.0`; `MT` for `chrM`."""
    name = _PREFIX.sub("", text.strip())
    name = _REFSEQ.get(name.partition(".")[0], name)
    if re.fullmatch(r"[0-9]+(\.0)?", name):
        return str(int(float(name)))
    if re.fullmatch(r"(?i)[xyzw]|mt?|[ivx]+|[0-9]+[a-z]", name):
        return "MT" if name.upper() == "M" else name.upper()
    return name


def _first_of_each(cells: Sequence[str]) -> tuple[Array, list[str]]:
    """featureCounts lists a gene's exons, as in `chr2;chr2`."""
    codes, found = pd.factorize(np.array(cells, dtype=object))
    return codes, [text.partition(";")[0] for text in found]


def on_one_chromosome(cells: dict[str, list[str]]) -> dict[str, list[str]]:
    """Of a gene's exons on several, as on X and Y, those on the first that is no scaffold."""
    lists = [name for name in ("chromosome", "start", "end", "strand") if name in cells]
    for row, cell in enumerate(cells.get("chromosome", ())):
        if ";" in cell and len(set(places := cell.split(";"))) > 1:
            primary = (p for p in places if PRIMARY_CHROMOSOME.fullmatch(chromosome_name(p)))
            kept = next(primary, places[0])
            for name in lists:
                if len(exons := cells[name][row].split(";")) == len(places):
                    cells[name][row] = ";".join(compress(exons, map(kept.__eq__, places)))
    return cells


def chromosomes(cells: Sequence[str]) -> Array:
    codes, found = _first_of_each(cells)
    return np.asarray(described(list(map(chromosome_name, found)))[codes])


def strands(cells: Sequence[str]) -> Array:
    codes, found = _first_of_each(cells)
    signs = {"+": "+", "1": "+", "+1": "+", "F": "+", "-": "-", "-1": "-", "R": "-"}
    return np.asarray(np.array([signs.get(text) for text in found], dtype=object)[codes])


def _position(cell: str) -> float:
    """A position is whole, so `1.234.567` and `1,234` hold no fraction."""
    grouped = re.fullmatch(r"[0-9]{1,3}([.,][0-9]{3})+", cell.strip())
    return number(re.sub("[.,]", "", cell) if grouped else cell.replace(",", "."))


def positions(joined: str, last: bool = False) -> Array:
    """From cells joined by line ends. Of a list, the first or the last. May raise `BadCell`."""
    if joined.replace("\n", "").isdecimal():
        column = pd.read_csv(io.StringIO(f"{joined}\n"), names=[0], skip_blank_lines=False)
        return np.asarray(column[0], dtype=float)

    def outermost(cell: str) -> float:
        return (max if last else min)(map(_position, cell.split(";")))

    return each_cell([joined], "\n", outermost)


def from_ids(ids: list[str]) -> dict[str, Array]:
    """The coordinates in ids such as `chr1:1001-2000`, if nearly all ids are of that kind."""
    picked = ids[:: max(1, len(ids) // 50)]
    if sum(bool(_REGION.fullmatch(id)) for id in picked) < 0.8 * len(picked):
        return {}
    marks = ":-" if ":" in picked[0] else "_.-"
    text = ("\t\t\n".join(ids) + "\t\t\n").translate(dict.fromkeys(map(ord, marks), "\t"))
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        table = pd.read_table(
            io.BytesIO(text.encode()), header=None, usecols=[0, 1, 2], dtype={0: str},
            quoting=3, skip_blank_lines=False,
        )  # fmt: skip
    start, end = (pd.to_numeric(table[i], errors="coerce").to_numpy(float) for i in (1, 2))
    codes, found = table[0].factorize()
    names = np.append(chromosomes([*map(str, found)]), np.array([None]))
    return {
        "chromosome": names[np.where(np.isnan(start), -1, codes)],
        "start": start,
        "end": np.where(end >= start, end, start),
    }


def as_ids(chromosome: Array, start: Array, end: Array) -> list[str]:
    """`chr1:1001-2000` for a window, and `chr1:1001` for a site."""
    ids: list[str] = []
    for first in range(0, len(start), 100_000):
        part = slice(first, first + 100_000)
        low, high = (np.nan_to_num(side[part]).astype(np.int64).tolist() for side in (start, end))
        spans = zip(chromosome[part].tolist(), low, high, strict=True)
        ids += [f"chr{c}:{a}" if a == b else f"chr{c}:{a}-{b}" for c, a, b in spans]
    return ids
