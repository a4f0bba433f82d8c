"""The command that copies the library."""

from contextlib import closing
from pathlib import Path

import click

from ovule.app.cli.options import output_option


@click.command
@output_option
def backup_command(output: Path) -> None:
    """Copy all sessions and favourites to a .sqlite file. Ovule may be running."""
    from ovule.app.widgets.settings import data_folder
    from ovule.core.files.disk import suffix_among
    from ovule.core.library import Library

    suffix_among(output, ".sqlite")
    with closing(Library(data_folder())) as library:
        library.store.back_up(output)
