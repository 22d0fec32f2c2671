"""PLINK's `.raw` files, in which a title ends in the allele that is counted."""

from dataclasses import replace

import pandas as pd

from .grid import Grid
from .layout import Layout
from .matrix import read_matrix
from .reading import Part, Reading

TITLES = ["FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE"]
COUNTED = r"_([ACGTDI]+)(?:\(/([ACGTDI]+)\))?$"


def read_raw(grid: Grid, layout: Layout, reading: Reading) -> Part:
    # `--recode AD` follows each SNP with whether it is heterozygous.
    hets = {c for c, title in enumerate(grid.header) if title.endswith("_HET")} - layout.fixed
    roles = [role if c not in hets else "ignored" for c, role in enumerate(layout.roles)]
    layout = replace(layout, roles=roles, fixed=layout.fixed | hets, family=0)
    part = read_matrix(grid, layout, reading)
    samples = part.samples.copy()
    for name in {"PAT", "MAT", "SEX", "PHENOTYPE"} & set(samples.columns):
        # A phenotype of 0 is unknown only beside 1 for a control and 2 for a case.
        found = set(samples[name].dropna()) - {"0", "-9"}
        has_zero = name == "PHENOTYPE" and found not in ({"2"}, {"1", "2"})
        samples[name] = samples[name].mask(samples[name].isin(["-9"] if has_zero else ["-9", "0"]))
    alleles = pd.Series(part.features.index).str.extract(COUNTED)
    features = part.features.assign(counted_allele=alleles[0].array, other_allele=alleles[1].array)
    return replace(part, samples=samples, features=features, kind="genotypes")
