"""What every optimizer promises, and what sets each apart."""

from collections import Counter
from dataclasses import replace
from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genomix_desktop.api import Choice, Range, UserError
from genomix_desktop.learning.space import Dimension, Space, Trial, config_key, proposer_of
from tests.plugins.optimizers.driving import drive, regret
from tests.support import node

WITH_TRIALS = ("random_search", "bayesian", "smac", "hyperband")
LINE = Space((Dimension("x", Range(0, 1)),))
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


def optimizer(id, **params):
    return proposer_of(node(id, params))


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


def test_hyperband_runs_the_published_brackets():
    history = drive(optimizer("hyperband", trials=10, halvings=4), LINE, lambda c: c["x"])
    rungs = [(len(list(same)), round(81 * b)) for b, same in groupby(t.budget for t in history)]
    # Algorithm 1 of Li et al. for R = 81 and η = 3. The last two brackets' full rungs adjoin.
    assert rungs == [
        *[(81, 1), (27, 3), (9, 9), (3, 27), (1, 81)],
        *[(34, 3), (11, 9), (3, 27), (1, 81)],
        *[(15, 9), (5, 27), (1, 81)],
        *[(8, 27), (2 + 5, 81)],
    ]


def test_hyperband_promotes_the_best_and_not_the_failed():
    def score(config):
        return None if config["x"] > 0.8 else config["x"] - 1

    tried = [t.config["x"] for t in drive(optimizer("hyperband", trials=1), LINE, score)]
    best = sorted((x for x in tried[:9] if x <= 0.8), reverse=True)
    assert max(tried) > 0.8
    assert tried[9:] == [*best[:3], best[0]]


def test_a_grid_is_every_combination_evenly_spread():
    space = Space((Dimension("c", Range(0.01, 100, log=True)), Dimension("k", Range(2, 4), True)))
    tried = [list(t.config.values()) for t in drive(optimizer("grid", points=5), space, len)]
    assert np.allclose(tried, list(product([0.01, 0.1, 1, 10, 100], [2, 3, 4])))


def test_an_endless_grid_is_refused():
    space = Space(tuple(Dimension(name, Range(0, 1)) for name in "abcdef"))
    with pytest.raises(UserError, match="1,000,000 combinations"):
        optimizer("grid").planned(space)


def test_random_search_spreads_a_log_range_over_its_decades():
    space = Space((Dimension("c", Range(1e-3, 10, log=True)),))
    values = [t.config["c"] for t in drive(optimizer("random_search", trials=800), space, len)]
    assert np.histogram(np.log10(values), range(-3, 2))[0] == pytest.approx([200] * 4, abs=40)


def test_random_search_finds_even_the_rarest_values():
    space = Space((Dimension("k", Range(1, 500, log=True), whole=True),))
    history = drive(optimizer("random_search", trials=600), space, len)
    assert sorted(trial.config["k"] for trial in history) == list(range(1, 501))


@given(st.integers(0, 999))
def test_snapping_many_points_is_decoding_and_encoding_each(seed):
    points = np.vstack([np.random.default_rng(seed).random((20, 4)), np.zeros(4), np.ones(4)])
    one_by_one = [MIXED.encode(MIXED.decode(point)) for point in points]
    assert np.allclose(MIXED.snap(points), one_by_one, equal_nan=True)
