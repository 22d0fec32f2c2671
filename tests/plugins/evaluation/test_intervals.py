import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from genomix_desktop.api import Dataset
from genomix_desktop.learning import HeldOut
from genomix_desktop.learning.class_scores import auc
from genomix_desktop.learning.folds import Fold
from genomix_evaluation.evaluate.intervals import auc_interval, score_intervals
from tests.learning.test_class_scores import all_held_out
from tests.support import node, result_of


def wilson(right, samples):
    return tuple(stats.binomtest(right, samples).proportion_ci(method="wilson"))


def cross_validated(y, folds):
    rows = np.arange(len(y))
    fold = rows // 2 % folds
    splits = [Fold(rows[fold != number], rows[fold == number]) for number in range(folds)]
    return HeldOut(Dataset.of(rows[:, None], y), rows, splits)


def evaluated(values, y):
    return result_of(node("evaluate", models=[node("logistic", data=Dataset.of(values, y))]))


@pytest.mark.parametrize("right", [0, 4, 15, 20])
def test_on_a_test_set_the_interval_of_a_sensitivity_is_wilsons(right):
    y = np.repeat([0, 1], 20)
    predicted = np.where(np.arange(40) < 20 + right, y, 0)
    found = score_intervals(all_held_out(y), predicted)["sensitivity"]
    assert found == approx(wilson(right, 20), abs=0.01)


@pytest.mark.parametrize("each, share", [(1, 0.5), (3, 0.005), (3, 0.9), (3, 1.0)])
def test_with_200_classes_every_interval_lies_about_its_estimate(each, share):
    y = np.arange(200 * each) % 200
    right = round(share * len(y))
    predicted = np.where(np.random.default_rng(0).permutation(len(y)) < right, y, (y + 1) % 200)
    held_out = all_held_out(y)
    intervals = score_intervals(held_out, predicted)
    for name, estimate in held_out.scores(predicted).items():
        low, high = intervals[name]
        assert low < estimate < high or low < estimate == high == 1
    low, high = wilson(right, len(y))
    assert intervals["balanced_accuracy"] == approx((low, high), abs=0.2 * (high - low))


@settings(max_examples=30, deadline=None)
@given(st.integers(0, 10_000), st.integers(2, 6), st.integers(1, 40), st.floats(0, 1))
def test_any_interval_has_a_width_and_holds_its_estimate(seed, classes, samples, skill):
    rng = np.random.default_rng(seed)
    y = np.append(np.arange(classes), rng.integers(classes, size=samples))
    rows = np.arange(len(y))
    folds = [Fold(rows[:0], rng.permutation(rows)[: rng.integers(1, len(y))]) for _ in range(2)]
    groups = rng.integers(len(y), size=len(y))
    held_out = HeldOut(Dataset.of(rows[:, None], y), groups, folds)
    at_random = rng.integers(rng.integers(1, classes + 1), size=len(held_out.y))
    predicted = np.where(rng.random(len(at_random)) < skill, held_out.y, at_random)
    scores = held_out.scores(predicted)
    for name, (low, high) in score_intervals(held_out, predicted).items():
        assert low <= scores[name] <= high and 0 < high - low <= 2 + 1e-9


def test_neither_copies_nor_repeats_narrow_an_interval():
    y = np.arange(20) % 2
    predicted = np.where(np.arange(20) < 16, y, 1 - y)
    for held_out in all_held_out(y, repeats=5), all_held_out(np.tile(y, 5), np.arange(100) % 20):
        found = score_intervals(held_out, np.tile(predicted, 5))["balanced_accuracy"]
        assert found == approx(wilson(16, 20), abs=0.01)


def test_a_pair_that_is_right_or_wrong_together_counts_once():
    y, patient = np.arange(80) % 2, np.arange(80) // 2
    found = score_intervals(all_held_out(y, patient), np.where(patient < 30, y, 1 - y))
    assert found["balanced_accuracy"] == approx(wilson(30, 40), abs=0.01)


def test_related_samples_that_err_independently_count_in_full():
    group = np.arange(2000) // 20
    y, right = group % 2, np.random.default_rng(0).random(2000) < 0.7
    found = score_intervals(all_held_out(y, group), np.where(right, y, 1 - y))
    assert found["accuracy"] == approx(wilson(right.sum(), 2000), abs=0.008)


@pytest.mark.parametrize("samples, folds", [(20, 10), (60, 10), (400, 5)])
def test_cross_validated_noise_misses_chance_about_once_in_twenty(samples, folds):
    rng, y = np.random.default_rng(0), np.arange(samples) % 2
    held_out, sign, intervals, missed = cross_validated(y, folds), 2 * y - 1, {}, []
    for _ in range(1000):
        values = rng.normal(size=(samples, 30))
        # The nearer of the two class means, which are of equal size.
        margins = [
            (values[test] - values[train].mean(axis=0)) @ (sign[train] @ values[train])
            for train, test in held_out.folds
        ]
        predicted = (np.concatenate(margins) > 0).astype(int)
        right = int((predicted == held_out.y).sum())
        if right not in intervals:
            intervals[right] = score_intervals(held_out, predicted)["balanced_accuracy"]
        missed.append(not intervals[right][0] <= 0.5 <= intervals[right][1])
    assert 0.02 < np.mean(missed) < 0.08


def test_on_many_samples_a_cross_validated_interval_is_narrow():
    y = np.arange(10_000) % 2
    held_out = cross_validated(y, 5)
    predicted = np.where(np.arange(10_000) < 9000, held_out.y, 1 - held_out.y)
    low, high = score_intervals(held_out, predicted)["balanced_accuracy"]
    least, most = wilson(9000, 10_000)
    assert 1 < (high - low) / (most - least) < 1.4


@pytest.mark.parametrize("each, tone", [(3, "doubt"), (6, "neutral"), (15, "good")])
def test_perfect_separation_convinces_as_the_study_grows(each, tone):
    y = np.arange(2 * each) % 2
    result = evaluated(np.random.default_rng(0).normal(size=(len(y), 5)) + 10 * y[:, None], y)
    assert result.figures["balanced_accuracy"] == result.figures["balanced_accuracy_high"] == 1
    assert result.tone == tone


def test_the_interval_of_an_auc_covers_the_true_one():
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    true, held_out, covered = stats.norm.cdf(1.5 / np.sqrt(2)), all_held_out(y), []
    for _ in range(100):
        score = rng.normal(size=40) + 1.5 * y
        low, high = auc_interval(held_out, auc(y, np.column_stack([-score, score])))
        covered.append(low <= true <= high and high - low < 0.35)
    assert np.mean(covered) >= 0.9


def test_repeats_do_not_narrow_the_interval_of_an_auc():
    y = np.arange(40) % 2
    once = cross_validated(y, 5)
    thrice = HeldOut(once.table, once.groups, [*once.folds] * 3)
    assert auc_interval(thrice, 0.8) == approx(auc_interval(once, 0.8), abs=1e-4)
