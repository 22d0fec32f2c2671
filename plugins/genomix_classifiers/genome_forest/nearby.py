"""The genes that lie near a region."""

import numpy as np
import pandas as pd

from genomix_desktop.api import Step

COLUMNS = ("feature", "gene", "symbol", "biotype", "strand", "position", "distance")


def genes_for(step: Step, named: str) -> pd.DataFrame | None:
    """The named annotation, or else the one that the step's data was loaded with."""
    # The file readers are slow to import, and the folds' processes never need them.
    from genomix_desktop.io import annotation_among, read_annotation

    loads = [dict(s.params) for s in step.history() if s.spec.duty == "files"]
    if path := next(filter(None, (named, *(params["annotation"] for params in loads))), ""):
        return read_annotation(path)
    found = (annotation_among(params["files"]) for params in loads if len(params["files"]) > 1)
    return next((genes for genes in found if genes is not None), None)


def with_nearest(regions: pd.DataFrame, near: pd.DataFrame) -> pd.DataFrame:
    """Each region with its first gene in `nearby_genes`, known by its id if it has no symbol."""
    nearest = near.assign(symbol=near["symbol"].fillna(near["gene"])).drop_duplicates("feature")
    annotation = nearest.set_index("feature")[["symbol", "biotype", "position", "distance"]]
    return regions.drop(columns=annotation.columns, errors="ignore").join(annotation)


def nearby_genes(regions: pd.DataFrame, genes: pd.DataFrame, within: int) -> pd.DataFrame:
    """A row for each region and gene at most `within` bases apart, nearest first.

    Both tables have `chromosome`, `start` and `end`, from 1 and inclusive. The position is the
    region's, seen along the gene's strand.
    """
    on = dict(list(genes.groupby("chromosome", observed=True)))
    found = [pd.DataFrame(columns=COLUMNS)]
    places = zip(
        regions.index, regions["chromosome"], regions["start"], regions["end"], strict=True
    )
    for region, chromosome, start, end in places:
        if (local := on.get(chromosome)) is None:
            continue
        distance = np.maximum(np.maximum(local["start"] - end, start - local["end"]), 0)
        near = local.assign(distance=distance)[distance <= within]
        before, strand = near["start"] > end, near["strand"].astype(str)
        position = np.select(
            [near["distance"] == 0, ~strand.isin(["+", "-"]), before == (strand == "+")],
            ["overlapping", "nearby", "upstream"],
            "downstream",
        )
        near = near.assign(feature=region, gene=near.index, position=position)
        found.append(near.sort_values("distance", kind="stable")[list(COLUMNS)])
    return pd.concat(found, ignore_index=True).astype({"distance": int})
