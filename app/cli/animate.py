"""The command that makes animations."""

from pathlib import Path
from typing import Annotated

import typer

from ovule.app.cli.options import (
    MarksOption,
    Output,
    ShapesOption,
    opening,
    parse_size,
    progress_bar,
)
from ovule.core import limits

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
        typer.Option(metavar="N|WxH", help=f"By default {_DEFAULT_SIDE} along the longer side."),
    ] = None,
    fps: Annotated[int, typer.Option(min=1, max=limits.FRAME_RATE, help="Frames a second.")] = 20,
    marks: MarksOption = "auto",
    shapes: ShapesOption = "approximate",
) -> None:
    """Morph through pictures, or sway one in a loop, as .gif, .webp or .mp4."""
    sides = None if size is None else parse_size(size, f"{output}: --size", limits.ANIMATION_SIDE)
    with opening(sources, marks, output, shapes) as opened, progress_bar("Animating") as progress:
        from ovule.core.animation import morph, sway
        from ovule.core.files.animations import save_animation
        from ovule.core.rendering import fitted_size

        genomes = [each.genome for each in opened]
        if steps := len(genomes) - 1:
            film = morph(genomes, frames or min(_FRAMES_A_STEP * steps, _MOST_BY_DEFAULT))
        else:
            film = sway(genomes[0], frames or _FRAMES_A_LOOP)
        save_animation(film, output, sides or fitted_size(genomes[0], _DEFAULT_SIDE), fps, progress)
