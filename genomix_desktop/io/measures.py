"""Titles that come in families, as `N1.AVG_Beta` and `N1.Detection Pval` do."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

Measures = dict[str, list[int]]
"""By what the titles of a family share, a column for each sample, in one order."""

_JOINT = re.compile(r"[ _.:-]+")
_SIGNAL = re.compile(r"(?i)(?<![a-z])(un.?)?meth(ylated)?(?![a-z])|signal.?[ab]$")
_PREFERRED = [
    re.compile(rf"(?i)(?<![a-z])({words})(?![a-z])")
    for words in (
        *("betas?", "(max)?lfq", "quantity", r"abundances?\W+normali[sz]ed", "area", "intensity"),
        *(
            "abundance",
            "^(raw.|read.|expected.)?(counts?|reads)$",
            "^$|expression",
            "tpm",
            "[fr]pkm",
        ),
        "avg.signal",
    )
]
"""Which of a sample's measures holds its values, the best first."""
_LESSER = re.compile(r"(?i)(?<![a-z])(height|conf|min|max|scaled|counts?|norm\w*|cpm)(?![a-z])")
_PLAIN, _MOST_TRIED = len(_PREFERRED), 40


def families(titles: list[str]) -> Iterator[Measures]:
    """By their endings, and by their beginnings. `P1_tumour` and `P1_normal` are among them too."""
    for by_ending in (True, False):
        stems = defaultdict[str, dict[str, int]](dict)
        for place, title in enumerate(titles):
            for joint in _JOINT.finditer(title):
                head, tail = title[: joint.start()], title[joint.end() :]
                stems[tail if by_ending else head][head if by_ending else tail] = place
        shared = sorted((n for n in stems if len(stems[n]) > 1), key=lambda n: -len(stems[n]))
        stems[""] = {title: place for place, title in enumerate(titles)}
        found = [
            {
                name: [stems[name][sample] for sample in sorted(samples)]
                for name in ("", *shared)
                if samples <= stems[name].keys()
            }
            for samples in (stems[name].keys() for name in shared[:_MOST_TRIED])
        ]
        best = max(
            (each for each in found if len(each) > 1),
            key=_extent,
            default={},
        )
        if best and 3 * _extent(best)[0] > len(titles):
            yield best


def _extent(measures: Measures) -> tuple[int, int, int]:
    """The columns that they cover; then the samples; then the length of the measures' names."""
    sizes = list(map(len, measures.values()))
    return sum(sizes), sizes[0], len("".join(measures))


def _rank(name: str) -> int:
    words = (rank for rank, word in enumerate(_PREFERRED) if word.search(name))
    return next(words, _PLAIN + bool(_LESSER.search(name)))


def main_measures(
    measures: Measures, are_alike: Callable[[list[int], list[int]], bool]
) -> list[str]:
    """The families that hold the samples' values; none if they may all be one measure."""
    names = list(measures)
    signals = [name for name in names if _SIGNAL.search(name)]
    ranks = {name: _rank(name) for name in names if name not in signals}
    best = min(ranks, key=ranks.__getitem__, default="")
    if len(signals) == 2 and ranks.get(best) != 0:
        return signals
    # Without a hint, two tissues of each patient can differ as much as two measures do.
    if best not in ranks or (best and ranks[best] >= _PLAIN):
        return []
    # `alpha` beside `beta` is another kind of cell, and `height` beside `area` another measure.
    same = (n for n in ranks if ranks[n] == ranks[best] or ranks[n] == _PLAIN)
    main = [name for name in same if are_alike(measures[best], measures[name])]
    return main if len(main) < len(names) else []
