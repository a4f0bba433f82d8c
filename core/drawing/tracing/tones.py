"""What kind of picture this is: a pencil sketch, a silhouette or one of many colours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from ovule.core.drawing.grounds import ground_for
from ovule.core.drawing.tracing.kernels import Floats
from ovule.core.drawing.tracing.target import Planes, blurred
from ovule.core.errors import OvuleError

Pixels = NDArray[np.uint8]

_SIDE = 512
_BLANK = 0.05
_HAIRLINE, _BOLD = 0.012, 0.025
"""Widths of a line, as shares of the subject's size."""


class Tones(NamedTuple):
    """`planes` are red, green and blue; or, if there is just one `ink`, how much of it there is."""

    planes: Planes
    ground: Floats
    ink: Floats | None = None
    is_sketch: bool = False


def opaque(picture: Pixels, side: int) -> tuple[Planes, Floats]:
    """An RGBA picture on its ground, at most `side` large, and the usual colour of its border."""
    image = Image.fromarray(picture)
    image.thumbnail((side, side), Image.Resampling.HAMMING, reducing_gap=None)
    planes = _flattened(np.divide(np.asarray(image), 255, dtype=np.float32))
    return planes, _commonest(np.concatenate([planes[0], planes[-1], planes[:, 0], planes[:, -1]]))


def read_tones(picture: Pixels, bold: bool = True) -> Tones:
    """Of an RGBA picture, made smaller if it is large. `bold` thickens the lines of a sketch."""
    planes, ground = opaque(picture, _SIDE)
    offsets = planes - ground.astype(np.float32)
    distances = np.sqrt(np.einsum("ijk,ijk->ij", offsets, offsets))
    if distances.max() < _BLANK:
        raise OvuleError("the picture is blank, so there is nothing to trace")
    ink = _commonest(planes[distances > 0.6 * distances.max()])
    towards = (ink - ground).astype(np.float32)
    coverage = offsets @ towards / max(float(towards @ towards), 1e-9)
    stray = distances**2 - coverage**2 * (towards @ towards) > 0.1**2
    area = (distances > 0.2 * distances.max()).sum()
    if (stray.sum() > 0.03 * area or _eroded(stray).sum() > 0.001 * area) and not _is_grey(planes):
        return Tones(planes, ground)
    if sketch := _sketch(planes, ground, ink, bold):
        return sketch
    # Smooth edges hold every tone in between, but only in a thin line.
    between = _eroded((abs(coverage) > 0.12) & (abs(coverage - 1) > 0.12))
    if between.sum() > 0.002 * (coverage > 0.5).sum():
        return Tones(planes, ground)
    return Tones(
        np.clip(1.2 * coverage - 0.1, 0, 1, dtype=np.float32)[..., np.newaxis], ground, ink
    )


def _flattened(rgba: Planes) -> Planes:
    colours, alpha = rgba[..., :3], rgba[..., 3:]
    if alpha.min() == 1:
        return colours
    return np.asarray(colours * alpha + (1 - alpha) * ground_for(rgba)[:3], np.float32)


def _commonest(colours: Planes) -> Floats:
    bins = (colours * 7.99).astype(int) @ (64, 8, 1)
    return np.asarray(np.median(colours[bins == np.bincount(bins).argmax()], axis=0), np.float64)


def _is_grey(planes: Planes) -> bool:
    """Whether it has one hue throughout, as paper does under any lamp."""
    tints = np.diff(planes[::2, ::2], axis=2).reshape(-1, 2)
    return bool(np.quantile(abs(tints - np.median(tints, axis=0)), 0.999) < 0.08)


def _eroded(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    for _ in range(2):
        mask = (
            mask[1:-1, 1:-1] & mask[:-2, 1:-1] & mask[2:, 1:-1] & mask[1:-1, :-2] & mask[1:-1, 2:]
        )
    return mask


def _sketch(planes: Planes, ground: Floats, ink: Floats, bold: bool) -> Tones | None:
    """Thin lines on paper, however unevenly lit. Ellipses can follow only `bold` ones."""
    grey = planes @ np.full(3, 1 / 3, np.float32)
    if ground.mean() < 0.4 and ink.mean() > ground.mean():
        grey = 1 - grey
    image = Image.fromarray((grey * 255).astype(np.uint8))
    paper = image.reduce(4).filter(ImageFilter.MaxFilter(3)).filter(ImageFilter.BoxBlur(1))
    light = np.asarray(paper.resize(image.size, Image.Resampling.BILINEAR), np.float32) / 255
    if light.min() < 0.55 * light.max() or abs(np.diff(np.asarray(paper, int))).max(initial=0) > 12:
        return None
    darkness = 1 - grey / np.maximum(light, 0.01)
    if darkness.max() < 0.15:
        return None
    lines = darkness > max(0.1, 0.35 * darkness.max())
    if lines.mean() > 0.2 or min(lines.shape) < 64:
        return None
    extent = max(np.ptp(indices) for indices in np.nonzero(lines))
    width = 2.5 * lines.sum() / (np.diff(lines, axis=0).sum() + np.diff(lines, axis=1).sum())
    if width > _HAIRLINE * extent and light.min() > 0.9 * light.max():
        return None
    if bold:
        thick = Image.fromarray(lines.astype(np.uint8))
        for _ in range(round((_BOLD * extent - width) / 2)):
            thick = thick.filter(ImageFilter.MaxFilter(3))
        coverage = np.asarray(thick, np.float32)
    else:
        # Unblurred, a line thinner than a pixel would fall apart into beads.
        soft = blurred(darkness.astype(np.float32), 0.8)
        coverage = (soft / max(1.1 * float(np.median(soft[lines])), 0.08)).clip(0, 1)
    lit = _commonest(planes[light > 0.95 * light.max()])
    ink = _commonest(planes[darkness > 0.8 * darkness.max()])
    return Tones(coverage[..., np.newaxis], lit, ink, is_sketch=True)
