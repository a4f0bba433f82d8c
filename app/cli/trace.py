"""The command that turns a picture into a drawing."""

from pathlib import Path
from typing import Annotated

import typer

from ovule.app.cli.options import Output, progress_bar
from ovule.core import limits


def trace_command(
    picture: Annotated[Path, typer.Argument(help="A PNG, JPEG, WebP, GIF or BMP picture.")],
    output: Output,
    ellipses: Annotated[
        int,
        typer.Option(min=1, max=limits.ELLIPSES, help="At most. A mirrored pair counts as one."),
    ] = 24,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the SVG even if it was drawn or edited.")
    ] = False,
) -> None:
    """Trace a picture into a drawing of ellipses."""
    from ovule.core.files.disk import blaming, refuse_to_replace, suffix_among
    from ovule.core.files.photos import load_picture
    from ovule.core.files.stamps import SvgOutput

    refuse_to_replace(output, [picture])
    suffix_among(output, ".svg")
    destination = SvgOutput(output, "trace", force)
    pixels = load_picture(picture)

    from ovule.core.drawing.tracing.pictures import trace
    from ovule.core.files.drawings import readable_svg

    with blaming(picture), progress_bar("Tracing") as report:
        drawing = trace(pixels, ellipses, lambda so_far: report(len(so_far.items) / ellipses))
    with blaming(output):
        svg = readable_svg(drawing)
    destination.write(svg)
