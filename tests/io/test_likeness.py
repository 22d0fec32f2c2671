"""Samples are told from the other columns by their values."""

import string

import numpy as np
import pandas as pd
import pytest

NAMES = {
    "numbered": ["ctrl_1", "ctrl_2", "ctrl_3", "ctrl_4", "case_1", "case_2", "case_3", "case_4"],
    "words": ["Liver", "Heart", "Brain", "Lung", "Kidney", "Spleen", "Colon", "Skin"],
    "many": [f"GSM{7000 + i}" for i in range(90)],
}


def measured(rng, scale, names, genes=400):
    logs = rng.normal(6, 2, (genes, 1)) + rng.normal(0, 0.4, (genes, len(names)))
    values = {"counts": rng.poisson(np.exp(logs)), "logs": np.abs(logs), "peaks": np.exp(logs)}
    ids = pd.Index([f"ENSG{i:011}" for i in range(genes)], name="gene")
    return pd.DataFrame(values[scale], ids, names).round(3)


def extras(rng, table):
    size, half = len(table), table.shape[1] // 2
    first, second = (
        np.log2(1 + part.mean(axis=1)) for part in (table.iloc[:, :half], table.iloc[:, half:])
    )
    return [
        *(table.agg(how, axis=1) for how in ("mean", "sum", "median", "std", "max")),
        first - second,
        rng.random(size),
        rng.standard_t(6, size),
        rng.integers(1e6, 2e8, size),
        rng.integers(200, 9000, size),
        rng.integers(1, 5, size),
    ]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("names", NAMES)
@pytest.mark.parametrize("scale", ["counts", "logs", "peaks"])
def test_summaries_statistics_and_annotations_are_no_samples(read, scale, names, seed):
    rng = np.random.default_rng([seed, len(scale), len(names)])
    table = measured(rng, scale, NAMES[names])
    pool = extras(rng, table)
    titles = ["".join(rng.choice(list(string.ascii_letters), 7)) for _ in range(3)]
    for title, which in zip(titles, rng.permutation(len(pool)), strict=False):
        table.insert(rng.integers(table.shape[1] + 1), title, np.round(pool[which], 3))
    found = read(table.to_csv())
    assert found.data.ids.tolist() == NAMES[names]
    assert all(title in found.notes for title in titles)


@pytest.mark.parametrize("names", NAMES)
@pytest.mark.parametrize("change", ["shallow", "centred", "two tissues", "sparse", "none"])
def test_samples_that_differ_stay(read, names, change):
    rng = np.random.default_rng(1)
    table = measured(rng, "counts", NAMES[names])
    if change == "shallow":
        table.iloc[:, 2] = rng.binomial(table.iloc[:, 2], 0.01)
    elif change == "centred":
        table = np.log1p(table).pipe(lambda logs: logs.sub(logs.mean(axis=1), axis=0)).round(3)
    elif change == "two tissues":
        table.iloc[:, :3] = measured(rng, "counts", NAMES[names][:3])
    elif change == "sparse":
        table[:] = rng.binomial(table, 0.0005)
    assert read(table.to_csv()).data.ids.tolist() == NAMES[names]


def test_a_failed_sample_reaches_the_quality_check(read):
    rng = np.random.default_rng(2)
    table = measured(rng, "counts", NAMES["numbered"]).assign(case_2=rng.poisson(3, 400))
    assert read(table.to_csv()).data.ids.tolist() == NAMES["numbered"]


@pytest.mark.parametrize("tissues", [("alpha", "beta"), ("T", "N", "M"), ("tumour", "normal")])
def test_each_patients_tissues_are_samples(read, tissues):
    names = [f"P{patient}_{tissue}" for patient in range(5) for tissue in tissues]
    table = measured(np.random.default_rng(3), "logs", names)
    assert read(table.to_csv()).data.ids.tolist() == names


@pytest.mark.parametrize(
    "titles", [("{} Signal_A", "{} Signal_B"), ("Unmethylated {}", "Methylated {}")]
)
def test_two_signals_of_a_methylation_array_are_one_proportion(read, titles):
    rng = np.random.default_rng(4)
    signals = rng.uniform(100, 9000, (4, 2, 50)).round(1)
    columns = {
        title.format(f"S{sample}"): signals[sample, side]
        for sample in range(4)
        for side, title in enumerate(titles)
    }
    probes = pd.Index([f"cg{i:08}" for i in range(50)], name="ID_REF")
    data = read(pd.DataFrame(columns, probes).to_csv()).data
    assert (data.kind, data.ids.tolist()) == ("proportions", ["S0", "S1", "S2", "S3"])
    assert data.values == pytest.approx(signals[:, 1] / signals.sum(axis=1))


@pytest.mark.parametrize(
    "titles",
    [
        "baseMean,log2FoldChange,lfcSE,stat,pvalue,padj",
        "logFC,AveExpr,t,P.Value,adj.P.Val,B",
        "logFC,logCPM,F,PValue,FDR",
        "p_val,avg_log2FC,pct.1,pct.2,p_val_adj",
    ],
)
def test_statistics_alone_are_refused(refusal, titles):
    table = measured(np.random.default_rng(5), "logs", titles.split(","))
    assert "statistics" in refusal(table.to_csv())


@pytest.mark.parametrize(
    ("main", "others"),
    [
        ("{} MaxLFQ Intensity", ("{} Intensity", "{} Spectral Count")),
        ("datafile:{}:area", ("datafile:{}:height",)),
        ("{}_FPKM", ("{}_conf_lo", "{}_conf_hi")),
        ("AVG_Signal-{}", ("MIN_Signal-{}", "MAX_Signal-{}")),
    ],
)
def test_one_of_a_samples_measures_is_read_though_they_agree(read, main, others):
    table = measured(np.random.default_rng(6), "peaks", NAMES["numbered"])
    parts = [
        (table * (1 + place / 10)).round(3).rename(columns=title.format)
        for place, title in enumerate((*others, main))
    ]
    found = read(pd.concat(parts, axis=1).to_csv(), kind="continuous")
    assert found.data.ids.tolist() == parts[-1].columns.tolist()


def test_a_blank_is_a_sample(read):
    rng = np.random.default_rng(7)
    table = measured(rng, "counts", NAMES["numbered"]).assign(Blank=rng.poisson(1, 400))
    assert "Blank" in read(table.to_csv()).data.ids


def test_no_cell_is_set_aside_for_being_odd_by_chance(read):
    rng = np.random.default_rng(8)
    barcodes = ["".join(letters) for letters in rng.choice([*"ACGT"], (3000, 16))]
    table = measured(rng, "counts", barcodes, 60)
    table[:] = rng.binomial(table, rng.lognormal(-7, 1, 3000))
    table.insert(0, "where", rng.integers(1e6, 2e8, 60))
    assert read(table.to_csv(), samples_in_rows=False).data.ids.tolist() == barcodes
