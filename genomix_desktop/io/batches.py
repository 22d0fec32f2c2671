"""Whether a sample column names a technical fact, going by its title and its values."""

import re

import pandas as pd

from ..api.classes import reads_as_control

_BATCH = re.compile(r"ba?tch")
_TECHNICAL = re.compile(
    r"(seq|ms|lcms)?runs?(id|no|date|name)?|plate(id|no)?|lanes?|flowcell(id)?|fcid|flow|tss"
    r"|sequenc(er|ing|ed)|seq|instrument|platform|machine|scanner|chip|beadchip|slide|sentrix"
    r"|librar(y|ies)|lib|(lib(rary)?)?prep(aration|ped)?|operator|technician|tech|experimenter"
    r"|analyst|lot|reagent|chemistry|extract(ion|ed)|isolation|process(ing|ed)|acquisition"
    r"|hybridi[sz]ation|hyb|plex|tmt|manufacturer|vendor|shipment|freezer|smcenter|read"
    r"|(scan|seq|prep|hyb)date|10x"
)
_PERHAPS = re.compile(
    r"cent(er|re)|site|date|lab|laboratory|facility|kit|scan|protocol|technology|pool|array|gel"
    r"|study|cohort|dataset|series|experiment|project|hospital|clinic|institut(e|ion)"
)
"""Technical only if the title says nothing else: not in `KIT mutation` or `study day`."""
_NEUTRAL = re.compile(
    r"id|no|nr|num(ber)?|name|code|type|version|of|data|set|sample|[rd]na|tissue|source|origin"
    r"|collect(ion|ing)|recruit(ment|ing)|enroll?ment|clinical|medical|imaging|analysis|assay|\d+"
)
_BIOLOGICAL = re.compile(
    r"size|depth|reads|counts?|conc\w*|growth|tooth|antibody|target|rep(licate)?"
)
_VALUE = re.compile(
    r"(?i)(batch|run|plate|lane|flow.?cell|chip|slide|lab|cent(er|re)|site|lot|pool|study)[ _#.-]*"
    r"(\d+|[a-z])|GPL\d+|GSE\d+|.*(hi|nova|next|mi)seq.*|\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}"
)
_OF_THE_PATIENT = re.compile(r"(?i)birth|dob|death|diagnos|surg|follow|relapse|recurr|visit|onset")
_ANATOMY = re.compile(
    r"(?i).*(patient|volunteer|colon|rect(um|al)|ile(um|al)|lung|liver|skin|blood|brain|gut|oral"
    r"|stool|nas(al|e)|breast|kidney|bone|node|muscle|heart|stomach|tongue|lesion|left|right).*"
)
_FRACTION = re.compile(r"-?\d+[.,]\d*[1-9]0*")


def names_technical_fact(name: str, column: pd.Series) -> str:
    """Which says so: `title`, `values` or neither."""
    # `seqRun` and `LibPrep` are two words each.
    words = re.findall(r"10x|[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    found = [str(value) for value in column.dropna().unique()[:200]]
    if not found or any(map(_FRACTION.fullmatch, found)):
        return ""
    if any(map(_BATCH.search, words)):
        return "title"
    if any(map(_BIOLOGICAL.fullmatch, words)) or _OF_THE_PATIENT.search(name):
        return ""
    if any(map(_TECHNICAL.fullmatch, words)):
        return "title"
    telling = [word for word in words if not _NEUTRAL.fullmatch(word)]
    if telling and all(map(_PERHAPS.fullmatch, telling)) and not _are_classes(found):
        # `study_id` and `hospital number` are what clinics call a patient.
        many = len(found) > 5 and column.value_counts().median() < 5
        if "date" in words or not (many and words[-1] in ("id", "no", "nr", "number")):
            return "title"
    return "values" if all(map(_VALUE.fullmatch, found)) else ""


def why_a_batch(name: str, column: pd.Series) -> str:
    """Empty unless it names a technical fact that several samples share. Blank is a level too."""
    sign = names_technical_fact(name, column)
    sizes = column.value_counts(dropna=False) if sign else pd.Series()
    few = len(sizes) <= len(column) / 2 or (len(sizes) <= 10 and column.value_counts().max() > 2)
    says = "its title names" if sign == "title" else "its values name"
    return f"{says} a technical fact" if len(sizes) > 1 and few else ""


def _are_classes(values: list[str]) -> bool:
    named = [value for value in values if re.search(r"[A-Za-z]{2}", value)]
    return any(reads_as_control(value) or _ANATOMY.fullmatch(value) for value in named)
