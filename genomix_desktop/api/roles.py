"""The settings by which a node lets the user give sample columns their roles."""

from .params import Params, param


class RoleParams(Params):
    reference: str = param(
        "",
        "Reference class",
        "What the other classes are compared with. Empty takes the one that reads as a control.",
        editor="choice",
        advanced=True,
    )
    batch: tuple[str, ...] = param(
        (),
        "Batches",
        "Columns of technical facts, such as the run or the plate. A result is doubted if one of "
        "them goes with the label or the clusters.",
        editor="choice",
        advanced=True,
    )
    covariate: tuple[str, ...] = param(
        (),
        "Covariates",
        "Columns of biological facts, such as age or sex. They are checked as batches are.",
        editor="choice",
        advanced=True,
    )
