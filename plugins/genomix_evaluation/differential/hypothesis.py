"""What is tested: classes, a number, or how the effect of either changes with another column."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from genomix_desktop.api import Array, Dataset, UserError, listing
from genomix_desktop.plots import Contrast
from genomix_desktop.stats import Design, indicators

from ..association import CodedColumn
from .spec import ClassContrast, DifferentialParams


@dataclass(frozen=True, eq=False)
class Hypothesis:
    design: Design
    contrasts: Sequence[Contrast]
    """One for each of the design's."""
    reference: str
    terms: Sequence[str]

    @classmethod
    def of(cls, data: Dataset, params: DifferentialParams) -> "Hypothesis":
        main = _of_number(data) if data.response else _of_classes(data, params)
        found = _interaction(main, data, params.interaction) if params.interaction else main
        assert found.design.contrasts is not None
        return replace(found, design=found.design.testing(found.design.contrasts))


def terms_of(column: pd.Series, categories: bool = False) -> Array:
    """A number as it is, and else a column for each level but one. Unknown is a level too."""
    if column.dtype.kind == "f" and not categories:
        return np.asarray(column.to_numpy() - column.mean())[:, None]
    return indicators(CodedColumn.levels(column).codes)[:, 1:]


def _of_number(data: Dataset) -> Hypothesis:
    (name,), numbers = data.response, data.outcome.y
    if not np.ptp(numbers):
        raise UserError(f"Every sample has the same “{name}”. Choose another outcome.")
    design = Design(np.ones((len(data), 1)), (numbers - numbers.mean())[:, None], np.ones((1, 1)))
    contrast = Contrast(f"for each unit of {name}", f"high {name}", f"low {name}")
    return Hypothesis(design, [contrast], "", [name])


def _of_classes(data: Dataset, params: DifferentialParams) -> Hypothesis:
    codes = np.unique(data.y).tolist()
    reference = data.classes.index(params.only[0]) if params.only else data.reference_among(codes)
    names = [data.classes[code] for code in codes if code != reference]
    wanted = [c for c in params.contrasts if c.classes or c.against] or [
        ClassContrast(classes=(name,), against=(data.classes[reference],)) for name in names
    ]
    present = [*names, data.classes[reference]]
    weights = np.array([_weights(contrast, present)[:-1] for contrast in wanted])
    tested = np.column_stack([data.y == data.classes.index(name) for name in names]) * 1.0
    sides = [(" + ".join(each.classes), " + ".join(each.against)) for each in wanted]
    contrasts = [Contrast(f"{above} against {below}", above, below) for above, below in sides]
    design = Design(np.ones((len(data), 1)), tested, weights)
    shared = sides[0][1] if len({below for _, below in sides}) == 1 else ""
    return Hypothesis(design, contrasts, shared, [str(data.label)])


def _weights(contrast: ClassContrast, classes: Sequence[str]) -> Array:
    """The mean of one side's classes, less the mean of the other's."""
    above, below = set(contrast.classes), set(contrast.against)
    if unknown := sorted((above | below) - set(classes)):
        raise UserError(
            f"A contrast names {listing(unknown)}, but the classes compared are "
            f"{listing(classes, 12)}."
        )
    if not above or not below or above & below:
        raise UserError("A contrast needs classes on both sides, and other ones on each side.")
    return np.array([(n in above) / len(above) - (n in below) / len(below) for n in classes])


def _interaction(main: Hypothesis, data: Dataset, name: str) -> Hypothesis:
    """Whether each comparison comes out otherwise at each level of the column than at its first."""
    column, outcome = data.samples[name], main.terms[0]
    if column.dtype.kind == "f":
        other, sides = terms_of(column), [(f"high {name}", f"low {name}")]
    else:
        levels = replace(data, label=name, response=(), positive=None, reference=None)
        first = levels.reference_among(range(len(levels.classes)))
        others = [code for code in range(len(levels.classes)) if code != first]
        other = (levels.y[:, None] == np.array(others, int)) * 1.0
        sides = [(levels.classes[code], levels.classes[first]) for code in others]
    if name == outcome or not other.any():
        raise UserError(f"For an interaction, choose a column besides “{outcome}” that varies.")
    given = main.design
    assert given.contrasts is not None
    tested = (given.tested[:, :, None] * other[:, None, :]).reshape(len(data), -1)
    weights = np.kron(given.contrasts, np.eye(other.shape[1]))
    design = Design(np.hstack([given.terms, other]), tested, weights)
    if not design.estimable:
        raise UserError(
            f"The interaction cannot be estimated: some combination of “{outcome}” and “{name}” "
            "has no sample. Compare only the classes that have all."
        )
    contrasts = [
        Contrast(
            f"{each.title}, in {above} minus in {below}",
            above,
            below,
            "change",
        )
        for each in main.contrasts
        for above, below in sides
    ]
    return Hypothesis(design, contrasts, main.reference, [f"{name} × {outcome}"])
