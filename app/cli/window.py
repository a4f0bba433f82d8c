"""The command that opens the window."""

from pathlib import Path

import click

from ovule.app.cli.options import marks_option
from ovule.core.choices import Marks


@click.command
@click.argument("source", metavar="[INPUT]", type=Path, required=False, help="A file.")
@marks_option
def open_command(source: Path | None, marks: Marks) -> int:
    """Open the window. The word "open" can be left out."""
    from ovule.app.window.launch import launch

    return launch(source, marks)
