"""The same members under other settings: for the paper's Table 5, and for label-free pairs."""

from dataclasses import replace
from typing import NamedTuple

from genomix_desktop.api import Step

from .spec import EnsembleParams

SIZES = (10, 20, 30, 40, 50)


class Variant(NamedTuple):
    name: str
    slots: int
    step: Step


def changed(step: Step, **values: object) -> Step:
    return replace(step, params=step.params.model_copy(update=values), outputs=None)


def compared(step: Step, params: EnsembleParams) -> list[Variant]:
    """At each size: post hoc, each wired optimizer for all methods, and Algorithm 1 as wired."""
    members = step.inputs["members"]
    optimizers = {m.optimizer.spec.id: m.optimizer for m in members if m.optimizer}
    variants = []
    for slots in {"this_size": (params.slots,), "sizes_10_to_50": SIZES}.get(params.compare, ()):
        proposed = changed(step, slots=slots, strategy="together")
        variants.append(Variant("post hoc", slots, changed(proposed, strategy="post_hoc")))
        for optimizer in optimizers.values() if len(optimizers) > 1 else ():
            rewired = tuple(_searched_by(optimizer, member) for member in members)
            uniform = replace(proposed, inputs={"members": rewired})
            variants.append(Variant(f"{optimizer.spec.title} for all", slots, uniform))
        variants.append(Variant("each its own optimizer", slots, proposed))
    return variants


def _searched_by(optimizer: Step, member: Step) -> Step:
    if member.optimizer is None:
        return member
    return replace(member, inputs={**member.inputs, "optimizer": (optimizer,)}, outputs=None)
