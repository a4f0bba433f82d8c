"""Writing one picture as PNG, JPEG or WebP."""

from functools import partial

from ovule.core.files.disk import AnyPath, Progress, writing
from ovule.core.files.embedding import genome_texts
from ovule.core.files.strips import check_export, write_strips
from ovule.core.genome import Genome
from ovule.core.rendering import View, render
from ovule.core.rendering.painting import TILE

_WHOLE = View()
_STRIP_PIXELS = 2**18
_STRIP_ROWS = 4 * TILE
"""The least that makes good use of the renderer's pruning."""
_STRIP_COST = 4e9
"""In links times samples: a fraction of a second, which a cancelled strip may run on for."""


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
    suffix = check_export(path, size, dpi)
    width, height = size
    affordable = _STRIP_COST / max(1, len(genome.links) * width * samples**2)
    depth = TILE * max(1, int(min(max(_STRIP_PIXELS / width, _STRIP_ROWS), affordable)) // TILE)
    strips = [
        partial(render, genome, size, samples, view, range(height)[top : top + depth])
        for top in range(0, height, depth)
    ]
    with writing(path) as file:
        write_strips(strips, file, suffix, size, progress, genome_texts(genome), dpi)
