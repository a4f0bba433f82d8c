"""The command that makes animations."""

from pathlib import Path
from typing import Annotated

import typer

from ovule.app.cli.framing import (
    Centre,
    Fit,
    HalfDrop,
    Key,
    Margin,
    Part,
    Tiled,
    Transparent,
    Zoom,
    about,
    framed_as_asked,
    refuse_cutout,
    tile_of,
)
from ovule.app.cli.options import MarksOption, Output, ShapesOption, opening, progress_bar
from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.disk import blaming
from ovule.core.files.options import RenderOptions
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
    centre: Centre = (0.0, 0.0),
    zoom: Zoom = 1.0,
    margin: Margin = None,
    fit: Fit = None,
    transparent: Transparent = False,
    part: Part = None,
    key: Key = None,
    tile: Tiled = False,
    half_drop: HalfDrop = False,
    marks: MarksOption = "auto",
    shapes: ShapesOption = "approximate",
) -> None:
    """Morph through pictures, or sway one in a loop, as .gif, .webp, .png or .mp4."""
    options = RenderOptions(
        _DEFAULT_SIDE,
        view=View(*centre, zoom),
        transparent=transparent,
        part=part,
        key=key,
        tile=tile_of(tile, half_drop),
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
