"""The features of one assay are named in one style, so a name in another is a stranger.

`grp` and `Response` stand out among human symbols, and `IC50` among Ensembl ids.
"""

import re
from collections.abc import Iterable
from itertools import takewhile

import pandas as pd

from .orientation import FEATURE_NAME

_FEWEST, _MANY = 8, 80
"""Names from which a style can be told at all, and from which rare styles would have shown."""
_LONGEST_RUN, _MOST_COMPARED = 10, 2000
_DIGIT, _NUMBER = re.compile(r"\d"), re.compile(r"\d{3}")

_Style = tuple[bool, bool, bool, bool]


def _style(name: str) -> _Style | None:
    """None for a name that is plainly a feature's, such as `rs12`, `exm4711` or `7SK`."""
    if not name[:1].isalpha() or FEATURE_NAME.match(name) or _NUMBER.search(name):
        return None
    return name.islower(), name.isupper(), name[1:].islower(), bool(_DIGIT.search(name))


def _styles(names: pd.Index) -> set[_Style | None]:
    return {None, *map(_style, names[:: 1 + len(names) // _MOST_COMPARED].tolist())}


def odd_among(names: pd.Index, places: Iterable[int]) -> set[int]:
    """Those of these places whose names are in a style that no other name has."""
    others = names.delete(places := list(places))
    usual = _styles(others)
    return {p for p in places if len(others) >= _FEWEST and _style(names[p]) not in usual}


def odd_at_the_ends(names: pd.Index) -> tuple[list[int], bool]:
    """The places of the first and last few names, as far as they are in a style that the others
    lack; and whether the others hold so many symbols that no gene would be named so."""
    reach = min(_LONGEST_RUN, len(names) // 4)
    inner = names[reach : len(names) - reach]
    if len(inner) < _FEWEST:
        return [], False
    usual = _styles(inner)
    ends = range(reach), range(len(names) - 1, len(names) - 1 - reach, -1)
    odd = [p for end in ends for p in takewhile(lambda p: _style(names[p]) not in usual, end)]
    return odd, bool(odd) and len(inner) >= _MANY and len(usual - {None}) > 1
