"""Groups of homologues, beside MMseqs2's search of a file against itself."""

import resource
import shutil
import tempfile
from functools import partial

import numpy as np
import pandas as pd

from genomix_desktop.api import Context
from genomix_desktop.learning import Related, with_similar_sequences
from tests.benchmarks.harness import DATA, Row, cpu_seconds, output_of
from tests.support import load

FAMILIES = DATA / "proteins/human_families.fasta"
FIELDS = ["qheader", "theader", "fident", "qcov", "tcov", "qlen", "tlen"]


def _groups(data):
    """With no class, so that no family is let go."""
    everyone = np.arange(len(data))
    return with_similar_sequences(Related(everyone), [data], everyone * 0 - 1, Context()).groups


def _peer():
    """Its CPU seconds, and the ids of its pairs that meet the rule."""
    with tempfile.TemporaryDirectory() as folder:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        options = "-e", "1e-3", "--threads", 1, "--format-output", ",".join(FIELDS)
        output_of("mmseqs", "easy-search", FAMILIES, FAMILIES, f"{folder}/hits", folder, *options)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        hits = pd.read_csv(f"{folder}/hits", sep="\t", names=FIELDS)
    covered = np.where(hits["qlen"] <= hits["tlen"], hits["qcov"], hits["tcov"])
    hits = hits[(hits["qheader"] != hits["theader"]) & (hits["fident"] >= 0.3) & (covered >= 0.5)]
    return seconds, [hits[side].str.split().str[0] for side in FIELDS[:2]]


def measure():
    data = load(FAMILIES).data()
    seconds, groups = cpu_seconds(partial(_groups, data), 2)
    theirs, remark = None, ""
    if shutil.which("mmseqs"):
        theirs, pairs = _peer()
        first, second = (pd.Series(groups, data.ids)[ids].to_numpy() for ids in pairs)
        remark = f"{(first == second).mean():.2%} of its {len(first):,} pairs are kept together"
    yield Row(
        f"{len(data):,} proteins of 8 families", seconds, "CPU s", "MMseqs2", theirs, "10×", remark
    )
    for file, target in (
        ("proteins/human_swissprot.fasta.gz", "120 s"),
        ("dna/human_gene_families.tsv.gz", ""),
    ):
        data = load(DATA / file).data()
        seconds, groups = cpu_seconds(partial(_groups, data))
        remark = f"{groups.max() + 1:,} groups, the largest of {np.bincount(groups).max():,}"
        yield Row(
            f"{len(data):,} sequences of {file}", seconds, "CPU s", target=target, remark=remark
        )
