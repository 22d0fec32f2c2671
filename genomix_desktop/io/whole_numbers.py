"""Counts straight from their bytes: the largest tables hold nothing else."""

import numpy as np

from ..api import Array

_MOST_DIGITS = 8
_BYTES_AT_ONCE = 2**17
"""Few enough to stay in the processor's cache."""


def whole_numbers(lines: list[str], separator: str) -> Array | None:
    """All cells in one run; None unless every one is just a few digits."""
    step, parts = 1 + _BYTES_AT_ONCE // (1 + len(lines[0])), []
    for start in range(0, len(lines), step):
        text = separator.join(["", *lines[start : start + step], ""]).encode()
        if (part := _read(text, ord(separator))) is None:
            return None
        parts.append(part)
    return np.concatenate(parts)


def _read(text: bytes, mark: int) -> Array | None:
    """Of a text that begins and ends with the mark."""
    letters = np.frombuffer(text, np.uint8)
    digits, marks = letters - ord("0"), np.flatnonzero(letters == mark)
    is_digit, spans = digits < 10, np.diff(marks)
    if np.count_nonzero(is_digit) + len(marks) < len(text):
        return None
    if spans.min() < 2 or spans.max() > _MOST_DIGITS + 1:
        return None
    # At each place, the value of the two digits that end there, and then of the four.
    digits *= is_digit
    digits[1:] += 10 * digits[:-1] * is_digit[1:]
    fours = digits.astype(np.uint16)
    fours[2:] += 100 * fours[:-2] * (is_digit[2:] & is_digit[1:-1])
    values: Array = fours.take(marks[1:] - 1).astype(np.int32)
    long = np.flatnonzero(spans > 5)
    values[long] += 10_000 * fours.take(marks[long + 1] - 5).astype(np.int32)
    return values
