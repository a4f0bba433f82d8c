"""Exporting one picture in any format, and previewing that."""

from contextlib import closing

import numpy as np
from msgspec.structs import replace

from ovule.core.files.disk import AnyPath, Progress, blaming, suffix_among
from ovule.core.files.embedding import genome_texts
from ovule.core.files.options import RenderOptions
from ovule.core.files.pictures import Framed, file_frame, framed, write_picture
from ovule.core.files.shaders import save_shader
from ovule.core.files.strips import LONGEST_SIDES, check_export
from ovule.core.files.suffixes import EXPORTS, SHADER, VECTOR
from ovule.core.files.workers import Workers
from ovule.core.framing import size_of
from ovule.core.genome import Genome
from ovule.core.rendering.cutouts import figure_of, part_of
from ovule.core.rendering.pictures import Pixels

_REPEATS = 3
_PREVIEW_SAMPLES = 2
_OUTLINE_COLOUR = 230, 0, 120


def export(
    genome: Genome,
    path: AnyPath,
    options: RenderOptions = RenderOptions(),  # noqa: B008
    progress: Progress = lambda _: None,
) -> None:
    """Write the format that the suffix names. A PNG carries `genome`, whatever it shows."""
    suffix = suffix_among(path, *EXPORTS)
    with blaming(path):
        options.check(suffix)
        check_subject(genome, options)
    check_size(genome, path, options)
    if suffix in SHADER:
        save_shader(genome, path, options, progress=progress)
        return
    with blaming(path):
        picture = framed_aside(genome, options, progress)
    if suffix in VECTOR:
        from ovule.core.files.vectors import save_vector  # Imported late: it brings in breeding.

        shown = options.transparent, options.part, options.outline
        save_vector(picture.genome, path, picture.size, progress, picture.view, options.dpi, *shown)
    else:
        write_picture(picture, path, genome_texts(genome), progress, options.dpi)


def preview(genome: Genome, options: RenderOptions, side: int) -> Pixels:
    """What `export` gives, as RGBA with that longer side. A tile is shown 3 × 3."""
    (width, height), view = options.frame(genome.aspect)
    check_subject(genome, options)
    options = replace(options, transparent=options.transparent or options.outline)
    if options.tile is not None:
        view = view._replace(zoom=view.zoom / _REPEATS)
    small = size_of(width / height, side)
    pixels = framed(genome, replace(options, samples=_PREVIEW_SAMPLES), (small, view)).pixels()
    if options.outline:
        return _outlined(pixels[..., 3])
    return np.pad(pixels, ((0, 0), (0, 0), (0, 4 - pixels.shape[2])), constant_values=255)


def check_subject(genome: Genome, options: RenderOptions) -> None:
    """Refuse to cut out what the genome does not have."""
    if options.part is not None:
        part_of(genome, options.part)
    elif (options.transparent and options.key is None) or options.outline:
        figure_of(genome)


def check_size(genome: Genome, path: AnyPath, options: RenderOptions) -> None:
    """Refuse more pixels than the format holds."""
    if suffix_among(path, *EXPORTS) in LONGEST_SIDES:
        check_export(path, file_frame(genome.aspect, options)[0], options.dpi)


def framed_aside(genome: Genome, options: RenderOptions, progress: Progress) -> Framed:
    """`framed`, which can be slow for a tile, open to a cancel meanwhile."""
    with closing(Workers(progress)) as workers:
        return workers.run(lambda: framed(genome, options), 0.0)


def _outlined(alpha: Pixels) -> Pixels:
    """A line where alpha passes one half, however gently."""
    padded = np.pad(alpha.astype(np.float32), 1, "edge")
    rise = np.hypot(padded[2:, 1:-1] - padded[:-2, 1:-1], padded[1:-1, 2:] - padded[1:-1, :-2])
    cover = np.pad(((alpha - 127.5) / (rise / 2 + 1) + 0.5).clip(0, 1), 1)
    slope = np.hypot(cover[2:, 1:-1] - cover[:-2, 1:-1], cover[1:-1, 2:] - cover[1:-1, :-2])
    pixels = np.empty((*alpha.shape, 4), np.uint8)
    pixels[..., :3], pixels[..., 3] = _OUTLINE_COLOUR, 255 * slope.clip(0, 1)
    return pixels
