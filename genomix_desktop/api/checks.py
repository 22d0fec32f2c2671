"""Checks: what a reviewer would ask of a result, each as a small function."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from .results import Table

Claim: TypeAlias = Literal["prediction", "difference", "clustering"]


@dataclass(frozen=True)
class Remedy:
    """A button beside a verdict, which changes a node's settings and runs again."""

    label: str
    node: str
    """The `Step.node` to change."""
    values: Mapping[str, object]


@dataclass(frozen=True)
class Verdict:
    """What a check found.

    A `corrected` one's text ends the finding. A `limited` or `failed` one's text starts it, and the
    result is then not green: `limited` narrows the claim, and `failed` doubts it.
    """

    state: Literal["passed", "corrected", "limited", "failed"]
    text: str
    tables: Mapping[str, Table] = field(default_factory=dict)
    """Its evidence, which joins the result's tables."""
    remedy: Remedy | None = None
    title: str = ""
    """A few words for its chip. By default, the check's title."""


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
