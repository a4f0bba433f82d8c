"""The command that exports pictures: one, a set, or one's layers."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ovule.app.cli.options import MarksOption, ShapesOption, opening, progress_bar, tell
from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.disk import Progress, blaming, refuse_to_replace_any, suffix_among
from ovule.core.files.names import file_names
from ovule.core.files.stamps import SvgOutput
from ovule.core.files.suffixes import EXPORTS, JPEG, RASTER, SHADER, VECTOR
from ovule.core.framing import (
    PRESETS,
    PRINT_DPI,
    Sheet,
    View,
    fitted_view,
    parse_margin,
    parse_sheet,
)

if TYPE_CHECKING:
    from ovule.core.files.options import RenderOptions
    from ovule.core.genome import Genome

_DEFAULT_SIDE = 1024
_METRIC_DPI = 254
"""Ten pixels to the millimetre, so that a vector page measures just what was asked for."""


def render_command(
    sources: Annotated[list[Path], typer.Argument(metavar="INPUT", help="Drawings or genomes.")],
    output: Annotated[
        str,
        typer.Option("--output", "-o", metavar="FILE|FOLDER/", help="Where to write."),
    ],
    size: Annotated[
        str | None,
        typer.Option(
            metavar="N|WxH|NAME",
            help=f"In pixels, as 20x30cm, 80mm or 5x7in, or one of {', '.join(PRESETS)}. "
            f"By default {_DEFAULT_SIDE} along the longer side.",
        ),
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
    margin: Annotated[
        str | None, typer.Option(metavar="LENGTH", help="Room round the page: 5%, 10mm or 40px.")
    ] = None,
    fit: Annotated[
        bool | None,
        typer.Option(
            "--fit/--crop",
            help="Show the whole page, or fill the size with it. A named size, a size on paper "
            "and a margin fit.",
        ),
    ] = None,
    dpi: Annotated[
        float | None,
        typer.Option(help=f"The print resolution. For a size on paper, {PRINT_DPI} by default."),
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
    layers: Annotated[
        bool, typer.Option("--layers", help="A folder with a file for each part.")
    ] = False,
    tile: Annotated[bool, typer.Option("--tile", help="Repeat without a seam.")] = False,
    half_drop: Annotated[
        bool, typer.Option("--half-drop", help="A tile of two columns, one half a step lower.")
    ] = False,
    outline: Annotated[
        bool, typer.Option("--outline", help="Only closed paths, for a plotter or cutter.")
    ] = False,
    moving: Annotated[
        bool, typer.Option("--moving", help="A shader that sways in a loop, with iTime.")
    ] = False,
    amount: Annotated[
        float | None,
        typer.Option(min=0, max=limits.AMOUNT, help="How much it moves. By default 1."),
    ] = None,
    file_format: Annotated[
        Literal["png", "jpg", "webp", "svg", "pdf", "glsl"] | None,
        typer.Option("--format", help="Of the files in a folder. By default png."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace an SVG that ovule render did not leave.")
    ] = False,
    marks: MarksOption = "auto",
    shapes: ShapesOption = "approximate",
) -> None:
    """Export as .png, .jpg, .webp, .svg, .pdf or a .glsl shader, or as a folder of them."""
    from msgspec.structs import replace

    from ovule.core.files.options import RenderOptions

    target = Path(output)
    is_folder = _is_folder(output, layers or len(sources) > 1 or file_format is not None)
    suffix = f".{file_format or 'png'}" if is_folder else suffix_among(target, *EXPORTS)
    options = RenderOptions(
        _DEFAULT_SIDE,
        samples or (1 if suffix in SHADER else 2),
        View(*centre, zoom),
        dpi,
        transparent=transparent,
        part=part,
        key=key,
        tile="half-drop" if half_drop else "straight" if tile else None,
        outline=outline,
        moving=float(moving) if amount is None else amount,
    )
    with blaming(output):
        if not is_folder and (layers or len(sources) > 1):
            many = "layers" if layers else "several inputs"
            raise OvuleError(f"{many} need a folder, as in -o {target.with_suffix('')}/")
        if not is_folder and file_format and suffix not in _spellings(f".{file_format}"):
            raise OvuleError(f"the name does not agree with --format {file_format}")
        if layers and len(sources) > 1:
            raise OvuleError("--layers takes one input at a time")
        (options.check_for_layers if layers else options.check)(suffix)
        with about("--size"):
            sheet = None if size is None else parse_sheet(size)
    if sheet and sheet.unit != "px" and dpi is None:
        is_metric_vector = suffix in VECTOR and sheet.unit != "in"
        options = replace(options, dpi=_METRIC_DPI if is_metric_vector else PRINT_DPI)

    stems = [source.stem for source in sources]
    paths = [target / name for name in file_names(stems, suffix)] if is_folder else [target]
    if not layers:
        refuse_to_replace_any(paths, sources)
    with (
        opening(sources, marks, target, shapes) as opened,
        _guarding(paths if suffix == ".svg" else [], force) as progress,
    ):
        from ovule.core.files.exports import export
        from ovule.core.files.sets import export_layers, export_set, layer_paths

        genomes = [each.genome for each in opened]
        with blaming(output):
            options = framed_as_asked(options, genomes[0].aspect, sheet, margin, fit)
        for source, genome in zip(sources, genomes, strict=True):
            with blaming(source):
                refuse_cutout(genome, options, suffix, layers)
        if layers:
            refuse_to_replace_any(layer_paths(genomes[0], target, options, suffix), sources)
            export_layers(genomes[0], target, options, progress, suffix, replace=True)
        elif is_folder:
            named = zip(stems, genomes, strict=True)
            export_set(named, target, suffix, options, progress, replace=True)
        else:
            export(genomes[0], target, options, progress)
    if is_folder and not layers:
        for source, path in zip(sources, paths, strict=True):
            if path.stem != source.stem:
                tell(f"{source}: written as {path}")


def _is_folder(output: str, needs_one: bool) -> bool:
    """A name that ends like a picture's is a file's, unless a slash follows it."""
    if output.endswith(("/", os.sep)):
        return True
    return Path(output).suffix.lower() not in EXPORTS and (needs_one or os.path.isdir(output))  # noqa: PTH112


def _spellings(suffix: str) -> tuple[str, ...]:
    return JPEG if suffix in JPEG else (suffix,)


@contextmanager
def about(option: str) -> Iterator[None]:
    try:
        yield
    except OvuleError as error:
        raise OvuleError(f"{option} {error}") from None


def framed_as_asked(
    options: "RenderOptions",
    aspect: float,
    sheet: Sheet | None,
    margin: str | None,
    fit: bool | None,
) -> "RenderOptions":
    """With the size and margin in the renderer's terms, for a page of that aspect."""
    from msgspec.structs import replace

    if sheet:
        options = replace(options, size=sheet.pixels(options.dpi, aspect))
    size, _ = options.frame(aspect)
    if max(size) > limits.PNG_SIDE:
        raise OvuleError(
            f"--size comes to {size[0]:,} × {size[1]:,} pixels, outside the limit of 1 to "
            f"{limits.PNG_SIDE:,} a side" + "; lower --dpi" * bool(sheet and sheet.unit != "px")
        )
    if margin is not None:
        with about("--margin"):
            options = replace(options, margin=parse_margin(margin, size, options.dpi))
    if fit is False:
        return replace(options, view=fitted_view(options.view, aspect, size, crop=True))
    is_real = sheet is not None and (sheet.unit != "px" or bool(sheet.label))
    return replace(options, fit=bool(fit or is_real or margin is not None))


def refuse_cutout(genome: "Genome", options: "RenderOptions", suffix: str, layers: bool) -> None:
    from ovule.core.files.exports import check_subject
    from ovule.core.rendering.cutouts import NoBackgroundError, has_background

    if layers and not has_background(genome):
        raise OvuleError("this network has no parts to make layers of")
    try:
        check_subject(genome, options)
    except NoBackgroundError as error:
        where = "" if suffix in RASTER else "in a .png or .webp, "
        raise OvuleError(
            f"{error}; {where}--key COLOUR keys one out, and --key auto the colour at its edges"
        ) from None


class _ChangedError(Exception):
    """Carries a refusal past the export, which would put its own file's name in front."""


@contextmanager
def _guarding(svgs: list[Path], force: bool) -> Iterator[Progress]:
    """A progress bar that looks again at the end, as somebody may have saved there meanwhile."""

    def check() -> None:
        for path in svgs:
            SvgOutput(path, "render", force)

    def progress(share: float) -> None:
        bar(share)
        if share >= 1:
            try:
                check()
            except OvuleError as error:
                raise _ChangedError(error) from None

    check()
    try:
        with progress_bar("Rendering") as bar:
            yield progress
    except _ChangedError as error:
        raise OvuleError(str(error)) from None
