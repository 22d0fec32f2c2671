"""The steps on the wire that brings new samples to a model.

Those that the model has too are left to its replay. The others are fitted on the new samples
alone, without their labels, and the model's whole chain then follows.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from genomix_desktop.api import Estimator, Step, UserError, count, listing

TRANSPOSE_NODE, SCALE_NODE = "transpose", "scale"
FEWEST_TO_STANDARDISE, ENOUGH_TO_STANDARDISE = 8, 20


def prepared_ends(step: Step, replayed: Collection[str], apart: bool) -> list[Step]:
    """The steps whose output is given to the model. `replayed` holds the keys of the model's own.

    With `apart`, tables that were only merged are offered one by one.
    """
    changes = [each for each in step.walk() if isinstance(each.spec, Estimator)]
    shared = [each for each in changes if each.key in replayed]
    if isinstance(step.spec, Estimator) and step.key not in replayed:
        if shared:
            raise UserError(
                f"The model replays {_titles(shared)} on the new samples, so {step.title} cannot "
                f"come after that. Wire {step.title} from the data before it."
            )
    elif shared or (apart and any(len(each.feeders) > 1 for each in step.walk())):
        return [end for each in step.feeders for end in prepared_ends(each, replayed, apart)]
    return [step]


def refuse_guided_steps(ends: Sequence[Step], outcome: Collection[str]) -> None:
    changes = (step for end in ends for step in end.walk() if isinstance(step.spec, Estimator))
    if guided := [
        s for s in changes if s.fits_labels or s.reads_table or {*s.columns} & {*outcome}
    ]:
        raise UserError(
            f"{_titles(guided)} would look at the labels of the new samples, which must play no "
            "part in predicting them. Take it off that wire, or set it not to use the classes."
        )


def standardises(own: Sequence[Step], samples: int) -> bool:
    """Whether these steps measure each new sample against the others, which a few cannot bear."""
    scaling = [step for step in own if step.spec.id == SCALE_NODE]
    if scaling and samples < FEWEST_TO_STANDARDISE:
        raise UserError(
            f"{_titles(scaling)} would measure {count(samples, 'new sample')} against nothing but "
            "their own mean, which erases what sets them apart. Give it a whole cohort, or take it "
            "off that wire and give the new data in the training data's units."
        )
    return bool(scaling)


@contextmanager
def wrap_step_errors(own: Sequence[Step]) -> Iterator[None]:
    """Say that the new samples do not suit the model because of these steps, if there are any."""
    try:
        yield
    except UserError as error:
        if not own:
            raise
        raise UserError(
            f"{error} The new samples went through {_titles(own)} first. The model does its own "
            "steps after those, so wire in the data from before any that it has itself."
        ) from error


def refuse_lost_steps(origin: Step, new: Step, replayed: Collection[str]) -> None:
    """Replay starts at an origin, so what was done to the values before it cannot be redone."""

    def changes(step: Step) -> list[Step]:
        return [s for s in step.history() if isinstance(s.spec, Estimator) and not s.is_model]

    def transposed(step: Step) -> bool:
        return sum(s.spec.id == TRANSPOSE_NODE for s in step.history()) % 2 == 1

    lost, twice = changes(origin), [s for s in changes(new) if s.key in replayed]
    alike = not lost or [s.spec.id for s in lost] == [s.spec.id for s in changes(new)]
    if alike and not twice:
        return
    if lost and transposed(origin) and not transposed(new):
        raise UserError(
            "This model is of the genes or other features, which Transpose put in place of the "
            "samples, so it cannot be applied to new samples. Use a model of the samples, without "
            "Transpose. If Transpose only mends a table that was read sideways, move it straight "
            "after the data is loaded."
        )
    late = next(s for s in new.walk() if s.is_origin) if alike else origin
    raise UserError(
        f"{_titles(twice if alike else lost)} changed the values before {late.title}, "
        f"so training data and new data cannot be treated alike. Move {late.title} earlier, "
        "straight after the data is loaded."
    )


def _titles(steps: Sequence[Step]) -> str:
    return listing(dict.fromkeys(step.title for step in steps))
