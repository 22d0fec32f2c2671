"""What a result becomes in the panel: its pages, its headline and the answers that it offers."""

from collections.abc import Mapping

from ...api import Plot, Question, Result, Table
from ...engine.session import Status
from ...export.tables import figures_table
from ..widgets import for_window, spoken
from .columns_card import COLUMNS
from .design_card import CLASSES, DESIGN

OVERVIEW, TABLES, NOTES = "Overview", "Tables", "Notes"
STUDY = "Study design"
PREVIEW = "preview"
MOST_TABS = 7
"""With more, the tables share one tab."""

Views = dict[str, Plot | Table]
"""The views on one tab, by a name that lasts from one run to the next."""


def pages_of(result: Result) -> dict[str, Views]:
    pages: dict[str, Views] = {OVERVIEW: {}}
    tables = {**result.tables, **({"numbers": figures_table(result)} if result.figures else {})}
    if DESIGN in tables:
        pages[STUDY] = {name: tables.pop(name) for name in (DESIGN, CLASSES) if name in tables}
    for plot in result.plots:
        views = pages.setdefault(plot.page, {})
        views[f"{plot.page} {len(views)}"] = plot
    crowded = len(pages) + len(tables) > MOST_TABS
    for name, table in tables.items():
        page = f"{spoken(name)} table" if spoken(name) in pages else spoken(name)
        if crowded and name not in ("samples", "features", PREVIEW, COLUMNS):
            pages.setdefault(TABLES, {})[name] = table
        else:
            pages[page] = {name: table}
    if TABLES in pages:
        pages[TABLES] = pages.pop(TABLES)
    first = next((page for page in pages if page not in (OVERVIEW, STUDY)), None)
    if not pages[OVERVIEW] and first and "numbers" not in pages[first]:
        pages[OVERVIEW] = pages.pop(first)
    return pages | ({NOTES: {}} if len(result.notes) > 1 else {})


def headline(status: Status, title: str) -> tuple[str, str]:
    """The sentence on top, and its look."""
    result = status.result
    if status.question:
        return for_window(status.message), "doubt"
    if status.state == "error":
        earlier = " What is shown is from an earlier run." if result else ""
        return status.message + earlier, "error"
    if status.state == "running":
        where = f" ({status.message})" if status.message else ""
        so_far = f" So far: {result.finding}" if result and result.finding else ""
        return f"{title} is still running{where}.{so_far}", "neutral"
    if result is None:
        waiting = {
            "queued": f"{title} is waiting for the steps before it.",
            "ready": f"{title} runs inside the node that it feeds.",
        }
        return waiting.get(status.state) or status.message or f"{title} has not run yet.", "neutral"
    if status.state == "partial":
        return f"Stopped early, so this is only the best so far. {result.finding}", "doubt"
    if not status.current:
        why = "a setting, the data or the method has changed since these results were made"
        return f"Out of date: {why}. {status.message}".strip(), "doubt"
    return result.finding, result.tone


def answers_to(question: Question) -> dict[str, Mapping[str, object]]:
    options = {spoken(option): {question.setting: option} for option in question.options}
    return {**options, **question.answers}
