"""`genomix compile`: the last step of an installation."""

import click

from ..compiling import compile_kernels
from .running import open_session


@click.command("compile")
def command() -> None:
    """Compile the numerical code now, so that no run has to wait for it."""
    click.echo("Compiling the numerical code…")
    with open_session() as session:
        compile_kernels(session)
