"""Simulated coding sequences, as many as in the hybrid classifier's paper."""

import itertools
from dataclasses import replace

import numpy as np

from genomix_desktop.api import Dataset

CODONS = ["".join(bases) for bases in itertools.product("ACGT", repeat=3)]
SENSE = [codon for codon in CODONS if codon not in ("TAA", "TAG", "TGA")]
GENES = {"disease, kind A": 31, "disease, kind B": 31, "control": 100}


def disease_genes(rng: np.random.Generator) -> Dataset:
    """Each kind of gene has its own codon usage, which varies more between genes than kinds."""
    usual, sequences = rng.normal(0, 0.5, len(SENSE)), []
    for number in GENES.values():
        bias = usual + rng.normal(0, 0.13, len(SENSE))
        for _ in range(number):
            usage = np.exp(bias + rng.normal(0, 0.3, len(SENSE)))
            body = rng.choice(SENSE, rng.integers(200, 600), p=usage / usage.sum())
            sequences.append(f"ATG{''.join(body)}TAA")
    kinds = np.repeat(list(GENES), list(GENES.values()))
    data = Dataset.of(sequences, [kind.partition(",")[0] for kind in kinds], "dna")
    samples = data.samples.rename(columns={"class": "gene"}).assign(kind=kinds)
    return replace(data, samples=samples, label="gene")
