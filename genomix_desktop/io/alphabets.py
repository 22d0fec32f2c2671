"""Cleans sequences, and tells protein from DNA and RNA."""

import re

from ..api import Kind, UserError, count, listing
from .reading import Reading

_FOREIGN = re.compile(r"[^A-Z-]")
_NOT_NUCLEOTIDE = re.compile(r"[EFIJLOPQZ]")
_SEQUENCE = re.compile(r"[A-Z*-]{25,}|[a-z*-]{40,}|(?i:[ACGTUN-]{15,})")
_BASES = dict.fromkeys(map(ord, "ACGTUN-"))
_CLEAR_LENGTH = 30
"""A shorter run of A, C, G and T can be a peptide."""


def reads_as_sequence(text: str) -> bool:
    return bool(_SEQUENCE.fullmatch(text)) and len(set(text)) > 2


def clean_sequence(text: str, where: str) -> str:
    """Upper-case letters and gaps. Spaces, position numbers and a closing stop are dropped."""
    text = text.upper()
    if not text.encode().replace(b"-", b"").isalpha():
        text = _unnumbered(text).rstrip("*").replace("*", "X").replace(".", "-")
        if found := _FOREIGN.search(text):
            raise UserError(
                f"{where} has “{found[0]}” at position {found.start() + 1:,}, which is no base or "
                "amino acid. Remove it; a header needs “>” at the start of a line of its own."
            )
    if not text.strip("-"):
        raise UserError(f"{where} has no sequence. Add it, or remove the record.")
    return text


def _unnumbered(text: str) -> str:
    """Without spaces, and without numbers if each one counts the letters before it."""
    parts, length = re.split(r"([0-9]{1,10})", text), 0
    letters = ["".join(part.split()) for part in parts[::2]]
    for before, number in zip(letters, parts[1::2], strict=False):
        length += len(before)
        if int(number) not in (length, length + 1):
            return "".join(text.split())
    return "".join(letters)


def _is_nucleotide(text: str) -> bool:
    return not _NOT_NUCLEOTIDE.search(text) and len(text.translate(_BASES)) <= 0.25 * len(text)


def is_written_unlike(line: str, sequence: str) -> bool:
    if _is_no_protein(sequence.upper()) or not sequence.upper().translate(_BASES):
        return bool(_NOT_NUCLEOTIDE.search(line.upper())) or not _is_nucleotide(line.upper())
    return sequence.isupper() and 2 * sum(map(str.islower, line)) >= len(line)


def _is_no_protein(text: str) -> bool:
    """Some proteins are mostly glycine and cysteine, but none is made of these four alone."""
    bases = [text.count("A"), text.count("C"), text.count("G"), text.count("T") + text.count("U")]
    known = len(text) - text.count("N") - text.count("-")
    return sum(bases) >= max(_CLEAR_LENGTH, 0.95 * known) and min(bases) >= 0.03 * known


def in_one_alphabet(
    texts: list[str], ids: list[str], files: list[str], reading: Reading
) -> tuple[list[str], Kind]:
    """The sequences and their kind. DNA and RNA together are spelled as the commoner of the two."""
    wanted = reading.options.kind
    if wanted == "protein":
        return texts, "protein"
    nucleotide = list(map(_is_nucleotide, texts))
    others = [i for i, is_so in enumerate(nucleotide) if not is_so]
    if wanted or 2 * len(others) < len(texts):
        odd = [i for i in others if not wanted or _NOT_NUCLEOTIDE.search(texts[i])]
        reading_as = "protein among DNA or RNA"
    else:
        odd = [i for i, text in enumerate(texts) if nucleotide[i] and _is_no_protein(text)]
        reading_as = "DNA or RNA among proteins"
        if not odd:
            return texts, "protein"
    if odd:
        raise UserError(
            f"{files[odd[0]]}: {listing(ids[i] for i in odd)} would be {reading_as}. "
            "Load one kind at a time, or say which it is under Values are."
        )
    with_t, with_u = (sum(letter in text for text in texts) for letter in "TU")
    kind: Kind = wanted or ("rna" if with_u > with_t else "dna")
    old, new, changed = ("T", "U", with_t) if kind == "rna" else ("U", "T", with_u)
    if changed:
        reading.note(f"In {count(changed, 'sequence')}, {old} was read as {new}.")
        texts = [text.replace(old, new) for text in texts]
    return texts, kind
