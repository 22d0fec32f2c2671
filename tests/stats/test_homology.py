import numpy as np
import pytest
from Bio import Align
from Bio.Seq import reverse_complement

from genomix_desktop.api import Context
from genomix_desktop.stats.homology.search import homology_groups
from tests.simulated_studies import AMINO_ACIDS, mutants


def groups_of(texts, kind="protein"):
    found = homology_groups(np.array(texts, object), kind, Context(), np.arange(len(texts)))
    return np.unique(found, return_inverse=True)[1]


def with_indels(rng, text):
    for place in rng.integers(len(text), size=len(text) // 70):
        text = text[:place] + text[place + rng.integers(1, 5) :]
    return text


@pytest.mark.parametrize("seed", range(2))
def test_pairs_are_judged_as_by_their_best_local_alignment(seed):
    rng, texts, expected = np.random.default_rng(seed), [], []
    aligner = Align.PairwiseAligner("blastp", mode="local")
    for identity in np.linspace(0.1, 0.6, 60):
        one, other = (with_indels(rng, t) for t in mutants(rng, AMINO_ACIDS, 300, identity, 2))
        best = aligner.align(one, other)[0]
        share = best.counts().identities / best.length
        covered = np.ptp(best.coordinates[0]) / len(one)
        texts += [one, other]
        # Near the limits, alignments of almost one score may fall on either side.
        clear = share > 0.36 and covered > 0.6, share < 0.28 or covered < 0.4
        expected.append(True if clear[0] else False if clear[1] else None)
    groups = groups_of(texts)
    found = groups[::2] == groups[1::2]
    assert min(expected.count(True), expected.count(False)) > 10
    assert sum(e is not None and e != f for e, f in zip(expected, found, strict=True)) <= 1
    assert np.bincount(groups).max() == 2


def test_a_shared_domain_counts_only_if_it_is_half_of_the_shorter():
    rng = np.random.default_rng(0)
    domain = mutants(rng, AMINO_ACIDS, 100, 0.6, 3)
    tails = [mutants(rng, AMINO_ACIDS, length, 1, 1)[0] for length in (300, 300, 40)]
    assert groups_of([domain[0] + tails[0], tails[1] + domain[1]]).tolist() == [0, 1]
    assert groups_of([domain[0] + tails[0], tails[2] + domain[2]]).tolist() == [0, 0]


def test_dna_is_homologous_on_either_strand_from_eighty_percent():
    rng = np.random.default_rng(0)
    near, far = (mutants(rng, list("ACGT"), 400, identity, 2) for identity in (0.85, 0.6))
    groups = groups_of([near[0], reverse_complement(near[1]), *far], "dna")
    assert groups[0] == groups[1] and len(set(groups)) == 3


def test_repeats_of_a_letter_unknown_letters_and_scraps_link_nothing():
    rng = np.random.default_rng(0)
    tails = [mutants(rng, AMINO_ACIDS, 50, 1, 1)[0] for _ in range(4)]
    texts = ["Q" * 80 + tails[0], "Q" * 80 + tails[1], "X" * 80 + tails[2], "X" * 80 + tails[3]]
    assert len(set(groups_of([*texts, "", "M"]))) == 6
