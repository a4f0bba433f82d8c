"""The `ovule` command. Each subcommand imports what it needs only when it runs."""

import atexit
import gc
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from ovule.app.cli.animate import animate_command
from ovule.app.cli.backup import backup_command
from ovule.app.cli.grow import grow_command
from ovule.app.cli.network import network_command
from ovule.app.cli.options import MarksOption, tell
from ovule.app.cli.pictures import breed_command, compile_command
from ovule.app.cli.render import render_command
from ovule.app.cli.stopping import tidy_stop
from ovule.app.cli.streams import allow_any_character
from ovule.app.cli.trace import trace_command
from ovule.core.errors import OvuleError

_YOUNG_OBJECTS = 300_000


def open_command(
    source: Annotated[Path | None, typer.Argument(metavar="[INPUT]", help="A file.")] = None,
    marks: MarksOption = "auto",
) -> None:
    """Open the window. The word "open" can be left out."""
    from ovule.app.window.launch import launch

    raise typer.Exit(launch(source, marks))


_COMMANDS: dict[str, Callable[..., None]] = {
    "open": open_command,
    "compile": compile_command,
    "render": render_command,
    "breed": breed_command,
    "animate": animate_command,
    "trace": trace_command,
    "grow": grow_command,
    "network": network_command,
    "backup": backup_command,
}


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status."""
    allow_any_character()
    logging.basicConfig(format="ovule: %(message)s")
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or arguments[0] not in (*_COMMANDS, "-h", "--help"):
        arguments = ["open", *arguments]
    app = typer.Typer(
        help="Breed pictures from your own drawings. Without a command, opens the window.",
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, command in _COMMANDS.items():
        if arguments[0] in (name, "-h", "--help"):  # Building each one's parser takes time.
            app.command(name)(command)
    app.callback()(lambda: None)  # Or a lone command would lose its name.
    try:
        with _seldom_collecting(), nullcontext() if arguments[0] == "open" else tidy_stop():
            return int(app(arguments, prog_name="ovule", standalone_mode=False) or 0)
    except OvuleError as error:
        tell(str(error))
        return 1
    except typer.TyperException as error:
        tell(f"{error.format_message()} See ovule --help.")
        return 2


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Imports and genomes make many objects and little garbage, so searching them is wasted."""
    usual = gc.get_threshold()
    gc.set_threshold(_YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
