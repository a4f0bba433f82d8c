"""The command that makes animations."""

from pathlib import Path
from typing import Annotated

import typer

from ovule.app.cli.options import MarksOption, Output, ShapesOption, opening, progress_bar
from ovule.app.cli.render import about, framed_as_asked, refuse_cutout
from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.disk import blaming
from ovule.core.framing import View, parse_sheet

_DEFAULT_SIDE = 512
_FRAMES_A_LOOP, _FRAMES_A_STEP, _MOST_BY_DEFAULT = 60, 40, 400


def animate_command(
    sources: Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Drawings or genomes.")],
    output: Output,
    frames: Annotated[
        int | None,
        typer.Option(
            min=2,
            max=limits.FRAMES,
            help=f"In all. By default {_FRAMES_A_STEP} a step, up to {_MOST_BY_DEFAULT}.",
        ),
    ] = None,
    size: Annotated[
        str | None,
        typer.Option(
            metavar="N|WxH|NAME",
            help=f"In pixels, hd or 9:16. By default {_DEFAULT_SIDE} along the longer side.",
        ),
    ] = None,
    fps: Annotated[int, typer.Option(min=1, max=limits.FRAME_RATE, help="Frames a second.")] = 20,
    amount: Annotated[
        float | None,
        typer.Option(min=0, max=limits.AMOUNT, help="How much one picture moves. By default 1."),
    ] = None,
    centre: Annotated[
        tuple[float, float],
        typer.Option(metavar="X Y", help="The point in the middle. The page spans −1 to 1."),
    ] = (0.0, 0.0),
    zoom: Annotated[float, typer.Option(help="Below 1 shows more than the page.")] = 1.0,
    margin: Annotated[
        str | None, typer.Option(metavar="LENGTH", help="Room round the page: 5% or 40px.")
    ] = None,
    fit: Annotated[
        bool | None, typer.Option("--fit/--crop", help="Show the whole page, or fill the size.")
    ] = None,
    transparent: Annotated[
        bool, typer.Option("--transparent", help="Leave the background out.")
    ] = False,
    part: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this part, on transparency.")
    ] = None,
    key: Annotated[
        str | None,
        typer.Option(metavar="COLOUR", help="Make a colour transparent; auto takes the edges'."),
    ] = None,
    tile: Annotated[bool, typer.Option("--tile", help="Repeat without a seam.")] = False,
    half_drop: Annotated[
        bool, typer.Option("--half-drop", help="A tile of two columns, one half a step lower.")
    ] = False,
    marks: MarksOption = "auto",
    shapes: ShapesOption = "approximate",
) -> None:
    """Morph through pictures, or sway one in a loop, as .gif, .webp, .png or .mp4."""
    from ovule.core.files.options import RenderOptions

    options = RenderOptions(
        _DEFAULT_SIDE,
        view=View(*centre, zoom),
        transparent=transparent,
        part=part,
        key=key,
        tile="half-drop" if half_drop else "straight" if tile else None,
    )
    with blaming(output):
        if amount is not None and len(sources) > 1:
            raise OvuleError("--amount is for one picture in a loop, not for a morph")
        with about("--size"):
            sheet = None if size is None else parse_sheet(size)
            if sheet and (sheet.unit != "px" or max(sheet[:2]) > limits.ANIMATION_SIDE):
                raise OvuleError(
                    f"{size} is outside the limit of 1 to {limits.ANIMATION_SIDE:,} pixels a side"
                )
    with opening(sources, marks, output, shapes) as opened, progress_bar("Animating") as progress:
        from ovule.core.animation import morph, sway
        from ovule.core.files.animations import save_animation

        genomes = [each.genome for each in opened]
        with blaming(output):
            options = framed_as_asked(options, genomes[0].aspect, sheet, margin, fit)
        for source, genome in zip(sources, genomes, strict=True):
            with blaming(source):
                refuse_cutout(genome, options, ".png", layers=False)
        if steps := len(genomes) - 1:
            film = morph(genomes, frames or min(_FRAMES_A_STEP * steps, _MOST_BY_DEFAULT))
        else:
            with blaming(output):
                film = sway(genomes[0], frames or _FRAMES_A_LOOP, 1.0 if amount is None else amount)
        save_animation(film, output, options, fps, progress)
