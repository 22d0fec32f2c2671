"""Checks: what a reviewer would ask of a result, each as a small function."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Claim: TypeAlias = Literal["prediction", "difference", "clustering"]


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
