"""Any picture as a drawing."""

from collections.abc import Callable

import numpy as np

from ovule.core import limits
from ovule.core.drawing.model import Drawing, Page, Paint
from ovule.core.drawing.tracing.fitting import fits
from ovule.core.drawing.tracing.kernels import Floats
from ovule.core.drawing.tracing.parts import linked_parts, loose_parts
from ovule.core.drawing.tracing.refining import Fit
from ovule.core.drawing.tracing.target import TraceTarget, set_up
from ovule.core.drawing.tracing.tones import Pixels, Tones, read_tones
from ovule.core.errors import OvuleError


def trace(
    picture: Pixels, ellipses: int = 24, progress: Callable[[Drawing], None] = lambda _: None
) -> Drawing:
    """At most `ellipses` that look like an RGBA picture. A mirrored pair counts as one.

    `progress` is given the drawing so far after each improvement, and may raise to cancel.
    """
    if not 1 <= ellipses <= limits.ELLIPSES:
        raise OvuleError(f"a trace takes 1 to {limits.ELLIPSES:,} ellipses, not {ellipses:,}")
    tones = read_tones(picture)
    ground = tones.ground if tones.ink is None else np.zeros(1)
    page = Page(0, 0, picture.shape[1], picture.shape[0])
    zoom = max(picture.shape[:2]) / max(tones.planes.shape[:2])
    target = set_up(tones.planes, ground, ellipses).placed(zoom)
    for turn, fit in enumerate(fits(target, ellipses)):
        count = len(fit.stack.shapes)
        # Long drawings are told less often, or telling them would take longer than the fitting.
        if count and turn % (1 + count // 64) == 0:
            paints = _paints(tones, fit.stack.colours)
            progress(Drawing(page, loose_parts(target, fit.stack, paints), paints[0]))
    if not count:
        raise OvuleError("the picture is all but blank: nothing in it is large enough to trace")
    paints = _paints(
        tones, fit.stack.colours if target.is_silhouette else _true_colours(target, fit)
    )
    return Drawing(page, linked_parts(target, fit.stack, paints), paints[0])


def _paints(tones: Tones, colours: Floats) -> list[Paint]:
    if tones.ink is not None:
        colours = np.where(colours, tones.ink, tones.ground)
    return [Paint(*colour) for colour in ((colours.clip(0, 1) * 255).round() / 255).tolist()]


def _true_colours(target: TraceTarget, fit: Fit) -> Floats:
    """The median under each ellipse, as a mean is muddied by the details that were left out."""
    owners = fit.measurements.owners.ravel()
    pixels = target.pixels.reshape(-1, 3)[owners.argsort()]
    colours = fit.stack.colours.copy()
    for index, shown in enumerate(np.split(pixels, np.bincount(owners).cumsum()[:-1])):
        if len(shown):
            colours[index] = np.median(shown, axis=0)
    return colours
