import numpy as np
import pytest

from genomix_desktop.api import Dataset
from genomix_desktop.plots.first_look import overview


def test_the_overview_names_a_sample_far_from_the_others():
    values = np.random.default_rng(0).normal(size=(50, 200))
    assert "outlying" not in overview(Dataset.of(values)).figures
    values[6] *= 5
    assert "Far from the other samples: S7." in overview(Dataset.of(values)).finding


@pytest.mark.parametrize(
    ("names", "positive"),
    [
        (["tumor", "normal"], "tumor"),
        (["AML", "control"], "AML"),
        (["1", "0"], "1"),
        (["ER+", "ER-"], "ER+"),
        (["Positive", "Negative"], "Positive"),
    ],
)
def test_the_positive_class_is_the_one_that_does_not_read_as_a_control(names, positive):
    assert Dataset.of(np.zeros((2, 1)), names).classes[1] == positive
