"""The report: one HTML file that needs nothing else."""

import base64
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from ..api import Result, Step, Table, digest
from ..api.names import Names
from ..api.versions import DISTRIBUTION
from ..api.words import shortened
from ..engine import layout
from ..engine.atomic import replacing
from ..engine.pipeline import Pipeline, title_of
from ..engine.session import Session
from ..engine.store import Store
from .methods import bibtex, methods_text, reference_text, references
from .style import CATEGORY_COLOURS, GREY
from .tables import cell_text, figures_table

MOST_ROWS, MOST_COLUMNS = 25, 12


@dataclass(frozen=True)
class Report:
    """All that a report says, in a form that can be sent to a worker."""

    title: str
    pipeline: Pipeline
    titles: Mapping[str, str]
    steps: Mapping[str, Step]
    keys: Mapping[str, str]
    """Where the store has each current result."""
    problems: Mapping[str, str]
    store: Store
    inputs: tuple[Path, ...]

    @classmethod
    def of(cls, session: Session, title: str) -> "Report":
        pipeline, statuses = (
            session.pipeline,
            {id: session.status(id) for id in session.pipeline.order()},
        )
        keys = {id: session.keep(id) for id, status in statuses.items() if status.current}
        problems = {
            id: status.message or f"No result: it is {status.state}."
            for id, status in statuses.items()
            if not status.current and status.state != "ready"
        }
        titles = {id: title_of(node, session.registry) for id, node in pipeline.nodes.items()}
        steps, inputs = dict(session.plan.steps), tuple(session.input_files)
        return cls(title, pipeline, titles, steps, keys, problems, session.store, inputs)

    def results(self) -> dict[str, Result]:
        stored = {id: self.store[key].result(self.steps[id].names) for id, key in self.keys.items()}
        return {id: result for id, result in stored.items() if result}


def _picture(store: Store, place: tuple[str, int, Names]) -> str:
    """A result's nth plot. It is kept beside the result, so it is drawn only once."""
    key, number, names = place
    file = store[key].folder / f"picture.{digest(version(DISTRIBUTION), number, names)}.svg"
    if not file.exists():
        from .figures import figure_bytes

        result = store[key].result(names)
        assert result is not None
        with replacing(file) as draft:
            draft.write(figure_bytes(result.plots[number], "svg", (13.0, 9.5), dpi=150))
    return f"data:image/svg+xml;base64,{base64.b64encode(file.read_bytes()).decode()}"


def drawing_ahead(session: Session) -> Iterator[None]:
    """Each turn draws one picture of a finished node, for a process that only waits meanwhile."""
    from . import figures  # noqa: F401

    drawn: set[tuple[str, int]] = set()
    while True:
        finished = [session.shown[id] for id in session.results()]
        places = {(f.key, n): f.result.names for f in finished for n in range(len(f.result.plots))}
        for place in sorted(places.keys() - drawn)[:1]:
            drawn.add(place)
            with suppress(Exception):  # Writing the report will say what is wrong.
                _picture(session.store, (*place, places[place]))
        yield


def write_report(report: Report, path: Path) -> None:
    """In a worker, it draws its figures side by side."""
    import jinja2

    from ..engine.job_context import this_process

    results = report.results()
    places = [
        (report.keys[id], n, r.names) for id, r in results.items() for n in range(len(r.plots))
    ]
    pictures = iter([*this_process().map(partial(_picture, report.store), places)])
    sections = [
        {
            "title": report.titles[id],
            "final": id == "result" or not report.pipeline.out_of(id),
            "result": result,
            "pictures": [(plot.title, next(pictures)) for plot in result.plots],
            "tables": [_table(name, table) for name, table in _tables(result).items()],
        }
        for id, result in results.items()
    ]
    used = {earlier.node for id in results for earlier in report.steps[id].history()}
    steps = [step for id, step in report.steps.items() if id in used]
    cited = references(steps)
    source = (files("genomix_resources") / "report.html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True, trim_blocks=True).render(
        title=report.title,
        day=date.today().isoformat(),
        diagram=_diagram(report, results),
        sections=sorted(sections, key=lambda section: not section["final"]),
        problems=[(report.titles[id], problem) for id, problem in report.problems.items()],
        methods=methods_text(steps, results, report.pipeline.seed, _versions(results)),
        references=[reference_text(citation) for citation in cited],
        bibtex=bibtex(cited),
    )
    with replacing(path) as file:
        file.write(page.encode(errors="replace"))


def _versions(results: Mapping[str, Result]) -> dict[str, str]:
    """What the results were computed with, which for a saved project is not what is installed."""
    pairs = sorted({pair for result in results.values() for pair in result.versions.items()})
    return {name: " and ".join(v for n, v in pairs if n == name) for name, _ in pairs}


def _tables(result: Result) -> dict[str, Table]:
    return {**({"numbers": figures_table(result)} if result.figures else {}), **result.tables}


def _table(name: str, table: Table) -> dict[str, object]:
    columns = dict(list(table.columns.items())[:MOST_COLUMNS])
    cells = (
        [cell_text(cell) for cell in column[:MOST_ROWS].tolist()] for column in columns.values()
    )
    cut = len(table) > MOST_ROWS or len(table.columns) > MOST_COLUMNS
    return {
        "name": name.replace("_", " ").capitalize(),
        "size": f"the start of {len(table):,} rows × {len(table.columns):,} columns" if cut else "",
        "head": list(columns),
        "rows": list(zip(*cells, strict=True)),
    }


def _diagram(report: Report, results: Mapping[str, Result]) -> dict[str, object]:
    nodes, boxes, wires = report.pipeline.nodes, [], []
    for id, node in nodes.items():
        step = report.steps.get(id)
        line = results[id].summary if id in results else step.params.summary() if step else ""
        colour = CATEGORY_COLOURS.get(step.spec.category, GREY) if step else GREY
        boxes.append(
            (node.x, node.y, shortened(report.titles[id], 19), shortened(line, 27), colour)
        )
    for wire in report.pipeline.wires:
        source, target, step = nodes[wire.source], nodes[wire.target], report.steps.get(wire.target)
        x0, y0 = source.x + layout.NODE_WIDTH, source.y + layout.NODE_HEIGHT / 2
        down = layout.port_offsets(step.spec if step else None).get(
            wire.port, layout.NODE_HEIGHT / 2
        )
        curves = layout.wire_path(x0, y0, target.x, target.y + down)
        path = f"M{x0} {y0}" + "".join(f"C{' '.join(map(str, curve))}" for curve in curves)
        wires.append((path, wire.port == "optimizer"))
    xs, ys = [box[0] for box in boxes] or [0], [box[1] for box in boxes] or [0]
    width, height = (
        max(xs) - min(xs) + layout.NODE_WIDTH + 80,
        max(ys) - min(ys) + layout.NODE_HEIGHT + 24,
    )
    view = f"{min(xs) - 40} {min(ys) - 12} {width} {height}"
    return {
        "view": view,
        "width": width,
        "boxes": boxes,
        "wires": wires,
        "size": (layout.NODE_WIDTH, layout.NODE_HEIGHT),
    }
