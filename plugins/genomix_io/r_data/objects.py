"""R's objects, converted only as far as they are looked at.

rdata's own conversion takes a whole file or nothing, so that one model or function saved beside a
matrix would make the matrix unreadable.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from rdata.parser import CharFlags, RObject, RObjectType
from scipy import sparse

from ..parts import whole_if_possible

_NUMBERS = (RObjectType.INT, RObjectType.REAL, RObjectType.LGL)
_TIME_UNITS = {"Date": 86_400, "POSIXct": 1}


@dataclass(frozen=True, eq=False)
class Object:
    node: RObject

    @cached_property
    def attributes(self) -> dict[str, "Object"]:
        return _pairs(self.node.attributes)

    def names(self, attribute: str) -> list[str]:
        found = self.attributes.get(attribute)
        return [text or "" for text in found.texts()] if found else []

    def texts(self) -> list[str | None]:
        return list(map(_text, self.node.value)) if self.node.info.type is RObjectType.STR else []

    @property
    def classes(self) -> list[str]:
        return self.names("class")

    def members(self) -> dict[str, "Object"]:
        """Of a list, or of the objects that `save` wrote."""
        if self.node.info.type is not RObjectType.VEC:
            return _pairs(self.node)
        names = self.names("names") or [""] * len(self.node.value)
        pairs = enumerate(zip(names, self.node.value, strict=True), 1)
        return {name or str(number): Object(node) for number, (name, node) in pairs}

    @property
    def is_frame(self) -> bool:
        return "data.frame" in self.classes

    @property
    def is_sparse(self) -> bool:
        return "dgCMatrix" in self.classes

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """Empty unless it is a table that can be read."""
        if self.is_frame:
            return len(self._row_names()), len(self.node.value)
        is_plain = self.node.info.type in (*_NUMBERS, RObjectType.STR)
        sizes = self.attributes.get("Dim" if self.is_sparse else "dim")
        if sizes and (self.is_sparse or is_plain) and len(sizes.node.value) == 2:
            return tuple(map(int, sizes.node.value))
        return ()

    @property
    def size(self) -> tuple[int, int]:
        """How many numbers a table holds, and how many cells."""
        columns = map(Object, self.node.value) if self.is_frame else [self]
        plain = (each for each in columns if each.node.info.type in _NUMBERS and not each.classes)
        cells = self.shape[0] * self.shape[1]
        return cells if self.is_sparse else sum(len(each.node.value) for each in plain), cells

    def axes(self) -> tuple[pd.Index, pd.Index]:
        """The names of its rows and columns. Rows that have none are numbered by a range."""
        if self.is_frame:
            return self._row_names(), pd.Index(self.names("names"))
        given = self.attributes.get("Dimnames" if self.is_sparse else "dimnames")
        rows, columns = (Object(node).texts() for node in given.node.value) if given else ([], [])
        return (
            pd.Index(rows) if rows else pd.RangeIndex(1, self.shape[0] + 1),
            pd.Index(columns or [f"V{i + 1}" for i in range(self.shape[1])]),
        )

    def matrix(self) -> Any:
        if self.is_sparse:
            parts = tuple(np.asarray(self.attributes[name].node.value) for name in "xip")
            return sparse.csc_array(parts, shape=self.shape)
        return self.column().to_numpy().reshape(self.shape, order="F")

    def table(self) -> tuple[pd.DataFrame, list[str]]:
        """With the names of the columns that are themselves lists or tables, and left out."""
        rows, names = self.axes()
        if not self.is_frame:
            return pd.DataFrame(self.matrix(), index=rows, columns=names), []
        columns = [Object(node).column() for node in self.node.value]
        plain = np.array([len(column) == len(rows) for column in columns], bool)
        table = pd.DataFrame({i: whole_if_possible(c) for i, c in enumerate(columns) if plain[i]})
        return table.set_axis(names[plain], axis=1).set_axis(rows), names[~plain].tolist()

    def column(self) -> pd.Series:
        """Empty unless it is a vector of numbers or text."""
        type, classes = self.node.info.type, self.classes
        if type not in _NUMBERS:
            return pd.Series(self.texts(), dtype="str")
        values = np.ma.asarray(self.node.value)
        if "integer64" in classes:
            # The package bit64 keeps its integers in the bits of doubles.
            values = np.ma.masked_equal(values.data.view(np.int64), np.iinfo(np.int64).min)
        floats = np.where(np.ma.getmaskarray(values), np.nan, values.data)
        # R's missing value is a signalling NaN, which NumPy warns of in every later sum.
        numbers = pd.Series(np.where(np.isnan(floats), np.nan, floats))
        if "factor" in classes:
            return numbers.map(dict(enumerate(self.attributes["levels"].texts(), 1)))
        if type is RObjectType.LGL and "dim" not in self.attributes:
            return numbers.map({0: "FALSE", 1: "TRUE"})
        if seconds := next((_TIME_UNITS[name] for name in classes if name in _TIME_UNITS), 0):
            return pd.to_datetime(numbers * seconds, unit="s").astype("str")
        return numbers

    def _row_names(self) -> pd.Index:
        names = self.attributes["row.names"]
        if texts := names.texts():
            return pd.Index(texts)
        numbers = names.column()
        # R shortens the numbers from 1 to n as a missing value and ±n.
        if len(numbers) == 2 and np.isnan(numbers[0]):
            return pd.RangeIndex(1, int(abs(numbers[1])) + 1)
        return pd.Index(numbers.astype(int).astype("str"))


def _text(node: RObject) -> str | None:
    if node.value is None:
        return None
    encoding = "cp1252" if node.info.gp & CharFlags.LATIN1 else "utf-8"
    return bytes(node.value).decode(encoding, errors="replace")


def _pairs(node: RObject | None) -> dict[str, Object]:
    found = {}
    while node is not None and node.info.type is RObjectType.LIST and node.tag is not None:
        name = _text((node.tag.referenced_object or node.tag).value)
        value, node = node.value
        found[name or ""] = Object(value.referenced_object or value)
    return found
