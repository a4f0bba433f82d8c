"""What a picture shows of the plane, and how large it is on a screen or on paper."""

import re
from typing import NamedTuple

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.text import shortened

INCHES = {"in": 1.0, "cm": 1 / 2.54, "mm": 1 / 25.4}
"""How long each unit is."""
PRINT_DPI = 300
"""For a size on paper, unless another is asked for."""

_NUMBER, _UNIT = r"(\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})", r'(px|mm|cm|in|inch|inches|")?'
_SIZE = re.compile(rf"{_NUMBER} ?{_UNIT}(?: ?[x×] ?{_NUMBER} ?{_UNIT})?")
_MARGIN = re.compile(rf"{_NUMBER} ?(?:(%)|{_UNIT})")
_TURNED = re.compile(r"(.+?)(?:[ -](portrait|landscape))?")


class View(NamedTuple):
    """The point at the picture's centre. At zoom 1 the longer side spans −1 to 1."""

    x: float = 0.0
    y: float = 0.0
    zoom: float = 1.0


class Sheet(NamedTuple):
    """A size in "px" or in one of `INCHES`."""

    width: float
    height: float
    unit: str = "px"
    label: str = ""
    turns: bool = False
    """Whether it lies on its side for a wide picture, as paper does."""

    def pixels(self, dpi: float | None = None, aspect: float = 1.0) -> tuple[int, int]:
        """For a picture of that aspect."""
        width, height = (max(1, round(to_pixels(side, self.unit, dpi))) for side in self[:2])
        return (height, width) if self.turns and aspect > 1 else (width, height)


PRESETS = {
    "hd": Sheet(1920, 1080, "px", "Screen (Full HD)"),
    "4k": Sheet(3840, 2160, "px", "Screen (4K)"),
    "phone": Sheet(1290, 2796, "px", "Phone"),
    "phone-large": Sheet(1440, 3200, "px", "Large phone"),
    "9:16": Sheet(1080, 1920, "px", "Story (9:16)"),
    "a6": Sheet(105, 148, "mm", "A6 postcard", turns=True),
    "a5": Sheet(148, 210, "mm", "A5", turns=True),
    "a4": Sheet(210, 297, "mm", "A4", turns=True),
    "a3": Sheet(297, 420, "mm", "A3", turns=True),
    "a2": Sheet(420, 594, "mm", "A2 poster", turns=True),
    "a1": Sheet(594, 841, "mm", "A1 poster", turns=True),
    "a0": Sheet(841, 1189, "mm", "A0 poster", turns=True),
    "letter": Sheet(8.5, 11, "in", "US Letter", turns=True),
    "tabloid": Sheet(11, 17, "in", "US Tabloid", turns=True),
}


def to_pixels(length: float, unit: str, dpi: float | None = None) -> float:
    return length if unit == "px" else length * INCHES[unit] * (dpi or PRINT_DPI)


def size_of(aspect: float, longer_side: int) -> tuple[int, int]:
    """The width and height whose ratio is nearest to `aspect`."""
    shorter_side = max(1, round(longer_side * min(aspect, 1 / aspect)))
    return (longer_side, shorter_side) if aspect >= 1 else (shorter_side, longer_side)


def half_sides(aspect: float) -> tuple[float, float]:
    """How far a page reaches from its centre, across and down."""
    return min(aspect, 1), min(1 / aspect, 1)


def fitted_view(view: View, aspect: float, size: tuple[int, int], crop: bool = False) -> View:
    """Shows at `size` all that `view` shows of a page, or with `crop` nothing but that."""
    if size == size_of(aspect, max(size)):
        return view
    zooms = [side / max(size) / half for side, half in zip(size, half_sides(aspect), strict=True)]
    return view._replace(zoom=view.zoom * (max if crop else min)(zooms))


def parse_sheet(text: str) -> Sheet:
    """From "800", "800x600", "21x29.7cm", "3in", "a3" or "a3-landscape". One length is a square."""
    words = " ".join(text.lower().split())
    if (named := _TURNED.fullmatch(words)) and (sheet := PRESETS.get(named[1].replace(" ", "-"))):
        if not named[2]:
            return sheet
        width, height = sorted(sheet[:2], reverse=named[2] == "landscape")
        return Sheet(width, height, sheet.unit, sheet.label)
    match = _SIZE.fullmatch(words)
    units = {_unit(each) for each in (match[2], match[4]) if each} if match else set()
    if match and len(units) < 2:
        sheet = Sheet(float(match[1]), float(match[3] or match[1]), min(units, default="px"))
        if sheet.unit != "px" or "." not in words:
            if min(sheet[:2]) == 0:
                raise OvuleError(f"{text} is outside the limit of 1 to {limits.PNG_SIDE:,} a side")
            return sheet
    raise OvuleError(
        "takes a number of pixels, or two joined by x, a size in mm, cm or in such as 20x30cm, "
        f"or one of {', '.join(PRESETS)}, not {shortened(text)!r}"
    )


def parse_margin(text: str, size: tuple[int, int], dpi: float | None = None) -> float:
    """The share of the shorter side, from "5%", "0.05", "10mm" or "40px"."""
    match = _MARGIN.fullmatch(" ".join(text.lower().split()))
    if not match or not (match[2] or match[3] or float(match[1]) < 1):
        raise OvuleError(f"takes a unit, as in 5%, 40px, 10mm or 0.5in, not {shortened(text)!r}")
    if not match[3]:
        return float(match[1]) / (100 if match[2] else 1)
    return to_pixels(float(match[1]), _unit(match[3]), dpi) / min(size)


def _unit(word: str) -> str:
    return word if word in ("px", "mm", "cm") else "in"
