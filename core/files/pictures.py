"""Framing one picture, and writing it as PNG, JPEG or WebP."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ovule.core.files.disk import AnyPath, Progress, writing
from ovule.core.files.embedding import genome_texts
from ovule.core.files.options import AUTO, RenderOptions, key_colour
from ovule.core.files.strips import check_export, write_strips
from ovule.core.genome import Genome
from ovule.core.parts.coats import without_shadows
from ovule.core.rendering import View, render
from ovule.core.rendering.cutouts import has_background
from ovule.core.rendering.keying import Key, edge_colour, key_for, render_keyed
from ovule.core.rendering.pictures import Pixels
from ovule.core.rendering.raster import TILE

_WHOLE = View()
_STRIP_PIXELS = 2**18
_STRIP_ROWS = 4 * TILE
"""The least that makes good use of the renderer's pruning."""
_STRIP_COST = 4e9
"""In links times samples: a fraction of a second, which a cancelled strip may run on for."""


class Framed(NamedTuple):
    """What options make of a genome. For a tile, `genome` is the one that repeats."""

    genome: Genome
    size: tuple[int, int]
    view: View
    samples: int
    transparent: bool = False
    part: str | None = None
    key: Key | None = None

    def pixels(self, rows: range | None = None) -> Pixels:
        """RGB, or RGBA with straight alpha if the options ask for transparency."""
        shot = self.genome, self.size, self.samples, self.view
        if self.key is not None:
            return render_keyed(*shot, range(self.size[1]) if rows is None else rows, self.key)
        return render(*shot, rows, part=self.part, transparent=self.transparent)


def file_frame(aspect: float, options: RenderOptions) -> tuple[tuple[int, int], View]:
    """The size and view of the file, which for a half-drop holds two columns."""
    size, view = options.frame(aspect)
    if options.tile is None:
        return size, view
    from ovule.core.tiling import repeat_frame  # Imported late: it brings in all of editing.

    return repeat_frame(size, view, options.tile == "half-drop")


def framed(
    genome: Genome, options: RenderOptions, frame: tuple[tuple[int, int], View] | None = None
) -> Framed:
    """`frame` is a size and view to take in place of the file's.

    With both `transparent` and `key`, the key serves only a network without a background.
    """
    options.check()
    (width, height), cell = options.frame(genome.aspect)
    size, view = frame or file_frame(genome.aspect, options)
    shown, key = genome, None
    if options.outline:
        shown = without_shadows(shown)
    if options.tile is not None:
        from ovule.core.tiling import tiled

        shown = tiled(shown, width / height, cell, options.tile == "half-drop")
    if options.key is not None and not (options.transparent and has_background(genome)):
        if options.key == AUTO:
            levels = edge_colour(genome, width / height, cell)
        else:
            levels = tuple(bytes.fromhex(key_colour(options.key)[1:]))
        key = key_for(shown, size[0] / size[1], view, levels)
    return Framed(shown, size, view, options.samples, options.transparent, options.part, key)


def save_picture(
    genome: Genome,
    path: AnyPath,
    size: tuple[int, int],
    samples: int = 2,
    progress: Progress = lambda _: None,
    view: View = _WHOLE,
    dpi: float | None = None,
) -> None:
    """Write a picture in the format that its suffix names. A PNG carries the genome."""
    write_picture(Framed(genome, size, view, samples), path, genome_texts(genome), progress, dpi)


def write_picture(
    picture: Framed,
    path: AnyPath,
    texts: dict[bytes, bytes],
    progress: Progress,
    dpi: float | None,
    paint: Callable[[range], Pixels] | None = None,
) -> None:
    """`paint` gives rows in place of the picture's own."""
    suffix = check_export(path, picture.size, dpi)
    width, height = picture.size
    affordable = _STRIP_COST / max(1, len(picture.genome.links) * width * picture.samples**2)
    depth = TILE * max(1, int(min(max(_STRIP_PIXELS / width, _STRIP_ROWS), affordable)) // TILE)
    strips = [
        partial(paint or picture.pixels, range(height)[top : top + depth])
        for top in range(0, height, depth)
    ]
    with writing(path) as file:
        write_strips(strips, file, suffix, picture.size, progress, texts, dpi)
