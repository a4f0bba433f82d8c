"""The command that turns a picture into a drawing."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import typer

from ovule.app.cli.options import Output, progress_bar
from ovule.core import limits


def trace_command(
    picture: Annotated[Path, typer.Argument(help="A PNG, JPEG, WebP, GIF or BMP picture.")],
    output: Output,
    ellipses: Annotated[
        int | None,
        typer.Option(
            min=1, max=limits.ELLIPSES, help="Use at most so many. A mirrored pair counts as one."
        ),
    ] = None,
    style: Annotated[
        Literal["auto", "outlines", "ellipses"],
        typer.Option(help="Auto takes outlines for flat colours, and ellipses for a photo."),
    ] = "auto",
    crop: Annotated[
        str,
        typer.Option(
            metavar="LEFT,TOP,RIGHT,BOTTOM", help="The part to trace, in shares of the picture."
        ),
    ] = "0,0,1,1",
    focus: Annotated[
        list[str] | None,
        typer.Option(
            metavar="X,Y,RADIUS", help="A spot that needs detail, in shares. May be repeated."
        ),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the SVG even if it was drawn or edited.")
    ] = False,
) -> None:
    """Trace a picture into a drawing of outlines or ellipses."""
    from ovule.core.files.disk import blaming, refuse_to_replace, suffix_among
    from ovule.core.files.photos import load_picture
    from ovule.core.files.stamps import refuse_changed, write_stamped

    left, top, right, bottom = _numbers(crop, 4, "--crop")
    spots = [(x, y, r) for x, y, r in (_numbers(each, 3, "--focus") for each in focus or ())]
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
    raise typer.BadParameter(f"give {count} numbers with commas between", param_hint=option)
