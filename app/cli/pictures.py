"""The commands that make genomes."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ovule.app.cli.options import MarksOption, Output, Seed, ShapesOption, opening
from ovule.core import limits
from ovule.core.palettes import BUILT_IN
from ovule.core.styles import BACKGROUNDS, PATTERNS, STYLES


def compile_command(
    drawing: Annotated[Path, typer.Argument(help="An SVG drawing.")],
    output: Output,
    marks: MarksOption = "auto",
    shapes: ShapesOption = "approximate",
) -> None:
    """Compile a drawing into a genome."""
    with opening([drawing], marks, output, shapes) as (opened,):
        from ovule.core.files.genomes import save

        save(opened.genome, output)


def breed_command(
    parents: Annotated[list[Path], typer.Argument(help="Drawings or genomes.")],
    output: Output,
    count: Annotated[int, typer.Option(min=1, max=limits.BROOD, help="How many children.")] = 24,
    strength: Annotated[float, typer.Option(min=0, max=1, help="0 is subtle, 1 wild.")] = 0.5,
    seed: Seed = None,
    lock: Annotated[
        list[str] | None, typer.Option(metavar="PART", help="Keep this part; can be repeated.")
    ] = None,
    vary: Annotated[str | None, typer.Option(metavar="PART", help="Change only this part.")] = None,
    only: Annotated[
        Literal["shape", "colour", "body"] | None, typer.Option(help="Change nothing else.")
    ] = None,
    keep_symmetry: Annotated[
        bool, typer.Option("--keep-symmetry", help="Every child of a symmetric parent is too.")
    ] = False,
    add_colour: Annotated[
        bool | None,
        typer.Option(
            "--add-colour/--keep-grey",
            help="Give all children of a grey parent colour, or none. Otherwise most children of "
            "a drawing get it, and none of a network.",
            show_default=False,
        ),
    ] = None,
    palette: Annotated[
        str | None,
        typer.Option(
            metavar="COLOURS",
            help='Paint only in these: "#0b132b,#f4d35e", a .gpl or .hex file, a picture, or one '
            f"of {', '.join(BUILT_IN)}.",
        ),
    ] = None,
    style: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"Breed towards a style: {', '.join(STYLES)}."),
    ] = None,
    ban: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND",
            help=f"Leave out a style, or one of {', '.join(PATTERNS | BACKGROUNDS)}; "
            "can be repeated.",
        ),
    ] = None,
    paper: Annotated[
        bool, typer.Option("--paper", help="Plain NEAT at the paper's settings.")
    ] = False,
    marks: MarksOption = "auto",
    shapes: ShapesOption = "approximate",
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
            lock=tuple(lock or ()),
            vary=vary,
            only=only,
            keep_symmetry=keep_symmetry,
            add_colour=add_colour,
            paper=paper,
            palette=colours,
            style=style,
            ban=tuple(ban or ()),
        )
        options.refuse_any_that_paper_ignores()
        asked: dict[str, Any] = asdict(options) | {"palette": colours or None}
        with blaming(parents[0]):
            children = breed([each.genome for each in opened], count, seed=seed, **asked)
        save_brood(children, output)
