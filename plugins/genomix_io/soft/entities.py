"""SOFT is a run of entities, each with `!name = value` lines and perhaps a table."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from genomix_desktop.api import UserError
from genomix_desktop.io import Source


@dataclass
class Entity:
    type: str
    id: str
    fields: list[tuple[str, str]] = field(default_factory=list)
    """In order, since a name may repeat. A column's description keeps its `#`."""
    table: list[str] = field(default_factory=list)
    title_line: int = 0

    def get(self, name: str) -> str:
        return next((value for key, value in self.fields if key.lower() == name), "")


def entities(source: Source, with_tables: bool = True) -> Iterator[Entity]:
    entity, in_table = Entity("", ""), False
    for number, line in enumerate(source.lines(), 1):
        if line.startswith("!") and line.rstrip().endswith(("_table_begin", "_table_end")):
            in_table = line.rstrip().endswith("begin")
            entity.title_line = number + 1 if in_table else entity.title_line
        elif in_table:
            if line.startswith("^"):
                break
            if with_tables:
                entity.table.append(line)
        elif line.startswith(("^", "!", "#")):
            name, _, value = (text.strip() for text in line.partition("="))
            if name.startswith("^"):
                yield entity
                entity = Entity(name[1:].upper(), value)
            else:
                entity.fields.append((name.removeprefix("!"), value))
    if in_table:
        raise UserError(
            f"{source.name} is cut short: the table of {entity.id} has no end. Download it again."
        )
    yield entity
