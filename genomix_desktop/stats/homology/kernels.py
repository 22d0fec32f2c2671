"""The inner loops of the search for homologues."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit, types
from numba.extending import intrinsic

from ...api import Array

WINDOW = 64
MASKED = 32
"""Added to a letter of low complexity."""
COVERAGE = 0.5
REACH = 4000
"""A place is compared with at most this many others of its seed: more are a repeat."""
_AT_ONCE = 64
_LONGEST = 400_000
# One integer holds an alignment's score, identities and length, so no traceback is needed.
_SCORE, _IDENTICAL, _NOTHING = 2**40, 2**20, -(2**62)


class Text(NamedTuple):
    letters: Array
    planes: Array
    """Each of the four bits of every letter's class, 64 letters a word."""
    owners: Array
    """Each place's sequence. Reverse strands follow all the forward ones."""
    starts: Array
    ends: Array


class Rule(NamedTuple):
    scores: Array
    unknown: int
    opening: int
    extension: int
    ungapped: int
    """The score without gaps from which a seed is extended with them."""
    drop: int
    """An extension ends once its score has fallen this far."""
    identity: float
    chance: float
    alike: float
    needed: Array
    """For each sequence, the score that is beyond chance."""


@intrinsic
def _ones(context: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _, builder, __, words: builder.ctpop(words[0])


@njit(nogil=True, cache=True)
def low_complexity(letters: Array, unknown: int, length: int, pairs: int) -> Array:
    """Whether each place lies in a stretch of this length with so many pairs of equal letters."""
    masked, counts, equal = np.zeros(len(letters), np.bool_), np.zeros(unknown + 1, np.int64), 0
    for place, letter in enumerate(letters):
        equal += counts[letter] * (letter != unknown)
        counts[letter] += 1
        if place >= length:
            gone = letters[place - length]
            counts[gone] -= 1
            equal -= counts[gone] * (gone != unknown)
        if equal >= pairs:
            masked[place + 1 - length : place + 1] = True
    return masked


@njit(nogil=True, cache=True)
def sorted_seeds(classes: Array, shape: Array, alphabet: int) -> tuple[Array, Array]:
    """The places by their seed, and where each seed's begin."""
    keys = np.full(len(classes) - shape[-1], -1, np.int32)
    edges = np.zeros(alphabet ** len(shape) + 2, np.int64)
    for place in range(len(keys)):
        key = 0
        for offset in shape:
            letter = classes[place + offset]
            key = key * alphabet + letter if letter < alphabet and key >= 0 else -1
        if key >= 0:
            keys[place] = key
            edges[key + 2] += 1
    for key in range(1, len(edges)):
        edges[key] += edges[key - 1]
    seeds = np.empty(edges[-1], np.int64)
    for place in range(len(keys)):
        if keys[place] >= 0:
            seeds[edges[keys[place] + 1]] = place
            edges[keys[place] + 1] += 1
    return seeds, edges[:-1]


@njit(nogil=True, cache=True)
def link_buckets(
    text: Text, seeds: Array, edges: Array, rule: Rule, parents: Array, tried: Array
) -> None:
    """Joins, in the forest `parents`, the homologues that share one of these seeds."""
    count, most = len(parents), 0
    for bucket in range(len(edges) - 1):
        most = max(most, edges[bucket + 1] - edges[bucket])
    windows, facts = np.empty((4, most), np.uint64), np.empty((2, most), np.int64)
    needs, groups, rows = facts[0], facts[1], np.empty((2, _LONGEST + 2), np.int64)
    for bucket in range(len(edges) - 1):
        places = seeds[edges[bucket] : edges[bucket + 1]]
        if len(places) < 2 or text.owners[places[0]] >= count:
            continue
        for i, place in enumerate(places):
            owner, first = text.owners[place], place - WINDOW // 2
            word, shift = first // 64, np.uint64(first % 64)
            for plane in range(4):
                high = text.planes[plane, word + 1] << np.uint64(1) << np.uint64(63) - shift
                windows[plane, i] = text.planes[plane, word] >> shift | high
            inside = min(text.ends[owner], first + WINDOW) - max(text.starts[owner], first)
            needs[i] = int(inside * rule.alike + (WINDOW - inside) * rule.chance + 0.5)
            groups[i] = _root(parents, owner % count)
        for i, place in enumerate(places):
            if text.owners[place] >= count:
                break
            last = min(len(places), i + REACH)
            for start in range(i + 1, last, _AT_ONCE):
                stop = min(last, start + _AT_ONCE)
                if not _any_alike(windows, needs, groups, i, start, stop):
                    continue
                groups[i] = _root(parents, groups[i])
                for j in range(start, stop):
                    if not _any_alike(windows, needs, groups, i, j, j + 1):
                        continue
                    groups[j] = _root(parents, groups[j])
                    if groups[i] != groups[j] and _homologous(
                        text, place, places[j], rule, tried, rows
                    ):
                        parents[groups[j]] = groups[i]


@njit(nogil=True, cache=True, inline="always")
def _any_alike(windows: Array, needs: Array, groups: Array, i: int, start: int, stop: int) -> int:
    """Without a branch, so that it is vectorised: nearly all the search's time is spent here."""
    found, a, b, c, d = 0, windows[0, i], windows[1, i], windows[2, i], windows[3, i]
    need, group = needs[i], groups[i]
    for j in range(np.uint64(start), np.uint64(stop)):
        differ = a ^ windows[0, j] | b ^ windows[1, j] | c ^ windows[2, j] | d ^ windows[3, j]
        found += (WINDOW - _ones(differ) >= max(need, needs[j])) & (groups[j] != group)
    return found


@njit(nogil=True, cache=True, _nrt=False)
def _root(parents: Array, member: int) -> int:
    while parents[member] != member:
        parents[member] = parents[parents[member]]
        member = parents[member]
    return member


@njit(nogil=True, cache=True, _nrt=False)
def _homologous(text: Text, a: int, b: int, rule: Rule, tried: Array, rows: Array) -> bool:
    """By the alignment through these two places."""
    one, other, letters = text.owners[a], text.owners[b], text.letters
    before = a - text.starts[one], b - text.starts[other]
    after = text.ends[one] - a, text.ends[other] - b
    lengths = before[0] + after[0], before[1] + after[1]
    shorter = 0 if lengths[0] <= lengths[1] else 1
    if min(before) + min(after) < 0.8 * COVERAGE * lengths[shorter]:
        return False
    best, run, peak, first = 0, 0, 0, 0
    for shift in range(-min(min(before), WINDOW), min(min(after), WINDOW)):
        first = shift if run == 0 else first
        run = max(0, run + rule.scores[letters[a + shift], letters[b + shift]])
        if run > best:
            best, peak = run, (first + shift) // 2
    if best < rule.ungapped:
        return False
    # Neighbouring seeds would find the same alignment again.
    mark = (np.int64(one) * len(text.starts) + other) * 2**14 + (a - b) // 16 % 2**14 + 1
    slot = (mark * 0x2545F4914F6CDD1D >> 24) & (len(tried) - 1)
    if tried[slot] == mark:
        return False
    tried[slot] = mark
    a, b = a + peak, b + peak
    left = _extend(letters, a - 1, b - 1, before[0] + peak, before[1] + peak, -1, rule, rows)
    right = _extend(letters, a, b, after[0] - peak, after[1] - peak, 1, rule, rows)
    total = left[0] + right[0]
    covered = left[1] + right[1], left[2] + right[2]
    return bool(
        total // _SCORE >= rule.needed[other if shorter else one]
        and total % _SCORE // _IDENTICAL >= rule.identity * (total % _IDENTICAL)
        and covered[shorter] >= COVERAGE * lengths[shorter]
    )


@njit(nogil=True, cache=True, _nrt=False)
def _extend(
    letters: Array, a: int, b: int, height: int, width: int, way: int, rule: Rule, rows: Array
) -> tuple[int, int, int]:
    """The best alignment from these places in one direction, and how much of each it takes."""
    cells, gaps = rows[0], rows[1]
    height, width, drop = min(height, _LONGEST), min(width, _LONGEST), rule.drop * _SCORE
    extension = rule.extension * _SCORE - 1
    opening = rule.opening * _SCORE + extension
    best, best_row, best_column, low, high = 0, 0, 0, 0, 0
    cells[0], gaps[0] = 0, _NOTHING
    while high < width and opening + high * extension < drop:
        high += 1
        cells[high], gaps[high] = -opening - (high - 1) * extension, _NOTHING
    for row in range(1, height + 1):
        letter = letters[a + way * (row - 1)]
        diagonal, across, first, last, column = _NOTHING, _NOTHING, -1, -1, low
        while column <= width and (column <= high + 1 or across > best - drop):
            above = cells[column] if column <= high else _NOTHING
            down = max(above - opening, gaps[column] - extension) if column <= high else _NOTHING
            theirs = letters[b + way * (column - 1)]
            same = (letter % MASKED == theirs % MASKED) & (letter % MASKED != rule.unknown)
            cell = diagonal + rule.scores[letter, theirs] * _SCORE + same * _IDENTICAL + 1
            cell = max(cell, down, across)
            cells[column], gaps[column], diagonal = cell, down, above
            across = max(cell - opening, across - extension)
            if cell > best - drop:
                first, last = column if first < 0 else first, column
                if cell > best:
                    best, best_row, best_column = cell, row, column
            column += 1
        if first < 0:
            break
        low, high = first, last
    return best, best_row, best_column
