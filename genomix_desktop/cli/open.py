"""`genomix [PROJECT | DATA FILE...]`: the window."""

import gc
import sys
from pathlib import Path

import click

from ..api import UserError
from ..gui.system import window_problem


@click.command("open")
@click.argument("files", nargs=-1, type=click.Path(path_type=Path, exists=True))
@click.option("--example", metavar="TEMPLATE", help="Start with a template's example.")
def command(files: tuple[Path, ...], example: str | None) -> None:
    """Open the window (the same as giving no command)."""
    if problem := window_problem():
        raise UserError(problem)
    gc.disable()  # The window collects from a timer of its own, and importing makes no garbage.
    from ..gui.app import launch

    sys.exit(launch(files, example))
