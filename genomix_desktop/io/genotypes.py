"""Genotypes written as calls (`0/1`) or as letters (`AG`), turned into counts of one allele."""

import math
import re

import numpy as np

from ..api import Array
from .cells import MISSING_NUMBER, each_cell, number

_ALLELES = "ABCDGIT"
PAIR = re.compile(rf"([{_ALLELES}])[/|:_ ]?([{_ALLELES}])", re.IGNORECASE)
_ANY_CALL = re.compile(r"[0-9.]+([/|][0-9.]+)*")
CALL = re.compile(r"[0-3][/|][0-3]")
_UNCALLED = re.compile(r"[-N0?.][/|:_ ]?[-N0?.]|NC|NO ?CALL|0")
_FORMAT_FIELDS = re.compile(r":[^\t\n]*")


def is_uncalled(cell: str) -> bool:
    return bool(_UNCALLED.fullmatch(cell.upper())) or cell.lower() in MISSING_NUMBER


def _pair(cell: str) -> float:
    if found := PAIR.fullmatch(cell.strip().upper()):
        return _ALLELES.index(found[1]) * 8 + _ALLELES.index(found[2])
    if is_uncalled(cell.strip()):
        return math.nan
    raise ValueError(cell)


def _dosage(cell: str) -> float:
    """Copies of any allele but the reference. One copy of one counts 2, as in PLINK."""
    cell = cell.strip().lstrip("/|")  # VCF 4.4 may give the first allele's phase.
    if not _ANY_CALL.fullmatch(cell) and not is_uncalled(cell):
        raise ValueError(cell)
    alleles = re.split("[/|]", cell)
    if not all(map(str.isdecimal, alleles)):
        return math.nan
    return 2 * sum(allele != "0" for allele in alleles) / len(alleles)


class AllelePairs:
    """Gives each pair of letters a code, for `count_minor_alleles`."""

    expected = "a genotype such as AG"

    def __call__(
        self, lines: list[str], separator: str, width: int, forgiven: list[str] | None
    ) -> Array:
        return each_cell(lines, separator, _pair, forgiven)


class Calls:
    expected = "a genotype such as 0/1"

    def __call__(
        self, lines: list[str], separator: str, width: int, forgiven: list[str] | None
    ) -> Array:
        calls = [_FORMAT_FIELDS.sub("", line) for line in lines]
        return each_cell(calls, separator, _dosage, forgiven)


class Dosages:
    expected = "a dosage from 0 to 2"

    def __call__(
        self, lines: list[str], separator: str, width: int, forgiven: list[str] | None
    ) -> Array:
        dosages = [_FORMAT_FIELDS.sub("", line) for line in lines]
        return each_cell(
            dosages, separator, lambda cell: sum(map(number, cell.split(","))), forgiven
        )


def count_minor_alleles(codes: Array) -> dict[str, Array]:
    """Turn codes into copies of any allele but the commonest, in place; and name the alleles."""
    names = np.array([*_ALLELES, None], dtype=object)
    counted, other = [], []
    step = max(1, 2_000_000 // len(codes))
    for start in range(0, codes.shape[1], step):
        part = codes[:, start : start + step]
        first, second = np.divmod(np.nan_to_num(part, nan=63).astype(np.int8), 8)
        copies = np.array([(first == a).sum(0) + (second == a).sum(0) for a in range(7)])
        order = np.argsort(-copies, axis=0, kind="stable")[:2]
        major, minor = np.where(np.take_along_axis(copies, order, 0) > 0, order, -1)
        part[:] = np.where(np.isnan(part), np.nan, (first != major) * 1.0 + (second != major))
        counted.append(names[minor])
        other.append(names[major])
    return {"counted_allele": np.concatenate(counted), "other_allele": np.concatenate(other)}
