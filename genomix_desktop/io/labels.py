"""Chooses the label and the column that keeps related samples together, and types the rest."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from ..api import Dataset, UserError, count, listing
from .cells import MISSING, TEXT, number, sort_of
from .classes import as_classes, without_unknowns
from .reading import Part, Reading
from .sheets import TCGA_PATIENT
from .vocabulary import CLASS_WORD, COVARIATE_WORD, DIAGNOSTICS, ID_WORD, IDS, meaning

NONE = "none"
_MOST_CLASSES = 50
_NEVER_CHOSEN = re.compile(
    r"(?i)set|site|organism|platform_id|description|symbol|found_in|name_prefix|(field|word) \d+"
    r"|.*(batch|date|cohort|centre|center|split).*|.* \(2\)"
)


def as_dataset(part: Part, reading: Reading) -> Dataset:
    assert part.kind
    samples = _with_facts_in_ids(part.samples)
    for name in samples.columns:
        samples[name] = without_unknowns(samples[name])
    group = _group(samples, part.name, reading)
    label = _label(samples, group, part.name, reading)
    for name in samples.columns:
        if name == label:
            samples[name] = as_classes(samples[name], reading.note)
        elif name != group:
            samples[name] = _typed(name, samples[name])
    data = Dataset(part.values, samples, part.features, part.kind, label, group)
    if label and (lacking := int(samples[label].isna().sum())) and "found_in" not in samples:
        reading.note(f"“{label}” is missing for {count(lacking, 'sample')}, left unlabelled.")
    options = reading.options
    data = with_roles(
        data, options.positive, options.reference, options.batches, options.covariates
    )
    if len(data.classes) == 2:
        why = (
            "as you set"
            if data.positive or data.reference
            else "the other reads as a control, or sorts first"
        )
        reading.decide("", "Positive class", data.classes[1], why, "positive")
    return replace(data, colour_order=data.classes)


def _with_facts_in_ids(samples: pd.DataFrame) -> pd.DataFrame:
    samples, ids = samples.copy(), samples.index.to_series()
    has_patients = any(meaning(name) == "patient" for name in samples.columns)
    if not has_patients and any(map(TCGA_PATIENT.match, ids.tolist())):
        patients = ids.str.extract(TCGA_PATIENT)[0]
        if patients.dropna().duplicated().any():
            samples["patient"] = patients
    if not len(samples.columns) and len(ids) < 10_000:
        # Offered as a label, but never chosen: a name is too weak a sign.
        prefixes = ids.str.replace(r"(?i)[ _.-]*(rep)?\d+$", "", regex=True)
        sizes = prefixes.value_counts()
        if 2 <= len(sizes) <= 10 and sizes.min() > 1 and "" not in sizes:
            samples["name_prefix"] = prefixes
    return samples


def _named(wanted: str, samples: pd.DataFrame, file: str, setting: str) -> str | None:
    """The column that the user means. None for “none”."""
    close = [name for name in samples.columns if name.casefold() == wanted.strip().casefold()]
    if wanted in samples or len(close) == 1:
        return wanted if wanted in samples else close[0]
    if wanted.lower() == NONE:
        return None
    has = f"Choose one of {listing(samples.columns, 12)}" if len(samples.columns) else ""
    raise UserError(
        f"{setting}: the samples of {file} have no column “{wanted}”. "
        f"{has or 'Add a sample sheet that has it'}."
    )


def _group(samples: pd.DataFrame, file: str, reading: Reading) -> str | None:
    if wanted := reading.options.group:
        group = _named(wanted, samples, file, "Keep together")
        reading.decide("", "Keep together", group or NONE, "as you set", "group")
        return group
    named = [name for name in samples.columns if meaning(name) == "patient"]
    for name in [*named, *samples.columns.intersection(["FID"])]:
        present = samples[name].dropna()
        # PLINK's family id often holds a population instead.
        fewest = max(3, len(present) / 6) if name == "FID" else 2
        is_answer = present.str.fullmatch(r"(?i)yes|no|true|false|[01yn]").all()
        if not is_answer and fewest <= present.nunique() < len(present):
            why = f"{count(len(present), 'sample')} share {present.nunique():,} values"
            reading.decide("", "Keep together", name, why, "group")
            reading.note(
                f"Samples with the same “{name}” always share a fold ({why}). "
                f"Set Keep together to “{NONE}” to switch that off."
            )
            return name
    reading.decide("", "Keep together", NONE, "no patient has several samples", "group")
    return None


def rank_as_label(name: str, column: pd.Series) -> int:
    """How plainly a column says that it holds the classes. Zero rules it out."""
    known = meaning(name)
    if known in (*IDS, "design", "time") or _NEVER_CHOSEN.fullmatch(name):
        return 0
    known_samples = int(column.notna().sum())
    most = known_samples - 1 if known in ("label", "grouping") else 0.6 * known_samples
    if not 2 <= column.nunique() <= min(_MOST_CLASSES, max(2, most)):
        return 0
    if known == "label" or "pam50" in name.lower():
        return 6 if known else 5
    if known == "grouping" or name == "file":
        return 4 if known else 3
    if ID_WORD.search(name) or DIAGNOSTICS.search(name) or COVARIATE_WORD.search(name):
        return 0
    return 2 if name.lower() == "tissue" else int(_typed(name, column).dtype != float)


def _label(samples: pd.DataFrame, group: str | None, file: str, reading: Reading) -> str | None:
    if wanted := reading.options.label:
        label = _named(wanted, samples, file, "Label")
        reading.decide("", "Label", label or NONE, "as you set", "label")
        return label
    taken = {group, *reading.options.batches, *reading.options.covariates}
    ranks = {
        name: rank_as_label(name, samples[name]) for name in samples.columns if name not in taken
    }
    best = [name for name, rank in ranks.items() if rank == max(1, *ranks.values())]
    # Columns that sort the samples alike are one candidate.
    partitions = {samples[name].factorize()[0].tobytes() for name in best}
    if len(partitions) == 1:
        rivals = sum(rank > 0 for rank in ranks.values()) > len(best)
        why = "by its title" if rivals else "the only column of classes"
        reading.decide("", "Label", best[0], why, "label")
        return best[0]
    why = "no column holds classes"
    if best:
        why = f"{listing(best)} could each be it"
        reading.note(f"No label was chosen, because {why}. Choose one under Label (--label).")
    elif "name_prefix" in samples:
        why = "“name_prefix” offers the beginnings of the samples' names"
    reading.decide("", "Label", NONE, why, "label")
    return None


def _typed(name: str, column: pd.Series) -> pd.Series:
    """Quantities become numbers. Ids and a few numbered classes stay text."""
    found = column.dropna().unique().tolist()
    if not found or meaning(name) in IDS or ID_WORD.search(name):
        return column
    if any(sort_of(cell) == TEXT or re.match(r"0\d", cell) for cell in found):
        return column
    try:
        decimal = "," if any(re.fullmatch(r"[^,]*,(?!\d{3}$)\d+", cell) for cell in found) else "."
        numbers = {cell: number(cell, decimal) for cell in found}
    except ValueError:
        return column
    is_whole = all(value % 1 == 0 or sort_of(cell) == MISSING for cell, value in numbers.items())
    few = len(found) <= min(10, max(2, len(column) / 2)) or CLASS_WORD.search(name)
    if is_whole and few and len(found) <= _MOST_CLASSES:
        return column.str.replace(r"[.,]0+$", "", regex=True)
    return column.map(numbers).astype(float)


def with_roles(
    data: Dataset, positive: str, reference: str, batches: Sequence[str], covariates: Sequence[str]
) -> Dataset:
    """The data with the classes and columns that the user named. What is empty stays as it is."""

    def columns(names: Sequence[str], setting: str) -> tuple[str, ...]:
        found = tuple(filter(None, (_named(n, data.samples, "this data", setting) for n in names)))
        if data.label in found:
            raise UserError(f"{setting}: “{data.label}” is the label. Choose another column.")
        return found

    data = replace(
        data,
        positive=_class_named(data, positive, "positive class") if positive else data.positive,
        reference=_class_named(data, reference, "reference") if reference else data.reference,
        batches=columns(batches, "Batches") if batches else data.batches,
        covariates=columns(covariates, "Covariates") if covariates else data.covariates,
    )
    if data.positive and data.positive == data.reference:
        raise UserError(f"“{data.positive}” cannot be both the positive class and the reference.")
    return data


def _class_named(data: Dataset, wanted: str, role: str) -> str:
    if data.label is None:
        raise UserError(f"The {role} “{wanted}” needs a label. Choose one under Label.")
    close = [name for name in data.classes if name.casefold() == wanted.strip().casefold()]
    if wanted not in data.classes and len(close) != 1:
        raise UserError(
            f"“{data.label}” has no class “{wanted}”. "
            f"Choose the {role} from {listing(data.classes, 12)}."
        )
    return wanted if wanted in data.classes else close[0]
