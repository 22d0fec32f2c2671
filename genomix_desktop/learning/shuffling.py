"""A recipe over the same values with another sample table, to see what depends on that table."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..api import Context, Dataset, Estimator, Result, Step


@dataclass(frozen=True, eq=False)
class _Changed:
    step: Step
    change: Callable[[Dataset], pd.DataFrame]

    def data(self) -> Dataset | None:
        data = self.step.outputs.data() if self.step.outputs else None
        return None if data is None else replace(data, samples=self.change(data))

    def result(self) -> Result | None:
        return self.step.result()


def with_sample_table(chain: Step, change: Callable[[Dataset], pd.DataFrame], salt: str) -> Step:
    """`salt` stands for the change in keys. What the true table shaped is dropped."""

    def changed(old: Step, step: Step) -> Step:
        stale = isinstance(step.spec, Estimator) and step.supervised
        outputs = None if stale or not step.outputs else _Changed(step, change)
        return replace(step, outputs=outputs, salt=step.salt + step.content + salt, content="")

    return chain.rebuilt(changed, lambda step: step is chain or not step.is_origin)


def depends_on_sample_table(step: Step, data: Dataset, context: Context) -> bool:
    """Whether a plain node that gave this data gives other values once the table is shuffled."""

    def shuffled(given: Dataset) -> pd.DataFrame:
        order = context.rng("sample table").permutation(len(given))
        return given.samples.take(order).set_axis(given.samples.index)

    blind = with_sample_table(step, shuffled, "shuffled")
    try:
        values = step.spec.resolve()(step.params, blind, context).data.values
    except Exception:
        context.check()
        return True
    return not np.array_equal(values, data.values, equal_nan=data.values.dtype != object)
