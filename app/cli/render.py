"""The command that exports pictures: one, a set, or one's layers."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from msgspec.structs import replace

from ovule.app.cli.framing import about, framed_as_asked, framing_options, refuse_cutout, tile_of
from ovule.app.cli.options import (
    Between,
    ShapesChoice,
    WholeNumber,
    marks_option,
    opening,
    progress_bar,
    shapes_option,
    tell,
)
from ovule.core import limits
from ovule.core.choices import Marks
from ovule.core.errors import OvuleError
from ovule.core.files.disk import Progress, blaming, refuse_to_replace_any, suffix_among
from ovule.core.files.names import file_names
from ovule.core.files.options import RenderOptions
from ovule.core.files.stamps import refuse_changed
from ovule.core.files.suffixes import EXPORTS, JPEG, SHADER, VECTOR
from ovule.core.framing import (
    PRESETS,
    PRINT_DPI,
    View,
    parse_sheet,
)

_DEFAULT_SIDE = 1024
_METRIC_DPI = 254
"""Ten pixels to the millimetre, so that a vector page measures just what was asked for."""


@click.command(short_help="Export a picture, vector art or a shader.")
@click.argument(
    "sources", metavar="INPUT...", type=Path, nargs=-1, required=True, help="Drawings or genomes."
)
@click.option("--output", "-o", metavar="FILE|FOLDER/", required=True, help="Where to write.")
@click.option(
    "--size",
    metavar="N|WxH|NAME",
    help=f"In pixels, as 20x30cm, 80mm or 5x7in, or one of {', '.join(PRESETS)}. "
    f"By default {_DEFAULT_SIDE} along the longer side.",
)
@click.option(
    "--samples",
    type=WholeNumber(1, limits.SAMPLES),
    help="N × N samples a pixel. By default 2; 1 in a shader.",
)
@click.option(
    "--dpi", type=float, help=f"The print resolution. For a size on paper, {PRINT_DPI} by default."
)
@framing_options
@click.option("--layers", is_flag=True, help="A folder with a file for each part.")
@click.option("--outline", is_flag=True, help="Only closed paths, for a plotter or cutter.")
@click.option("--moving", is_flag=True, help="A shader that sways in a loop, with iTime.")
@click.option("--amount", type=Between(0, limits.AMOUNT), help="How much it moves. By default 1.")
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["png", "jpg", "webp", "svg", "pdf", "glsl"]),
    help="Of the files in a folder. By default png.",
)
@click.option("--force", is_flag=True, help="Replace an SVG that ovule render did not leave.")
@marks_option
@shapes_option
def render_command(
    sources: tuple[Path, ...],
    output: str,
    size: str | None,
    samples: int | None,
    dpi: float | None,
    centre: tuple[float, float],
    zoom: float,
    margin: str | None,
    fit: bool | None,
    transparent: bool,
    part: str | None,
    key: str | None,
    tile: bool,
    half_drop: bool,
    layers: bool,
    outline: bool,
    moving: bool,
    amount: float | None,
    file_format: str | None,
    force: bool,
    marks: Marks,
    shapes: ShapesChoice,
) -> None:
    """Export as .png, .jpg, .webp, .svg, .pdf or a .glsl shader, or as a folder of them."""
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
        tile=tile_of(tile, half_drop),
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
        refuse_to_replace_any(paths, list(sources))
    with (
        opening(sources, marks, target, shapes) as opened,
        _guarding(paths if suffix == ".svg" and not force else []) as progress,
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
            refuse_to_replace_any(layer_paths(genomes[0], target, options, suffix), list(sources))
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


class _ChangedError(Exception):
    """Carries a refusal past the export, which would put its own file's name in front."""


@contextmanager
def _guarding(svgs: list[Path]) -> Iterator[Progress]:
    """A progress bar that looks again at the end, as somebody may have saved there meanwhile."""

    def check() -> None:
        for path in svgs:
            refuse_changed(path, "render")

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
