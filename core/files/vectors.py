"""Writing one picture as vector art, in SVG or PDF."""

from contextlib import closing
from functools import partial

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, Progress, suffix_among, writing
from ovule.core.files.stamps import stamped
from ovule.core.files.strips import check_dpi
from ovule.core.files.suffixes import VECTOR
from ovule.core.files.vector_pdf import pdf_of
from ovule.core.files.vector_svg import svg_of
from ovule.core.files.workers import Workers
from ovule.core.genome import Genome
from ovule.core.rendering import View
from ovule.core.vectors.tracing import chosen_parts, outline_of, scene_of

_WHOLE = View()
_SCREEN_DPI, _POINTS_AN_INCH, _MM_AN_INCH = 96, 72, 25.4
_LONGEST_PDF = 200
"""In inches. Viewers refuse a longer page."""
_TRACING_SHARE = 0.9


def save_vector(
    genome: Genome,
    path: AnyPath,
    size: tuple[int, int],
    progress: Progress = lambda _: None,
    view: View = _WHOLE,
    dpi: float | None = None,
    transparent: bool = False,
    part: str | None = None,
    outline: bool = False,
) -> None:
    """`size` is in pixels, which `dpi` makes a size on paper; by default there are 96 to the inch.

    `outline` gives only closed lines round the figure, or round `part`, for a plotter or cutter.
    """
    suffix = suffix_among(path, *VECTOR)
    check_dpi(path, dpi)
    inches = [side / (dpi or _SCREEN_DPI) for side in size]
    if min(size) < 1 or max(size) > limits.PNG_SIDE:
        raise OvuleError(f"{path}: each side must be from 1 to {limits.PNG_SIDE:,} pixels")
    if suffix == ".pdf" and max(inches) > _LONGEST_PDF:
        raise OvuleError(f"{path}: a PDF's page is {_LONGEST_PDF} inches at most; raise the dpi")
    parts, aspect = chosen_parts(genome, transparent or outline, part), size[0] / size[1]
    with closing(Workers(progress)) as workers:
        if outline and parts is not None:
            scene = workers.run(lambda: outline_of(genome, aspect, view, parts), 0.0)
        else:
            run = partial(workers.map, share=_TRACING_SHARE)
            scene = scene_of(genome, aspect, view, parts, run, partial(workers.run, share_done=0.0))

        def encoded() -> bytes:
            if suffix == ".pdf":
                return pdf_of(
                    scene, (inches[0] * _POINTS_AN_INCH, inches[1] * _POINTS_AN_INCH), outline
                )
            width, height = (
                (f"{each * _MM_AN_INCH:.6g}mm" for each in inches) if dpi else map(str, size)
            )
            return stamped(svg_of(scene, (width, height), outline), "render")

        data = workers.run(encoded, _TRACING_SHARE)
    with writing(path) as file:
        file.write(data)
        progress(1.0)
