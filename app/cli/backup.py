"""The command that copies the library."""

from contextlib import closing

from ovule.app.cli.options import Output


def backup_command(output: Output) -> None:
    """Copy all sessions and favourites to a .sqlite file. Ovule may be running."""
    from ovule.app.widgets.settings import data_folder
    from ovule.core.files.disk import suffix_among
    from ovule.core.library import Library

    suffix_among(output, ".sqlite")
    with closing(Library(data_folder())) as library:
        library.store.back_up(output)
