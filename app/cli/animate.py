"""The command that makes animations."""

from pathlib import Path

import click

from ovule.app.cli.framing import about, framed_as_asked, framing_options, refuse_cutout, tile_of
from ovule.app.cli.options import (
    Between,
    ShapesChoice,
    WholeNumber,
    marks_option,
    opening,
    output_option,
    progress_bar,
    shapes_option,
)
from ovule.core import limits
from ovule.core.choices import Marks
from ovule.core.errors import OvuleError
from ovule.core.files.disk import blaming
from ovule.core.files.options import RenderOptions
from ovule.core.framing import View, parse_sheet

_DEFAULT_SIDE = 512
_FRAMES_A_LOOP, _FRAMES_A_STEP, _MOST_BY_DEFAULT = 60, 40, 400


@click.command(short_help="Morph through pictures, or sway one in a loop.")
@click.argument(
    "sources", metavar="INPUT...", type=Path, nargs=-1, required=True, help="Drawings or genomes."
)
@output_option
@click.option(
    "--frames",
    type=WholeNumber(2, limits.FRAMES),
    help=f"In all. By default {_FRAMES_A_STEP} a step, up to {_MOST_BY_DEFAULT}.",
)
@click.option(
    "--size",
    metavar="N|WxH|NAME",
    help=f"In pixels, hd or 9:16. By default {_DEFAULT_SIDE} along the longer side.",
)
@click.option("--fps", type=WholeNumber(1, limits.FRAME_RATE), default=20, help="Frames a second.")
@click.option(
    "--amount", type=Between(0, limits.AMOUNT), help="How much one picture moves. By default 1."
)
@framing_options
@marks_option
@shapes_option
def animate_command(
    sources: tuple[Path, ...],
    output: Path,
    frames: int | None,
    size: str | None,
    fps: int,
    amount: float | None,
    centre: tuple[float, float],
    zoom: float,
    margin: str | None,
    fit: bool | None,
    transparent: bool,
    part: str | None,
    key: str | None,
    tile: bool,
    half_drop: bool,
    marks: Marks,
    shapes: ShapesChoice,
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
