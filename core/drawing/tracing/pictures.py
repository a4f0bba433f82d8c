"""Any picture as a drawing."""

import math
from collections.abc import Callable, Sequence
from typing import Literal, get_args

import numpy as np
from PIL import Image

from ovule.core import limits
from ovule.core.drawing.model import Drawing, Page, Paint
from ovule.core.drawing.tracing.contours import outlined
from ovule.core.drawing.tracing.dithering import undithered
from ovule.core.drawing.tracing.fitting import fits, fits_until_recognisable, without_false_mirror
from ovule.core.drawing.tracing.framing import WHOLE, Crop, Spot, cropped, importance_of, salience
from ovule.core.drawing.tracing.kernels import Floats
from ovule.core.drawing.tracing.palette import Palette, edge_width, flatness, palette_of
from ovule.core.drawing.tracing.parts import linked_parts, loose_parts
from ovule.core.drawing.tracing.refining import Fit
from ovule.core.drawing.tracing.target import Planes, TraceTarget, set_up
from ovule.core.drawing.tracing.tones import Pixels, Tones, opaque, read_tones
from ovule.core.errors import OvuleError

Style = Literal["auto", "outlines", "ellipses"]

_OUTLINED_SIDE = 640
_SHARP, _BLURRED = 1.7, 2.6
"""Widths of an edge, in pixels."""
_USUAL = 64
"""Without a number, the picture is seen as finely as for so many ellipses."""
_FLAT = 0.8
"""The least `flatness` of a picture that is outlined unasked."""


def trace(
    picture: Pixels,
    ellipses: int | None = None,
    progress: Callable[[Drawing], None] = lambda _: None,
    *,
    style: Style = "auto",
    crop: Crop = WHOLE,
    focus: Sequence[Spot] = (),
) -> Drawing:
    """A drawing that looks like an RGBA picture: outlines if that is flat, and else ellipses.

    A number of `ellipses` asks for at most so many; a mirrored pair counts as one.
    `progress` is given the ellipses so far after each improvement, and may raise to cancel.
    """
    if style not in get_args(Style):
        raise OvuleError(f"a trace's style is auto, outlines or ellipses, not {style!r}")
    if ellipses is not None and style == "outlines":
        raise OvuleError("a trace in outlines takes no number of ellipses")
    if ellipses is not None and not 1 <= ellipses <= limits.ELLIPSES:
        raise OvuleError(f"a trace takes 1 to {limits.ELLIPSES:,} ellipses, not {ellipses:,}")
    importance = importance_of(picture, crop, focus)
    picture = cropped(picture, crop)
    if style == "auto":
        style = style_for(picture) if ellipses is None else "ellipses"
    if style == "outlines":
        drawing = _in_outlines(undithered(picture), importance)
    else:
        drawing = _in_ellipses(picture, importance, ellipses, progress)
    if not drawing.items:
        raise OvuleError("the picture is all but blank: nothing in it is large enough to trace")
    return drawing


def style_for(picture: Pixels) -> Style:
    """Outlines for a flat-coloured picture or a sketch, and ellipses for a photo."""
    picture = undithered(picture)
    has_one_ink = read_tones(picture, bold=False).ink is not None
    return "outlines" if has_one_ink or flatness(*opaque(picture, 256)) > _FLAT else "ellipses"


def _in_outlines(picture: Pixels, importance: Planes) -> Drawing:
    tones = read_tones(picture, bold=False)
    if tones.is_sketch:
        ink = tones.planes[..., 0]
        importance = _resized(importance, ink.shape)
        palette = Palette(np.array([tones.ground, tones.ink]), np.array([1 - ink, ink]))
    else:
        aspect = max(picture.shape[:2]) / min(picture.shape[:2])
        planes, ground = opaque(picture, round(_OUTLINED_SIDE * math.sqrt(aspect)))
        # An enlarged or blurred picture has sharp corners only at its true size.
        if (blur := edge_width(planes)) > _BLURRED:
            planes, ground = opaque(picture, math.ceil(max(planes.shape[:2]) * _SHARP / blur))
        importance = _resized(importance, planes.shape)
        palette = palette_of(planes, ground, importance)
    page = Page(0, 0, picture.shape[1], picture.shape[0])
    return outlined(palette, _paints(palette.colours), importance, page)


def _resized(plane: Planes, shape: tuple[int, ...]) -> Planes:
    return np.asarray(Image.fromarray(plane).resize((shape[1], shape[0]), Image.Resampling.BOX))


def _in_ellipses(
    picture: Pixels, importance: Planes, ellipses: int | None, progress: Callable[[Drawing], None]
) -> Drawing:
    tones = read_tones(picture)
    ground = tones.ground if tones.ink is None else np.zeros(1)
    page = Page(0, 0, picture.shape[1], picture.shape[0])
    zoom = max(picture.shape[:2]) / max(tones.planes.shape[:2])
    importance = _resized(importance, tones.planes.shape)
    if ellipses is None:
        importance = importance * salience(tones.planes)
    target = set_up(tones.planes, ground, ellipses or _USUAL, importance).placed(zoom)
    if ellipses is None:
        target = without_false_mirror(target)
    steps = fits(target, ellipses) if ellipses else fits_until_recognisable(target)
    for turn, fit in enumerate(steps):
        count = len(fit.stack.shapes)
        # Long drawings are told less often, or telling them would take longer than the fitting.
        if count and turn % (1 + count // (64 if ellipses else 12)) == 0:
            paints = _paints(_inked(tones, fit.stack.colours))
            progress(Drawing(page, loose_parts(target, fit.stack, paints), paints[0]))
    if not count:
        return Drawing(page)
    colours = fit.stack.colours if target.is_silhouette else _true_colours(target, fit)
    paints = _paints(_inked(tones, colours))
    return Drawing(page, linked_parts(target, fit.stack, paints), paints[0])


def _inked(tones: Tones, colours: Floats) -> Floats:
    return colours if tones.ink is None else np.where(colours, tones.ink, tones.ground)


def _paints(colours: Floats) -> list[Paint]:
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
