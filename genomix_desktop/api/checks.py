"""Checks: what a reviewer would ask of a result, each as a small function."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Claim: TypeAlias = Literal["prediction", "difference", "clustering"]


@dataclass(frozen=True)
class Verdict:
    """What a check found. A `failed` one's text becomes the start of the finding."""

    state: Literal["passed", "corrected", "failed"]
    text: str


@dataclass(frozen=True, kw_only=True)
class Check:
    """Its code is `check(step, result, training) -> Verdict`, or None where it does not apply.

    `training` holds the samples that the claim is about.
    """

    id: str
    title: str
    code: str
    claims: tuple[Claim, ...] = ("prediction", "difference", "clustering")
    version: int = 1
