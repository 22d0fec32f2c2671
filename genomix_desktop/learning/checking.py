"""Passing a result that makes a claim through the list of checks."""

import pkgutil
from dataclasses import replace

import numpy as np

from ..api import Check, Context, Result, Step, Table, Verdict
from .replay import Training


def with_checks(step: Step, result: Result, context: Context) -> Result:
    """A result stays green only if every check passes or corrects. `checks` lists them all."""
    checks = [check for check in context.checks if step.spec.claim in check.claims]
    verdicts = dict(result.verdicts)
    if checks:
        # A plain node's claim is about what is on its first port, and not about any test set.
        about = [step] if step.is_model else step.inputs[step.spec.inputs[0].name]
        training = Training.on(about, context)
        for check in checks:
            if verdict := verdicts.pop(check.id, None) or _verdict(check, step, result, training):
                verdicts[check.id] = replace(verdict, title=verdict.title or check.title)
    if not verdicts:
        return result

    def said(state: str) -> list[str]:
        return [verdict.text for verdict in verdicts.values() if verdict.state == state]

    failed = [verdict.title for verdict in verdicts.values() if verdict.state == "failed"]
    narrowed = "neutral" if said("limited") and result.tone == "good" else result.tone
    rows = np.array([(v.title or id, v.state, v.text) for id, v in verdicts.items()])
    tables = {name: table for v in verdicts.values() for name, table in v.tables.items()}
    tables["checks"] = Table.of(dict(zip(("check", "verdict", "why"), rows.T, strict=True)))
    return replace(
        result,
        finding=" ".join([*said("failed"), *said("limited"), result.finding, *said("corrected")]),
        tone="doubt" if failed else narrowed,
        summary=failed[0] if failed and result.tone != "doubt" else result.summary,
        tables={**result.tables, **tables},
        verdicts={id: replace(verdict, tables={}) for id, verdict in verdicts.items()},
    )


def _verdict(check: Check, step: Step, result: Result, training: Training) -> Verdict | None:
    try:
        verdict: Verdict | None = pkgutil.resolve_name(check.code)(step, result, training)
    except Exception as error:
        # One plugin's fault must neither cost the result nor pass for a clean bill.
        return Verdict("failed", f"The check “{check.title}” could not be made: {error}.")
    return verdict
