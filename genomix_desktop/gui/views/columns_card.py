"""A file's columns, where a click changes what each is read as."""

from functools import partial

from PySide6.QtWidgets import QMenu

from .design_card import DesignCard

COLUMNS = "columns"
USES = {
    "measurement": "Measurement: its numbers are analysed",
    "description": "Description: a fact, kept beside the measurements",
    "id": "Id: it names the rows",
    "ignored": "Ignored",
}


class ColumnsCard(DesignCard):
    def _fill_roles(self, menu: QMenu, row: int) -> None:
        column, present = (str(self.model.table[name][row]) for name in ("column", "role"))
        others = [
            given
            for given in self._params.get("roles", ())
            if given.get("first") != column or given.get("last")
        ]
        for role, text in USES.items():
            values = {"roles": [*others, {"first": column, "last": "", "role": role}]}
            action = menu.addAction(text, partial(self._set, "Change role", values))
            action.setCheckable(True)
            action.setChecked(role == present)
