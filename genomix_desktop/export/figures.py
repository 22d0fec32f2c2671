"""Plot descriptions as PNG, SVG or PDF, drawn by Matplotlib with real text."""

import io
import textwrap
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ..api import Axis, Bars, Image, Lines, Mark, Plot, Points, Text
from ..api.words import shortened
from . import style

MOST_CELLS = 4_000_000
RASTER_ABOVE = 5000
"""A mark with more parts is embedded as pixels, or the file would be slow to open."""

_INKS = style.Inks()
_LAYOUT = ConstrainedLayoutEngine(h_pad=0.02, w_pad=0.03, rect=(0.01, 0.01, 0.98, 0.98))
_LOOK: Any = {
    "font.size": 8,
    "axes.titlesize": 9.5,
    # Left open, the title's height is worked out from every tick label, at each pass of the layout.
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#B8BFCC",
    "axes.axisbelow": True,
    "grid.color": "#E9ECF2",
    "xtick.color": "#566074",
    "ytick.color": "#566074",
    "svg.fonttype": "none",
    "svg.hashsalt": "genomix",
    "pdf.fonttype": 42,
    # A sample called $a_b$ is a name, not mathematics.
    "text.parse_math": False,
}


def figure_bytes(
    plot: Plot, format: str, size: tuple[float, float] = style.FIGURE_SIZE, dpi: int = 300
) -> bytes:
    look = {**_LOOK, "savefig.format": format}
    with matplotlib.rc_context(look), warnings.catch_warnings(action="ignore"):
        file, figure = io.BytesIO(), _figure(plot, size, dpi)
        # Saving would draw everything once more, just to lay it out.
        _LAYOUT.execute(figure)
        figure.set_layout_engine(None)
        figure.savefig(file, format=format, dpi=dpi)
    return file.getvalue()


def save_figure(
    plot: Plot, path: Path, size: tuple[float, float] = style.FIGURE_SIZE, dpi: int = 200
) -> None:
    path.write_bytes(figure_bytes(plot, path.suffix[1:].lower(), size, dpi))


def _figure(plot: Plot, size: tuple[float, float], dpi: int) -> Figure:
    width, height = size[0] / 2.54, size[1] / 2.54
    figure = Figure((width, height), dpi, layout=_LAYOUT)
    tops, sides = ([s.thickness / 96 for s in strips] for strips in (plot.above, plot.beside))
    grid = figure.add_gridspec(
        len(tops) + 1,
        len(sides) + 1,
        height_ratios=[*tops, max(0.5, height - 1 - sum(tops))],
        width_ratios=[max(0.5, width - 1.5 - sum(sides)), *sides],
        hspace=0,
        wspace=0,
    )
    main = figure.add_subplot(grid[-1, 0])
    _draw(main, tuple(_cropped(m, plot) if isinstance(m, Image) else m for m in plot.layers))
    panels = [main]
    for row, strip in enumerate(plot.above):
        panels.append(panel := figure.add_subplot(grid[row, 0]))
        _draw(panel, strip.layers)
        panel.set(
            xlim=style.bounds(plot.layers, 0, plot.x), ylim=style.bounds(strip.layers, 1, Axis())
        )
        panel.set_axis_off()
        panel.text(
            -0.01, 0.5, strip.label, transform=panel.transAxes, ha="right", va="center", size=7
        )
    _set_axis(main, plot, 0, width - 1.5)
    _set_axis(main, plot, 1, height - 1 - sum(tops))
    for column, strip in enumerate(plot.beside, 1):
        panels.append(panel := figure.add_subplot(grid[-1, column]))
        _draw(panel, strip.layers)
        panel.set(xlim=style.bounds(strip.layers, 0, Axis()), ylim=main.get_ylim())
        panel.set_axis_off()

    panels[1 if plot.above else 0].set_title(plot.title, loc="left", weight="bold", wrap=True)
    for picture in (picture for picture in main.images if picture.get_label() != "_"):
        bar = figure.colorbar(picture, ax=panels, shrink=0.6, aspect=25, pad=0.02)
        bar.set_label(str(picture.get_label()))
        bar.outline.set_visible(False)
    if entries := style.legend_of(plot, _INKS):
        keys = [
            Line2D([], [], color=e.colour, ls="--" if e.dashed else "-")
            if e.line
            else Line2D([], [], color=e.colour, marker="o", ms=5, ls="")
            for e in entries
        ]
        names = [shortened(entry.name, 40) for entry in entries]
        columns = max(1, int(width * 14 / (max(map(len, names)) + 6)))
        figure.legend(keys, names, loc="outside lower center", ncols=columns, frameon=False)
    return figure


def _cropped(image: Image, plot: Plot) -> Image:
    """The cells within the axes' limits, so that a zoomed heat map is drawn from real values."""
    if image.overview is None or image.extent or not (plot.x.limits and plot.y.limits):
        return image
    (left, right), (top, bottom) = (
        (max(0, round(a)), round(b) + 1) for a, b in (plot.x.limits, plot.y.limits)
    )
    cells = image.values[top:bottom, left:right]
    if cells.size > MOST_CELLS:
        return image
    extent = (left - 0.5, left + cells.shape[1] - 0.5, top - 0.5, top + len(cells) - 0.5)
    return replace(image, values=cells, extent=extent, overview=None, limits=image.levels)


def _set_axis(axes: Axes, plot: Plot, dimension: int, inches: float) -> None:
    axis, drawn = (plot.x, plot.y)[dimension], (axes.xaxis, axes.yaxis)[dimension]
    low, high = style.bounds(plot.layers, dimension, axis)
    pictured = any(isinstance(mark, Image) for mark in plot.layers)
    if axis.hidden or pictured:
        axes.spines[("bottom", "left")[dimension]].set_visible(False)
    drawn.set_visible(not axis.hidden)
    drawn.set_label_text(textwrap.fill(axis.label, max(16, int(inches * 12.5))))
    if len(axis.ticks):
        # Names down the side get smaller before any is left out.
        ticks = style.named_ticks(axis, low, high, int(inches * (4.5, 14)[dimension]))
        if dimension == 1 and ticks:
            drawn.set_tick_params(labelsize=min(8, 64 * inches / len(ticks)))
        names = [shortened(name, 30) for _, name in ticks]
        drawn.set_ticks([place for place, _ in ticks], names)
        if dimension == 0 and len(names) * max(map(len, names), default=0) > inches * 14:
            for label in drawn.get_ticklabels():
                label.set(rotation=45, ha="right", rotation_mode="anchor")
    else:
        drawn.set_major_locator(MaxNLocator(6, integer=axis.whole, steps=[1, 2, 5, 10]))
        drawn.grid(not pictured and (dimension == 1 or bool(len(plot.y.ticks))))
    (axes.set_xlim, axes.set_ylim)[dimension]((high, low) if axis.reversed else (low, high))


def _draw(axes: Axes, marks: tuple[Mark, ...]) -> None:
    for depth, mark in enumerate(marks, 2):
        if isinstance(mark, Image):
            left, right, first, last = mark.edges
            axes.imshow(
                np.asarray(mark.values if mark.overview is None else mark.overview, np.float32),
                cmap=ListedColormap(style.colour_table(_INKS.scale(mark)) / 255),
                clim=mark.levels,
                extent=(left, right, first, last),
                origin="lower",
                aspect="auto",
                interpolation="nearest" if max(mark.values.shape) <= 600 else "auto",
                label=mark.name or "_",
                zorder=depth,
            )
        elif isinstance(mark, Text):
            box = {"boxstyle": "round,pad=0.35", "fc": "white", "ec": "#B8BFCC", "lw": 0.7}
            # Text that would run into the next cell is left out.
            grids = (m.values.shape[1] for m in marks if isinstance(m, Image) and not m.extent)
            per_letter = next(grids, 0) * 0.065 / (axes.figure.bbox.width / axes.figure.dpi - 2)
            for x, y, text in zip(mark.x, mark.y, mark.texts, strict=True):
                if len(text) * per_letter > 1:
                    continue
                colour = _INKS.strong if mark.boxed else style.ink_on(marks, x, y, _INKS)
                align = mark.align.replace("centre", "center")
                drawn = axes.text(x, y, text, ha=align, va="center", color=colour, zorder=depth)
                drawn.set(fontsize=5.5 if len(text) * per_letter > 0.7 else 8)
                drawn.set(bbox=box if mark.boxed else None, in_layout=False)
        elif isinstance(mark, Points | Lines | Bars):
            for series in style.series_of(mark, _INKS):
                _draw_series(axes, mark, series, depth)


def _draw_series(axes: Axes, mark: Points | Lines | Bars, series: style.Series, depth: int) -> None:
    rows = series.rows
    look: dict[str, Any] = {"zorder": depth, "rasterized": len(rows) > RASTER_ABOVE}
    if isinstance(mark, Bars):
        x0, x1, y0, y1 = (edge[rows] for edge in style.rectangles(mark))
        corners = np.stack([x0, y0, x1, y0, x1, y1, x0, y1], axis=1).reshape(-1, 4, 2)
        smooth = len(mark.at) < 100
        bars = PolyCollection(list(corners), fc=series.colour, lw=0, antialiased=smooth, **look)
        axes.add_collection(bars)
        return
    x, y = np.asarray(mark.x)[rows], np.asarray(mark.y)[rows]
    if isinstance(mark, Lines):
        axes.plot(
            x, y, "--" if mark.dashed else "-", color=series.colour, lw=0.7 * mark.width, **look
        )
    else:
        axes.plot(x, y, "o", color=series.colour, ms=0.65 * mark.size, mew=0, alpha=0.8, **look)
