from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs

from genomix_desktop.api import Choice, Dataset, Range
from genomix_desktop.learning.space import Dimension, Space, Trial, config_key
from genomix_optimizers.evolution.model import EvolutionSearch
from genomix_optimizers.random_search.model import RandomSearch
from tests.support import node, result_of

CUBE = Space(tuple(Dimension(name, Range(0, 1)) for name in "xyz"))


def bowl(config, centre=0.3):
    return -sum((value - centre) ** 2 for value in config.values())


def searched(proposer, space, score, seed, at_once=None):
    rng, history = np.random.default_rng(seed), []
    while proposals := proposer.propose(space, history, rng):
        history += [Trial(p.config, p.budget, score(p.config)) for p in proposals[:at_once]]
    return history


def test_it_gets_closer_to_the_bottom_of_a_bowl_than_random_search():
    def gap(proposer):
        runs = (searched(proposer, CUBE, bowl, seed) for seed in range(10))
        return np.median([-max(trial.score for trial in history) for history in runs])

    assert gap(EvolutionSearch(trials=100)) < gap(RandomSearch(100)) / 3


@given(st.integers(0, 10_000), st.sampled_from([None, 1, 3]))
def test_a_small_space_is_tried_once_over_even_if_trials_fail(seed, at_once):
    kind = Dimension("kind", Choice(("a", "b")))
    size = Dimension("size", Range(1, 12), whole=True, when={"kind": ("a",)})
    space = Space((kind, size))
    history = searched(EvolutionSearch(population=4), space, lambda c: c.get("size"), seed, at_once)
    assert len(history) == len({config_key(trial.config) for trial in history}) == 13


def test_it_follows_a_history_that_was_scored_again():
    history = searched(EvolutionSearch(trials=48), CUBE, lambda config: 0.0, 0)

    def next_mean(centre):
        scored = [replace(trial, score=bowl(trial.config, centre)) for trial in history]
        proposals = EvolutionSearch(trials=56).propose(CUBE, scored, np.random.default_rng(0))
        return np.mean([list(proposal.config.values()) for proposal in proposals])

    assert next_mean(0) < next_mean(1) - 0.1


def test_wired_into_a_clusterer_it_finds_the_planted_number():
    values, _ = make_blobs(80, centers=10 * np.eye(4), random_state=0)
    step = node("kmeans", data=Dataset.of(values), optimizer=node("evolution_search"))
    assert result_of(step).figures["clusters"] == 4
