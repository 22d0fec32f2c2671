"""What holds for every optimizer, and for both of those with a surrogate model."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genomix_desktop.api import Choice, Range
from genomix_desktop.learning.space import Dimension, Space, Trial, config_key
from tests.plugins.optimizers.driving import LINE, drive, optimizer, regret

WITH_TRIALS = ("random_search", "bayesian", "smac", "hyperband")


SMALL = Space(
    (
        Dimension("kind", Choice(("a", "b", None))),
        Dimension("k", Range(2, 6, log=True), whole=True, when={"kind": ("a",)}),
    )
)


SMALL_CONFIGS = [{"kind": "b"}, {"kind": None}, *({"kind": "a", "k": k} for k in range(2, 7))]


MIXED = Space(
    (
        Dimension("kernel", Choice(("linear", "radial", "polynomial"))),
        Dimension("gamma", Range(1e-4, 10, log=True), when={"kernel": ("radial",)}),
        Dimension("degree", Range(2, 9), whole=True, when={"kernel": ("polynomial",)}),
        Dimension("depth", Range(1, 40, log=True), whole=True),
    )
)


def mixed_score(config):
    """At most 2, for a radial kernel with gamma 0.01 and depth 8."""
    own = {"linear": 0.5, "polynomial": 0.1 * config.get("degree", 0)}
    radial = 2 - abs(np.log10(config.get("gamma", 1)) + 2) / 2
    return own.get(config["kernel"], radial) - abs(np.log(config["depth"] / 8)) / 3


@pytest.mark.parametrize("id", ["grid", *WITH_TRIALS])
@pytest.mark.parametrize("score", [lambda c: c.get("k", 0), lambda c: 1.0, lambda c: None])
def test_a_small_space_is_tried_once_and_then_the_search_ends(id, score):
    history = drive(optimizer(id), SMALL, score)
    assert Counter(config_key(t.config) for t in history if t.budget == 1) == Counter(
        map(config_key, SMALL_CONFIGS)
    )
    assert len({(config_key(t.config), t.budget) for t in history}) == len(history)


@pytest.mark.parametrize("id", WITH_TRIALS)
def test_proposals_stay_in_range_and_leave_out_what_does_not_apply(id):
    proposer = optimizer(id, trials=14)
    history = drive(proposer, MIXED, mixed_score)
    assert len(history) == proposer.planned(MIXED)
    assert sum(trial.budget == 1 for trial in history) == 14
    for config in (trial.config for trial in history):
        assert ("gamma" in config) == (config["kernel"] == "radial")
        assert ("degree" in config) == (config["kernel"] == "polynomial")
        assert type(config["depth"]) is int and 1 <= config["depth"] <= 40
        assert type(config.get("gamma", 1.0)) is float and 1e-4 <= config.get("gamma", 1) <= 10


@pytest.mark.parametrize("id", WITH_TRIALS)
def test_the_seed_decides_the_trials(id):
    first, again, other = (
        drive(optimizer(id, trials=7), MIXED, mixed_score, seed) for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize("id", WITH_TRIALS)
def test_a_caller_may_take_one_proposal_at_a_time(id):
    proposer, history, rng = optimizer(id, trials=8), [], np.random.default_rng(0)
    while proposals := proposer.propose(MIXED, history, rng):
        history.append(Trial(proposals[0].config, proposals[0].budget, rng.random()))
    assert len({config_key(trial.config) for trial in history if trial.budget == 1}) == 8


@pytest.mark.parametrize("id", ["bayesian", "smac"])
def test_a_model_beats_random_search_on_branin(id):
    def mean_regret(id):
        return np.mean([regret(optimizer(id, trials=40), "Branin", seed) for seed in range(3)])

    assert mean_regret(id) < mean_regret("random_search") / 2


@pytest.mark.parametrize("id", ["bayesian", "smac"])
def test_a_model_finds_the_best_of_choices_whole_numbers_and_conditions(id):
    history = drive(optimizer(id, trials=45), MIXED, mixed_score)
    assert max(trial.score for trial in history) > 1.9


@pytest.mark.parametrize("id", ["bayesian", "smac"])
def test_a_model_learns_from_rescored_trials(id):
    proposer, rng = optimizer(id), np.random.default_rng(0)
    history = [Trial({"x": x}, 1.0, None) for x in np.linspace(0, 1, 16)]
    for peak in (0.17, 0.83):
        history = [replace(t, score=-((t.config["x"] - peak) ** 2)) for t in history]
        assert proposer.propose(LINE, history, rng)[0].config["x"] == pytest.approx(peak, abs=0.12)


@pytest.mark.parametrize("id", ["bayesian", "smac"])
def test_a_model_keeps_away_from_settings_that_fail(id):
    history = drive(optimizer(id), LINE, lambda c: None if c["x"] > 0.3 else -abs(c["x"] - 0.15))
    assert np.mean([trial.score is None for trial in history[10:]]) < 0.35


@given(st.integers(0, 999))
def test_snapping_many_points_is_decoding_and_encoding_each(seed):
    points = np.vstack([np.random.default_rng(seed).random((20, 4)), np.zeros(4), np.ones(4)])
    one_by_one = [MIXED.encode(MIXED.decode(point)) for point in points]
    assert np.allclose(MIXED.snap(points), one_by_one, equal_nan=True)
