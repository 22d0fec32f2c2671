"""Passing a result that makes a claim through the list of checks."""

import pkgutil
from dataclasses import replace

import numpy as np

from ..api import Check, Context, Result, Step, Table, Verdict
from .replay import Training


def with_checks(step: Step, result: Result, context: Context) -> Result:
    """A result stays green only if no check fails. The table `checks` lists them all."""
    checks = [check for check in context.checks if step.spec.claim in check.claims]
    if not checks:
        return result
    # A plain node's claim is about what is on its first port, and not about any test set.
    about = [step] if step.is_model else step.inputs[step.spec.inputs[0].name]
    training = Training.on(about, context)
    found = [(check, _verdict(check, step, result, training)) for check in checks]
    verdicts = [(check.title, verdict) for check, verdict in found if verdict]
    if not verdicts:
        return result
    failed = [verdict.text for _, verdict in verdicts if verdict.state == "failed"]
    rows = np.array([(title, verdict.state, verdict.text) for title, verdict in verdicts])
    table = dict(zip(("check", "verdict", "why"), rows.T, strict=True))
    return replace(
        result,
        finding=" ".join([*failed, result.finding]),
        tone="doubt" if failed else result.tone,
        tables={**result.tables, "checks": Table.of(table)},
    )


def _verdict(check: Check, step: Step, result: Result, training: Training) -> Verdict | None:
    try:
        verdict: Verdict | None = pkgutil.resolve_name(check.code)(step, result, training)
    except Exception as error:
        # One plugin's fault must neither cost the result nor pass for a clean bill.
        return Verdict("failed", f"The check “{check.title}” could not be made: {error}.")
    return verdict
