"""A result's checks as chips under its headline. A click tells what one found."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QPushButton, QSizePolicy, QToolTip

from ...api import Remedy, Verdict
from ...api.words import shortened
from ..document import Document
from ..editing import Editing
from ..icons import icon
from ..theme import theme
from ..widgets import STRETCH, Slot, button, for_window, holding, row, tip

_LOOKS = {
    "failed": ("alert", "doubt_text"),
    "limited": ("information-outline", "doubt_text"),
    "corrected": ("wrench-outline", "accent"),
    "passed": ("check", "good"),
}


class Chips(Slot):
    def __init__(self, document: Document, editing: Editing) -> None:
        super().__init__()
        self._editing = editing
        self._document, self._shown = document, dict[str, Verdict]()
        self.buttons: dict[str, QPushButton] = {}
        # Chips that do not fit are cut off, least important last, and never widen the panel.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    def display(self, verdicts: Mapping[str, Verdict]) -> None:
        self.setVisible(bool(verdicts))
        if verdicts == self._shown:
            return
        self._shown, self.buttons = dict(verdicts), {}
        for verdict in sorted(verdicts.values(), key=lambda v: list(_LOOKS).index(v.state)):
            self.buttons[verdict.title] = self._chip(verdict)
            if (remedy := verdict.remedy) and remedy.node in self._document.pipeline.nodes:
                self.buttons[remedy.label] = button(
                    remedy.label, partial(self._apply, remedy), "link"
                )
        self.hold(holding(row(*self.buttons.values(), STRETCH)))

    def _chip(self, verdict: Verdict) -> QPushButton:
        (glyph, colour), text = _LOOKS[verdict.state], tip(for_window(verdict.text))

        def tell() -> None:
            QToolTip.showText(chip.mapToGlobal(QPoint(0, 10)), text, chip)

        chip = button(shortened(verdict.title, 32), tell, verdict.state)
        chip.setIcon(icon(glyph, getattr(theme(), colour)))
        chip.setToolTip(text)
        chip.setAccessibleDescription(f"{verdict.state}: {verdict.text}")
        return chip

    def _apply(self, remedy: Remedy) -> None:
        if remedy.insert:
            self._editing.insert_after(remedy.node, remedy.insert, remedy.values)
        else:
            self._document.set_values(remedy.node, remedy.values, remedy.label)
        self._document.run()
