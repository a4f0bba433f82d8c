"""The few marks that the diagrams are made of. A point is a complex number, x + yi."""

from base64 import b64encode
from html import escape
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ovule.core.substrate.labels import EXCITES, INHIBITS

MARGIN, LINE, LETTER = 16, 16, 6.4
"""Pixels: around a diagram, between lines of text, and across a letter at a guess."""
GREY = "#8a8f98"


def document(marks: list[str], size: complex, title: str) -> str:
    """On white, so that it can be read in a dark notebook too. The title goes above y = 0."""
    width = max(size.real, LETTER * 1.1 * len(title)) + 2 * MARGIN
    top = MARGIN + 2 * LINE
    height = size.imag + top + MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="sans-serif" font-size="11">'
        '<rect width="100%" height="100%" fill="white"/>'
        f'<text x="{MARGIN}" y="{MARGIN + 10}" font-size="12" fill="#222">{escape(title)}</text>'
        f'<g transform="translate({MARGIN} {top})">{"".join(marks)}</g></svg>'
    )


def text(words: str, at: complex, anchor: str = "middle") -> str:
    place = f'x="{at.real:.1f}" y="{at.imag + 4:.1f}"'
    halo = 'stroke="white" stroke-width="3" paint-order="stroke"'
    return f'<text {place} text-anchor="{anchor}" fill="#444" {halo}>{escape(words)}</text>'


def dot(at: complex, radius: float) -> str:
    place = f'cx="{at.real:.1f}" cy="{at.imag:.1f}"'
    return f'<circle {place} r="{radius:.1f}" fill="white" stroke="#444"/>'


def curve(points: list[complex], colour: str, width: float, dashed: bool = False) -> str:
    """A cubic Bézier curve."""
    start, *rest = [f"{point.real:.1f},{point.imag:.1f}" for point in points]
    dashes = ' stroke-dasharray="4 3"' * dashed
    return (
        f'<path d="M{start}C{" ".join(rest)}" fill="none" stroke="{colour}" '
        f'stroke-width="{width:.2f}" opacity="0.7"{dashes}/>'
    )


def link(points: list[complex], share: float, dashed: bool = False) -> str:
    """`share` is its weight over the strongest one's."""
    return curve(points, EXCITES if share > 0 else INHIBITS, 0.3 + 2.2 * abs(share), dashed)


def across(start: complex, end: complex, rise: float = 0.0) -> list[complex]:
    """A curve from left to right, whose middle is lifted by about `rise`."""
    reach = (end - start).real * (0.25 if rise else 0.5)
    return [start, start + reach - rise * 4j / 3, end - reach - rise * 4j / 3, end]


def heat_map(values: NDArray[np.float64], at: complex, side: int) -> str:
    """White for 0. A matrix that is larger than the square is sampled."""
    rows, columns = [np.arange(2 * side) * count // (2 * side) for count in values.shape]
    shares = values[np.ix_(rows, columns)][..., None] / (abs(values).max() or 1.0)
    positive, negative = [[*bytes.fromhex(colour[1:])] for colour in (EXCITES, INHIBITS)]
    pixels = 255 + abs(shares) * (np.where(shares > 0, positive, negative) - 255)
    box = f'x="{at.real:.0f}" y="{at.imag:.0f}" width="{side}" height="{side}"'
    data = b64encode(png(pixels.astype(np.uint8))).decode()
    return (
        f'<image {box} href="data:image/png;base64,{data}"/>'
        f'<rect {box} fill="none" stroke="{GREY}"/>'
    )


def png(pixels: NDArray[np.uint8]) -> bytes:
    file = BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()
