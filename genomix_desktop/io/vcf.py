"""VCF, as copies of the alternative alleles."""

from dataclasses import replace

from ..api import UserError, count
from .grid import find_grid
from .layout import Layout
from .matrix import read_matrix
from .reading import ColumnUse, Part, Reading
from .rows import text_rows
from .source import Source

_FIXED: list[ColumnUse] = [
    *("description", "description", "id", "description", "description"),
    *("ignored", "description", "ignored", "description"),
]


def read_vcf(source: Source, reading: Reading) -> Part:
    lines = enumerate(source.lines(shown=False), 1)
    number, line = next(((n, x) for n, x in lines if x.strip() and "##" not in x[:3]), (0, ""))
    if not line.upper().startswith("#CHROM"):
        raise UserError(f"{source.name} lacks its #CHROM line. Export the VCF again.")
    grid = find_grid(text_rows(source, "\t" if "\t" in line else " ", number - 1), number)
    if len(grid.header) <= len(_FIXED):
        raise UserError(
            f"{source.name} lists variants but no samples. Choose a VCF that has genotypes."
        )
    roles: list[ColumnUse] = ["measurement" if title else "ignored" for title in grid.header]
    roles[: len(_FIXED)] = _FIXED
    part = read_matrix(grid, Layout(False, roles, "calls", fixed=frozenset({5, 7})), reading)
    features = part.features.set_axis(
        ["chromosome", "start", "other_allele", "counted_allele", "filter", "format", "end"], axis=1
    )
    lacking = ~features["format"].str.fullmatch("GT(:.*)?")
    if lacking.any():
        raise UserError(
            f"{source.name}: {features.index[lacking][0]} has no genotype calls (GT). "
            "Export the VCF with them."
        )
    if failed := int((features["filter"].fillna("PASS") != "PASS").sum()):
        reading.note(f"{source.name} marks {count(failed, 'variant')} as filtered. They are kept.")
    return replace(part, features=features.drop(columns="format"))
