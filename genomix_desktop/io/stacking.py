"""Several files of measurements as one matrix."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from ..api import UserError, count
from . import limits
from .one_sample import sample_names
from .reading import Part, Reading
from .source import stem


def stack(parts: list[Part], reading: Reading, sites: bool = False) -> Part:
    """The files' samples together. Only `sites` and sparse features may differ between files."""
    first = parts[0]
    if len(parts) == 1:
        return first
    sparse = all(part.sparse for part in parts)
    samples = _all_samples(_with_own_barcodes(parts) if sparse else parts)
    features = first.features
    for part in parts[1:]:
        if part.features.index.equals(features.index):
            continue
        if sites or (sparse and part.features.index.isin(features.index).any()):
            features = pd.concat(
                [features, part.features[~part.features.index.isin(features.index)]]
            )
        elif len(odd := features.index.symmetric_difference(part.features.index)):
            raise UserError(
                f"{first.name} and {part.name} differ in {count(len(odd), 'feature')}, such as "
                f"{odd[0]}. Check that both are complete and from one pipeline, or load each "
                "by itself and join them with a Stack node."
            )
    if sites:
        features = features.sort_values(["chromosome", "start"], kind="stable")
    name = f"{first.name} and {count(len(parts) - 1, 'other file')}"
    limits.check_cells(name, len(samples), len(features))
    absent = 0 if sparse else np.nan
    values, row = np.full((len(samples), len(features)), absent, first.values.dtype), 0
    for part in parts:
        reading.context.check()
        places = features.index.get_indexer(part.features.index)
        values[row : row + len(part.values), places] = part.values
        row += len(part.values)
        _check_alleles(first, part)
    reading.decide(name, "Files", "stacked as samples", "features are matched by id")
    kind = first.kind if all(part.kind == first.kind for part in parts) else None
    return Part(name, values, samples, features, kind, probes=first.probes)


def _with_own_barcodes(parts: list[Part]) -> list[Part]:
    """Runs of single cells draw on one list of barcodes."""
    if parts[0].samples.index.append([part.samples.index for part in parts[1:]]).is_unique:
        return parts
    runs = sample_names([part.name for part in parts])
    return [
        replace(part, samples=part.samples.set_axis(f"{run} " + part.samples.index))
        for part, run in zip(parts, runs, strict=True)
    ]


def _all_samples(parts: list[Part]) -> pd.DataFrame:
    samples = pd.concat([part.samples for part in parts])
    files = [part.name for part in parts for _ in part.samples.index]
    if len(samples) == len(parts):
        return samples if samples.index.is_unique else samples.set_axis(sample_names(files))
    if samples.index.str.fullmatch(r"(row|column) \d+").all():
        samples.index = pd.Index(
            [f"{stem(f)} {id}" for f, id in zip(files, samples.index, strict=True)]
        )
    if not samples.index.is_unique:
        id = next(id for id, uses in Counter(samples.index).items() if uses > 1)
        first, second = (files[i] for i in np.flatnonzero(samples.index == id)[:2])
        raise UserError(
            f"The sample “{id}” is in both {first} and {second}. Rename one; or, if they measure "
            "the same samples, load each by itself and use a Merge node."
        )
    return samples if "file" in samples else samples.assign(file=list(map(stem, files)))


def _check_alleles(first: Part, part: Part) -> None:
    if "other_allele" in first.features and "other_allele" in part.features:
        columns = ["counted_allele", "other_allele"]
        ours, theirs = first.features[columns], part.features[columns].reindex(first.features.index)
        differ = ((ours != theirs) & ours.notna() & theirs.notna()).any(axis=1)
        if differ.any():
            raise UserError(
                f"{first.name} and {part.name} count different alleles at {differ.idxmax()}. "
                "Put all samples in one file."
            )
