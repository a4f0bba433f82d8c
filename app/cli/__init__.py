"""The `ovule` command. Each subcommand imports what it needs only when it runs."""

import atexit
import gc
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import Any

import click

from ovule.app.cli.options import tell
from ovule.app.cli.stopping import tidy_stop
from ovule.app.cli.streams import allow_any_character
from ovule.core.errors import OvuleError

_YOUNG_OBJECTS = 300_000
_COMMANDS = {
    "open": "window",
    "compile": "pictures",
    "render": "render",
    "breed": "pictures",
    "animate": "animate",
    "trace": "trace",
    "grow": "grow",
    "network": "network",
    "backup": "backup",
}
"""The module of each."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> Any:
        return getattr(import_module(f"{__name__}.{_COMMANDS[name]}"), f"{name}_command")

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # click would print an empty line.
            ctx.exit(130)


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status."""
    allow_any_character()
    logging.basicConfig(format="ovule: %(message)s")
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or arguments[0] not in (*_COMMANDS, "-h", "--help"):
        arguments = ["open", *arguments]
    commands = _Commands(
        help="Breed pictures from your own drawings. Without a command, opens the window.",
        context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
    )
    try:
        with _seldom_collecting(), nullcontext() if arguments[0] == "open" else tidy_stop():
            return int(commands(arguments, prog_name="ovule", standalone_mode=False) or 0)
    except OvuleError as error:
        tell(str(error))
        return 1
    except click.ClickException as error:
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
