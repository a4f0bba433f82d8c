"""Options and habits that the commands share."""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

import click

from ovule.core.choices import Marks
from ovule.core.text import printable

if TYPE_CHECKING:
    from ovule.core.files.opening import Opened

ShapesChoice = Literal["approximate", "skip"]

marks_option = click.option(
    "--marks",
    type=click.Choice(get_args(Marks)),
    default="auto",
    help="With on, red and yellow on black are the paper's mirror and repeat marks; with off, "
    'paint. With auto they are paint, unless the drawing has data-marks="on".',
)
shapes_option = click.option(
    "--shapes",
    type=click.Choice(get_args(ShapesChoice)),
    default="approximate",
    help="Keep a drawing's shapes that are not ellipses, or skip them.",
)
output_option = click.option("--output", "-o", type=Path, required=True, help="Where to write.")
seed_option = click.option("--seed", type=int, help="The same seed gives the same result.")


class WholeNumber(click.IntRange):
    name = "whole number"

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return "N"


class Between(click.FloatRange):
    """Unlike click's own range, it refuses nan."""

    name = "number"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a number.", param, ctx)
        return float(number)


def tell(text: str) -> None:
    """One line on standard error, free of control characters that a file could smuggle in."""
    print(
        "".join(c if c.isprintable() else " " for c in printable(f"ovule: {text}")), file=sys.stderr
    )


@contextmanager
def opening(
    paths: Sequence[Path], marks: Marks, output: Path, shapes: ShapesChoice = "approximate"
) -> Iterator[list["Opened"]]:
    """Open the inputs. Their notices follow the work, so that a refusal stays one line."""
    from ovule.core.files.disk import refuse_to_replace
    from ovule.core.files.opening import open_file

    refuse_to_replace(output, list(paths))
    opened = [open_file(path, marks, shapes == "approximate") for path in paths]
    yield opened
    for path, each in zip(paths, opened, strict=True):
        for notice in each.notices:
            tell(f"{path}: {notice}")
        if marks == "auto" and each.reading and each.reading.marks_read:
            tell(f"{path}: Pass --marks off to keep them as paint.")


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], None]]:
    """A function to tell the share that is done. Only a terminal shows the bar."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=1)
        yield lambda share: bar.update(task, completed=share)
