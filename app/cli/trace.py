"""The command that turns a picture into a drawing."""

from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

import click

from ovule.app.cli.options import WholeNumber, output_option, progress_bar
from ovule.core import limits

Style = Literal["auto", "outlines", "ellipses"]


@click.command
@click.argument("picture", type=Path, help="A PNG, JPEG, WebP, GIF or BMP picture.")
@output_option
@click.option(
    "--ellipses",
    type=WholeNumber(1, limits.ELLIPSES),
    help="Use at most so many. A mirrored pair counts as one.",
)
@click.option(
    "--style",
    type=click.Choice(get_args(Style)),
    default="auto",
    help="Auto takes outlines for flat colours, and ellipses for a photo.",
)
@click.option(
    "--crop",
    metavar="LEFT,TOP,RIGHT,BOTTOM",
    default="0,0,1,1",
    help="The part to trace, in shares of the picture.",
)
@click.option(
    "--focus",
    metavar="X,Y,RADIUS",
    multiple=True,
    help="A spot that needs detail, in shares. May be repeated.",
)
@click.option("--force", is_flag=True, help="Replace the SVG even if it was drawn or edited.")
def trace_command(
    picture: Path,
    output: Path,
    ellipses: int | None,
    style: Style,
    crop: str,
    focus: tuple[str, ...],
    force: bool,
) -> None:
    """Trace a picture into a drawing of outlines or ellipses."""
    from ovule.core.files.disk import blaming, refuse_to_replace, suffix_among
    from ovule.core.files.photos import load_picture
    from ovule.core.files.stamps import refuse_changed, write_stamped

    left, top, right, bottom = _numbers(crop, 4, "--crop")
    spots = [(x, y, r) for x, y, r in (_numbers(each, 3, "--focus") for each in focus)]
    refuse_to_replace(output, [picture])
    suffix_among(output, ".svg")
    if not force:
        refuse_changed(output, "trace")
    pixels = load_picture(picture)

    from ovule.core.drawing.tracing.fitting import MOST_UNASKED
    from ovule.core.drawing.tracing.pictures import trace
    from ovule.core.files.drawings import readable_svg

    with blaming(picture), progress_bar("Tracing") as report:
        drawing = trace(
            pixels,
            ellipses,
            lambda so_far: report(len(so_far.items) / (ellipses or MOST_UNASKED)),
            style=style,
            crop=(left, top, right, bottom),
            focus=spots,
        )
    with blaming(output):
        svg = readable_svg(drawing)
    write_stamped(svg, output, "trace", force)


def _numbers(text: str, count: int, option: str) -> list[float]:
    with suppress(ValueError):
        if len(numbers := [float(each) for each in text.split(",")]) == count:
            return numbers
    raise click.BadParameter(f"give {count} numbers with commas between.", param_hint=option)
