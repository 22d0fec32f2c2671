"""Titles that come in families, as `N1.AVG_Beta` and `N1.Detection Pval` do."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from .vocabulary import PREFERRED_MEASURES

Measures = dict[str, list[int]]
"""By what the titles of a family share, a column for each sample, in one order."""

_JOINT = re.compile(r"[ _.:-]+")
_SIGNAL = re.compile(r"(?i)methylated|signal.?[ab]$")


def families(titles: list[str]) -> Iterator[Measures]:
    """By their endings, and by their beginnings. `P1_tumour` and `P1_normal` are among them too."""
    for by_ending in (True, False):
        stems = defaultdict[str, dict[str, int]](dict)
        for place, title in enumerate(titles):
            for joint in _JOINT.finditer(title):
                head, tail = title[: joint.start()], title[joint.end() :]
                stems[tail if by_ending else head][head if by_ending else tail] = place
        sharing = defaultdict[frozenset[str], list[str]](list)
        for name, samples in stems.items():
            if len(samples) > 1:
                sharing[frozenset(samples)].append(name)
        stems[""] = {title: place for place, title in enumerate(titles)}
        found = [
            {name: [stems[name][sample] for sample in sorted(samples)] for name in names}
            for samples, named in sharing.items()
            if len(names := [""] * (samples <= stems[""].keys()) + named) > 1
        ]
        best = max(found, key=lambda each: sum(map(len, each.values())), default={})
        if 2 * sum(map(len, best.values())) > len(titles):
            yield best


def main_measures(
    measures: Measures, are_alike: Callable[[list[int], list[int]], bool]
) -> list[str]:
    """The families that hold the samples' values; none if they are all one measure."""
    names = list(measures)
    signals = [name for name in names if _SIGNAL.search(name)]
    preferred = [name for word in PREFERRED_MEASURES for name in names if word.search(name)]
    known = [name for name in (*preferred, "") if name in names and name not in signals]
    # Without such a hint, two tissues of each patient can differ as much as two measures do.
    main = signals if len(signals) == 2 else names
    if known:
        main = [name for name in names if are_alike(measures[known[0]], measures[name])]
    return main if len(main) < len(names) else []
