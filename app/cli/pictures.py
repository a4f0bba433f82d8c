"""The commands that make genomes and pictures."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ovule.app.cli.options import (
    MarksOption,
    Output,
    Seed,
    ShapesOption,
    opening,
    parse_size,
    progress_bar,
)
from ovule.core import limits
from ovule.core.palettes import BUILT_IN
from ovule.core.styles import BACKGROUNDS, PATTERNS, STYLES

_DEFAULT_SIDE = 1024

Input = Annotated[Path, typer.Argument(metavar="INPUT", help="A drawing or a genome.")]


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


def render_command(
    source: Input,
    output: Output,
    size: Annotated[
        str | None,
        typer.Option(metavar="N|WxH", help=f"By default {_DEFAULT_SIDE} along the longer side."),
    ] = None,
    samples: Annotated[
        int | None,
        typer.Option(
            min=1, max=limits.SAMPLES, help="N × N samples a pixel. By default 2; 1 in a shader."
        ),
    ] = None,
    centre: Annotated[
        tuple[float, float],
        typer.Option(metavar="X Y", help="The point in the middle. The page spans −1 to 1."),
    ] = (0.0, 0.0),
    zoom: Annotated[float, typer.Option(help="Below 1 shows more than the page.")] = 1.0,
    dpi: Annotated[float | None, typer.Option(help="The print resolution.")] = None,
    marks: MarksOption = "auto",
    shapes: ShapesOption = "approximate",
) -> None:
    """Render a picture (.png, .jpg, .webp) or write a shader (.glsl)."""
    sides = None if size is None else parse_size(size, f"{output}: --size")
    with (
        opening([source], marks, output, shapes) as (opened,),
        progress_bar("Rendering") as progress,
    ):
        from ovule.core.files.disk import suffix_among
        from ovule.core.files.pictures import save_picture
        from ovule.core.files.shaders import save_shader
        from ovule.core.files.strips import LONGEST_SIDES
        from ovule.core.rendering import View, fitted_size

        view = View(*centre, zoom)
        if suffix_among(output, *LONGEST_SIDES, ".glsl") == ".glsl":
            save_shader(opened.genome, output, samples or 1, view)
        else:
            sides = sides or fitted_size(opened.genome, _DEFAULT_SIDE)
            save_picture(opened.genome, output, sides, samples or 2, progress, view, dpi)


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
            *(strength, tuple(lock or ()), vary, only, keep_symmetry, add_colour, paper, colours),
            style=style,
            ban=tuple(ban or ()),
        )
        options.refuse_any_that_paper_ignores()
        asked: dict[str, Any] = asdict(options) | {"palette": colours or None}
        with blaming(parents[0]):
            children = breed([each.genome for each in opened], count, seed=seed, **asked)
        save_brood(children, output)
