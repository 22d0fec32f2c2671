"""How large each difference is, and its picture beside how sure it is."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..api import Array, Axis, Dataset, Groups, Lines, Mark, Plot, Points, Text
from ..stats.differential.comparison import Comparison

MOST_DRAWN = 20_000
MOST_NAMED = 8
SMALLEST_P = 1e-300


@dataclass(frozen=True, eq=False)
class Effects:
    reference: str
    each: Mapping[str, Array]
    """Every other class's mean, less the reference's."""
    which: Array
    """For each feature, the place in `each` of the class that lies furthest from the reference."""
    size: Array
    """That class's difference."""
    higher: Groups
    """That class where the difference is positive, and otherwise the reference."""
    logged: bool

    @property
    def column(self) -> str:
        return "log2_fold_change" if self.logged else "difference"

    @property
    def title(self) -> str:
        measure = "log2 fold change" if self.logged else "difference in means"
        other = next(iter(self.each)) if len(self.each) == 1 else "the furthest class"
        return f"{measure}, {other} against {self.reference}"


def effects(
    found: Comparison, data: Dataset, y: Array, reference: int | None = None, logged: bool = False
) -> Effects:
    """`y` holds the codes, among the data's classes, of the samples that were compared."""
    codes, names = np.unique(y), data.classes
    reference = data.reference_among(codes.tolist()) if reference is None else reference
    others = codes != reference
    gaps = np.nan_to_num(found.means[others] - found.means[~others], posinf=0, neginf=0)
    which = np.abs(gaps).argmax(axis=0)
    size = np.take_along_axis(gaps, which[None], axis=0)[0]
    higher = Groups.classes(data, np.where(size > 0, codes[others][which], reference))
    each = {names[code]: gap for code, gap in zip(codes[others], gaps, strict=True)}
    return Effects(names[reference], each, which, size, higher, logged or found.sizes is not None)


def volcano_plot(found: Comparison, effect: Effects, passed: Array, names: Array) -> Plot:
    """Of very many features, the most significant are all drawn and the rest thinned out."""
    order, height = found.order, -np.log10(np.maximum(found.p_values, SMALLEST_P))
    half = MOST_DRAWN // 2
    drawn = np.concatenate([order[:half], order[half :: -(-len(order) // half)]])[::-1]
    groups = Groups(
        np.where(passed, effect.higher.codes, -1)[drawn],
        tuple(f"higher in {name}" for name in effect.higher.names),
        "not significant",
    )
    layers: list[Mark] = [
        Points(effect.size[drawn], height[drawn], groups, names=names[drawn], size=4)
    ]
    if passed.any():
        span = np.array([effect.size.min(), effect.size.max()])
        layers.append(
            Lines(span, np.full(2, height[passed].min()), ink="muted", dashed=True, width=1)
        )
        named = _spaced(
            order[passed[order]], effect.size / (np.ptp(span) or 1), height / height.max()
        )
        lifted = height[named] + 0.025 * height.max()
        layers.append(Text(effect.size[named], lifted, tuple(map(str, names[named]))))
    reach = 1.2 * float(np.abs(effect.size).max()) or 1.0
    across = Axis(effect.title, limits=(-reach, reach))
    return Plot("Volcano plot", tuple(layers), across, Axis("−log10 p-value"))


def _spaced(best: Array, x: Array, y: Array) -> Array:
    """The first few features whose names will not overprint each other."""
    named: list[int] = []
    for feature in best[: 2 * MOST_NAMED]:
        if all(abs(x[feature] - x[n]) > 0.2 or abs(y[feature] - y[n]) > 0.045 for n in named):
            named.append(feature)
    return np.array(named[:MOST_NAMED])
