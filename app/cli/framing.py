"""The options by which `render` and `animate` frame a picture and cut it out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.options import RenderOptions, Tile
from ovule.core.files.suffixes import RASTER
from ovule.core.framing import Sheet, parse_margin
from ovule.core.genome import Genome

_OPTIONS = (
    click.option(
        "--centre",
        type=(float, float),
        default=(0.0, 0.0),
        metavar="X Y",
        help="The point in the middle. The page spans −1 to 1.",
    ),
    click.option("--zoom", default=1.0, help="Below 1 shows more than the page."),
    click.option("--margin", metavar="LENGTH", help="Room round the page: 5%, 10mm or 40px."),
    click.option(
        "--fit/--crop",
        default=None,
        help="Show the whole page, or fill the size with it. A named size, a size on paper "
        "and a margin fit.",
    ),
    click.option("--transparent", is_flag=True, help="Leave the background out."),
    click.option("--part", metavar="NAME", help="Only this part, on transparency."),
    click.option(
        "--key", metavar="COLOUR", help="Make a colour transparent; auto takes the edges'."
    ),
    click.option("--tile", is_flag=True, help="Repeat without a seam."),
    click.option("--half-drop", is_flag=True, help="A tile of two columns, one half a step lower."),
)


def framing_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def tile_of(tile: bool, half_drop: bool) -> Tile | None:
    return "half-drop" if half_drop else "straight" if tile else None


@contextmanager
def about(option: str) -> Iterator[None]:
    try:
        yield
    except OvuleError as error:
        raise OvuleError(f"{option} {error}") from None


def framed_as_asked(
    options: RenderOptions,
    aspect: float,
    sheet: Sheet | None,
    margin: str | None,
    fit: bool | None,
) -> RenderOptions:
    """With the size and margin in the renderer's terms, for a page of that aspect."""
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
        return replace(options, crop=True)
    is_real = sheet is not None and (sheet.unit != "px" or bool(sheet.label))
    return replace(options, fit=bool(fit or is_real or margin is not None))


def refuse_cutout(genome: Genome, options: RenderOptions, suffix: str, layers: bool) -> None:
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
