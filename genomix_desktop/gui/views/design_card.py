"""The study's design, where a click changes a column's role or a class's name."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHeaderView, QInputDialog, QMenu, QStyledItemDelegate, QWidget

from ...api import RoleParams, Table
from ..document import Document
from ..exporting import Exporting
from ..widgets import literal, popup_menu
from .table_card import Index, TableCard

DESIGN, CLASSES = "study_design", "class_sizes"
ROLES = {
    "outcome": "Outcome (label): what is compared or predicted",
    "subject": "Subject: its samples are paired, or kept together",
    "batch": "Batch: a technical fact, allowed for",
    "covariate": "Covariate: a biological fact, allowed for",
    "none": "No role",
}
MOST_MERGED = 30
WIDEST = 260
_MODE = QHeaderView.ResizeMode
_SINGLE = {"outcome": "label", "subject": "group"}
_SEVERAL = {"batch": "batch", "covariate": "covariate", "none": "no_role"}


def sets_roles(document: Document, node: str) -> bool:
    spec = document.spec(node)
    fields = spec.params.model_fields if spec and issubclass(spec.params, RoleParams) else {}
    return {*_SINGLE.values()} <= {*fields}


def with_role(params: Mapping[str, Any], column: str, old: str, new: str) -> dict[str, object]:
    """The settings that give a column another role."""
    values: dict[str, object] = {
        name: [
            *(c for c in params.get(name, ()) if c != column),
            *([column] if role == new else []),
        ]
        for role, name in _SEVERAL.items()
    }
    values |= {_SINGLE[old]: "none"} if old in _SINGLE else {}
    values |= {_SINGLE[new]: column} if new in _SINGLE else {}
    if "label" in values:
        values |= {"positive": "", "reference": "", "classes": []}
    return values


def with_class_name(params: Mapping[str, Any], old: str, new: str) -> dict[str, object]:
    followed = {name: new for name in ("positive", "reference") if params.get(name) == old}
    return {"classes": [*params.get("classes", ()), {"name": old, "to": new}], **followed}


class _AsLink(QStyledItemDelegate):
    def initStyleOption(self, option: Any, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text += " ▾"
        for role in (QPalette.ColorRole.Text, QPalette.ColorRole.HighlightedText):
            option.palette.setColor(role, option.palette.link().color())


class DesignCard(TableCard):
    roles = ROLES

    def __init__(
        self, document: Document, exporting: Exporting, node: str, name: str, pin: QWidget
    ) -> None:
        super().__init__(document, exporting, node, name, pin)
        self._place = 0 if name == CLASSES else 1
        self._fill = self._fill_classes if name == CLASSES else self._fill_roles
        self.menu: QMenu | None = None
        self.filter.setVisible(name != CLASSES)
        self.view.setWordWrap(True)
        self.view.horizontalHeader().setMaximumSectionSize(WIDEST)
        self.view.verticalHeader().setSectionResizeMode(_MODE.ResizeToContents)
        self.view.setItemDelegateForColumn(self._place, _AsLink(self.view))
        self.view.clicked.connect(
            lambda at: self._offer(at) if at.column() == self._place else None
        )
        self.view.activated.connect(self._offer)

    def display(self, table: Table, caption: str = "") -> None:
        super().display(table, caption)
        header, wide = self.view.horizontalHeader(), "why" in table.columns
        for place in range(len(table.columns)):
            header.setSectionResizeMode(
                place, _MODE.Stretch if wide and place > 1 else _MODE.ResizeToContents
            )

    @property
    def _params(self) -> Mapping[str, Any]:
        return self._document.pipeline.nodes[self._node].params

    def _offer(self, index: QModelIndex) -> None:
        self.menu = popup_menu(self)
        self._fill(self.menu, int(self.model.rows[index.row()]))
        cell = self.view.visualRect(index.siblingAtColumn(self._place))
        self.menu.popup(self.view.viewport().mapToGlobal(cell.bottomLeft()))

    def _with_role(self, column: str, old: str, new: str) -> Mapping[str, object]:
        return with_role(self._params, column, old, new)

    def _fill_roles(self, menu: QMenu, row: int) -> None:
        column, present = (str(self.model.table[name][row]) for name in ("column", "role"))
        for role, text in self.roles.items():
            values = self._with_role(column, present, role)
            action = menu.addAction(text, partial(self._set, "Change role", values))
            action.setCheckable(True)
            action.setChecked(role == present)

    def _fill_classes(self, menu: QMenu, row: int) -> None:
        names = self.model.table["class"].tolist()
        name = names.pop(row)
        reference = {"reference": name, "positive": ""}
        menu.addAction("Make it the reference", partial(self._set, "Set reference", reference))
        menu.addAction("Rename…", partial(self._rename, name))
        merge = menu.addMenu("Merge into")
        for other in names[:MOST_MERGED]:
            values = with_class_name(self._params, name, other)
            merge.addAction(literal(other), partial(self._set, "Merge classes", values))
        values = with_class_name(self._params, name, "")
        menu.addAction("Leave its samples unlabelled", partial(self._set, "Drop class", values))

    def _rename(self, name: str) -> None:
        dialog = QInputDialog(self)
        dialog.setLabelText("New name of the class")
        dialog.setTextValue(name)
        dialog.setWindowTitle("Rename")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def enter(new: str) -> None:
            if new.strip() not in ("", name):
                self._set("Rename class", with_class_name(self._params, name, new.strip()))

        dialog.textValueSelected.connect(enter)
        dialog.open()

    def _set(self, name: str, values: Mapping[str, object]) -> None:
        self._document.set_values(self._node, values, name)
        self._document.run([self._node])
