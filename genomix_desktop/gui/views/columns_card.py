"""A file's columns, where a click changes what each is read as."""

from collections.abc import Mapping

from .design_card import DesignCard

COLUMNS = "columns"
USES = {
    "measurement": "Measurement: its numbers are analysed",
    "description": "Description: a fact, kept beside the measurements",
    "id": "Id: it names the rows",
    "ignored": "Ignored",
}


class ColumnsCard(DesignCard):
    roles = USES

    def _with_role(self, column: str, old: str, new: str) -> Mapping[str, object]:
        given = self._params.get("roles", ())
        others = [each for each in given if each.get("first") != column or each.get("last")]
        return {"roles": [*others, {"first": column, "last": "", "role": new}]}
