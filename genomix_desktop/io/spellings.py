"""The ways in which two files can spell one sample's id."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from os.path import commonprefix

from .ids import without_path
from .one_sample import sample_names

TCGA_PATIENT = re.compile(r"^(TCGA[-.]\w\w[-.]\w{4})[-.]\d\d")
IN_PART = "as a part of longer names"
_FILE = re.compile(r"(?i)\.(txt|tsv|tab|csv|counts?|cov|sf|results|gz|raw|d|mzml|wiff|rcc)$")
_SEQUENCER = re.compile(r"_S\d+(_L\d{3})?(_R[12](_001)?)?$")
_JOINT = re.compile(r"[\W_]")

_Spelling = Callable[[str], str]


def as_r_name(name: str) -> str:
    """What R's `make.names` does to it."""
    name = name if re.match(r"[^\W\d_]|\.(?!\d)", name) else f"X{name}"
    return re.sub(r"[^\w.]", ".", name)


def _as_file(name: str) -> str:
    return (
        sample_names([re.split(r"[/\\]", name)[-1]])[0]
        if _FILE.search(name)
        else without_path(name)
    )


def _as_barcode(name: str) -> str:
    return found[0].replace(".", "-") if (found := TCGA_PATIENT.match(name)) else name


def _cut(start: int, end: int, name: str) -> str:
    """What is left must be more than a number, which could count the other file's rows."""
    left = name[start : len(name) - end]
    return name if left.isdecimal() and len(left) < 4 else left


def _without_affixes(ids: list[str]) -> Iterator[_Spelling]:
    """Each way to drop whole words that all the ids begin or end with, the shortest first."""
    shared = commonprefix(ids), commonprefix([id[::-1] for id in ids])  # noqa: RUF071
    starts, ends = ([0, *(joint.end() for joint in _JOINT.finditer(side))] for side in shared)
    for start, end in sorted(((s, e) for s in starts for e in ends), key=sum)[1:]:
        yield partial(_cut, start, end)


def _holding_one_of(ids: list[str]) -> _Spelling:
    named = sorted(
        (id for id in ids[:2000] if not id.isdecimal() and id[1:]), key=len, reverse=True
    )
    word = re.compile(rf"(?<![^\W_])({'|'.join(map(re.escape, named))})(?![^\W_])")
    return lambda name: found[0] if len(found := word.findall(name)) == 1 and named else name


def _spellings(ours: list[str], theirs: list[str]) -> Iterator[tuple[_Spelling, _Spelling, str]]:
    yield str, as_r_name, "as R alters them"
    yield as_r_name, str, "as R alters them"
    yield str.casefold, str.casefold, "but for letter case"
    yield _as_file, _as_file, "as names of files"
    yield _as_barcode, _as_barcode, "by the first 15 letters of TCGA's barcodes"
    yield lambda id: _SEQUENCER.sub("", _as_file(id)), str, "without the sequencer's numbers"
    # One side at a time, or `tumour_1` would meet `normal_1`.
    yield from ((spell, str, IN_PART) for spell in _without_affixes(ours))
    yield from ((str, spell, IN_PART) for spell in _without_affixes(theirs))
    yield _holding_one_of(theirs), str, IN_PART


def match(ours: list[str], theirs: list[str]) -> tuple[dict[str, str], set[str]]:
    """Our ids to theirs. Another spelling counts only where it is one-to-one."""
    found, ways = {id: id for id in set(ours) & set(theirs) - {""}}, set()
    ours, theirs = list(dict.fromkeys(ours)), list(dict.fromkeys(theirs))
    for spell_ours, spell_theirs, way in _spellings(ours, theirs):
        if len(found) in (len(ours), len(theirs)) or (found and way == IN_PART):
            break
        mine, others = list(map(spell_ours, ours)), list(map(spell_theirs, theirs))
        uses, taken = Counter(mine + others), set(found.values())
        by_spelling = dict(zip(others, theirs, strict=True))
        once = Counter(mine)
        for id, spelled in zip(ours, mine, strict=True):
            other = by_spelling.get(spelled)
            is_single = (once[spelled], uses[spelled]) == (1, 2)
            if other and id not in found and other not in taken and is_single:
                found[id] = other
                ways.add(way)
    return found, ways


def contradicts(id: str, row: list[str]) -> bool:
    """Whether a sheet's row has `Plate1` where the id has `Plate2`."""

    def form(word: str) -> str:
        return re.sub(r"\d", "0", word.casefold())

    cells = {cell.casefold() for cell in row}
    words = (word.casefold() for word in _JOINT.split(id) if len(word) > 3)
    return any(word not in cells and form(word) in map(form, cells) for word in words)
