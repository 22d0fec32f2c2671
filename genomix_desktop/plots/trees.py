"""A decision tree as a picture."""

from dataclasses import dataclass

import numpy as np

from ..api import Axis, Groups, Lines, Plot, Points, Text
from ..api.words import shortened


@dataclass(frozen=True)
class Branch:
    text: str
    """The feature that is tested, or for a leaf its verdict and counts. Two short lines at most."""
    condition: str = ""
    """What leads here from the parent, such as `≤ 3.2`."""
    children: tuple["Branch", ...] = ()
    group: int = -1
    """A leaf's place in the plot's `names`, for its colour."""


def tree_plot(title: str, root: Branch, names: tuple[str, ...], page: str = "Tree") -> Plot:
    """The root on the left and one leaf a row, so that long feature names do not collide."""
    tests: list[tuple[float, float, str]] = []
    leaves: list[tuple[float, float, Branch]] = []
    conditions: list[tuple[float, float, str]] = []
    path: list[tuple[float, float]] = []

    def place(branch: Branch, depth: int) -> float:
        if not branch.children:
            leaves.append((depth - 0.3, len(leaves), branch))
            return len(leaves) - 1
        rows = [place(child, depth + 1) for child in branch.children]
        row = (rows[0] + rows[-1]) / 2
        tests.append((depth, row, shortened(branch.text, 16)))
        for child, at in zip(branch.children, rows, strict=True):
            end = depth + (1 if child.children else 0.7)
            path.extend([(depth, row), (depth, at), (end, at), (np.nan, np.nan)])
            # An empty line shifts the text off its branch, away from the test.
            text = f"{child.condition}\n" if at <= row else f"\n{child.condition}"
            conditions.append((depth + 0.03, at, text))
        return row

    place(root, 0)

    def columns(
        items: list[tuple[float, float, str]],
    ) -> tuple[np.ndarray, np.ndarray, tuple[str, ...]]:
        x, y = np.array([item[:2] for item in items], dtype=float).reshape(-1, 2).T
        return x, y, tuple(item[2] for item in items)

    x, y, verdicts = columns([(x, y, leaf.text.replace("\n", " ")) for x, y, leaf in leaves])
    line = np.array(path, dtype=float).reshape(-1, 2)
    layers = (
        Lines(line[:, 0], line[:, 1], ink="muted", width=1.5),
        Text(*columns(conditions), align="left"),
        Text(*columns(tests), boxed=True),
        Points(x, y, Groups(np.array([leaf.group for _, _, leaf in leaves]), names), size=13),
        Text(x, y, tuple(f"    {verdict}" for verdict in verdicts), align="left"),
    )
    across = Axis(limits=(-0.6, x.max() + 1.1), hidden=True)
    return Plot(
        title, layers, across, Axis(limits=(-0.7, len(y) - 0.4), reversed=True, hidden=True), page
    )
