"""The commands that make genomes."""

from pathlib import Path
from typing import Any, Literal, get_args

import click

from ovule.app.cli.options import (
    Between,
    ShapesChoice,
    WholeNumber,
    marks_option,
    opening,
    output_option,
    seed_option,
    shapes_option,
)
from ovule.core import limits
from ovule.core.choices import Marks
from ovule.core.palettes import BUILT_IN
from ovule.core.styles import BACKGROUNDS, PATTERNS, STYLES

Aspect = Literal["shape", "colour", "body"]


@click.command
@click.argument("drawing", type=Path, help="An SVG drawing.")
@output_option
@marks_option
@shapes_option
def compile_command(drawing: Path, output: Path, marks: Marks, shapes: ShapesChoice) -> None:
    """Compile a drawing into a genome."""
    with opening([drawing], marks, output, shapes) as (opened,):
        from ovule.core.files.genomes import save

        save(opened.genome, output)


@click.command
@click.argument("parents", type=Path, nargs=-1, required=True, help="Drawings or genomes.")
@output_option
@click.option("--count", type=WholeNumber(1, limits.BROOD), default=24, help="How many children.")
@click.option("--strength", type=Between(0, 1), default=0.5, help="0 is subtle, 1 wild.")
@seed_option
@click.option("--lock", metavar="PART", multiple=True, help="Keep this part; can be repeated.")
@click.option("--vary", metavar="PART", help="Change only this part.")
@click.option("--only", type=click.Choice(get_args(Aspect)), help="Change nothing else.")
@click.option("--keep-symmetry", is_flag=True, help="Every child of a symmetric parent is too.")
@click.option(
    "--add-colour/--keep-grey",
    default=None,
    help="Give all children of a grey parent colour, or none. Otherwise most children of "
    "a drawing get it, and none of a network.",
)
@click.option(
    "--palette",
    metavar="COLOURS",
    help='Paint only in these: "#0b132b,#f4d35e", a .gpl or .hex file, a picture, or one '
    f"of {', '.join(BUILT_IN)}.",
)
@click.option("--style", metavar="NAME", help=f"Breed towards a style: {', '.join(STYLES)}.")
@click.option(
    "--ban",
    metavar="KIND",
    multiple=True,
    help=f"Leave out a style, or one of {', '.join(PATTERNS | BACKGROUNDS)}; can be repeated.",
)
@click.option("--paper", is_flag=True, help="Plain NEAT at the paper's settings.")
@marks_option
@shapes_option
def breed_command(
    parents: tuple[Path, ...],
    output: Path,
    count: int,
    strength: float,
    seed: int | None,
    lock: tuple[str, ...],
    vary: str | None,
    only: Aspect | None,
    keep_symmetry: bool,
    add_colour: bool | None,
    palette: str | None,
    style: str | None,
    ban: tuple[str, ...],
    paper: bool,
    marks: Marks,
    shapes: ShapesChoice,
) -> None:
    """Breed a folder of children, with a contact sheet."""
    with opening(parents, marks, output, shapes) as opened:
        from msgspec.structs import asdict

        from ovule.core.breeding import BreedOptions, breed
        from ovule.core.files.broods import check_brood_folder, save_brood
        from ovule.core.files.disk import blaming
        from ovule.core.files.palettes import palette_from

        check_brood_folder(output)
        colours = () if palette is None else palette_from(palette)
        options = BreedOptions(
            strength=strength,
            lock=lock,
            vary=vary,
            only=only,
            keep_symmetry=keep_symmetry,
            add_colour=add_colour,
            paper=paper,
            palette=colours,
            style=style,
            ban=ban,
        )
        options.refuse_any_that_paper_ignores()
        asked: dict[str, Any] = asdict(options) | {"palette": colours or None}
        with blaming(parents[0]):
            children = breed([each.genome for each in opened], count, seed=seed, **asked)
        save_brood(children, output)
