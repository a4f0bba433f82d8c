"""Numbers, lengths, transforms and view boxes. Text that is none of these raises ValueError."""

import math
import re
from typing import NamedTuple

import numpy as np

from ovule.core.drawing.geometry import rotation, scaling, translation
from ovule.core.drawing.model import Page
from ovule.core.drawing.outlines import Matrix
from ovule.core.errors import OvuleError

NUMBER = r"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?"
LARGEST = 1e15
OUT_OF_RANGE = "it holds a number that is infinite or too large to draw; correct or remove it"
IDENTITY = np.eye(3)
FONT_SIZE = 16.0
FONT_PARTS = "font-style", "font-variant", "font-weight", "font-stretch", "font-size", "font-family"
FONT_WIDTHS = {"normal": 100.0, "condensed": 75.0, "expanded": 125.0}
FONT_WIDTHS |= {"ultra-condensed": 50, "extra-condensed": 62.5, "semi-condensed": 87.5}
FONT_WIDTHS |= {"ultra-expanded": 200, "extra-expanded": 150, "semi-expanded": 112.5}

_LONGEST_TRANSFORM = 2_000
_QUANTITY = re.compile(rf"({NUMBER})(%|[a-zA-Z]*)")
_FUNCTION = re.compile(r"[\s,]*+(\w++)\s*+\(([^()]*+)\)")
_PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96}
_PIXELS |= {"cm": 96 / 2.54, "mm": 96 / 25.4, "q": 96 / 101.6}
_DEGREES = {"": 1, "deg": 1, "grad": 0.9, "rad": 180 / math.pi, "turn": 360}
_SIDES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
_FONT_SIZES = {"xx-small": 9, "x-small": 10, "small": 13, "medium": 16, "large": 18}
_FONT_SIZES |= {"x-large": 24, "xx-large": 32, "xxx-large": 48}
_FONT_STEPS = {"smaller": 1 / 1.2, "larger": 1.2}
_FONT = re.compile(
    r"(?P<before>(?:[\w-]++\s++){0,5}?)"
    rf"(?P<size>{NUMBER}(?:%|(?!deg)[a-z]++)|0|[x-]*+(?:small|large)(?:e?r)?|medium)"
    r"(?:\s*+/\s*+[^\s'\"]++)?(?:\s++|(?=['\"]))(?P<family>.+)",
    re.IGNORECASE | re.DOTALL,
)


class Scale(NamedTuple):
    """What relative lengths are measured against."""

    width: float
    height: float
    font_size: float = FONT_SIZE
    root_font_size: float = FONT_SIZE

    @property
    def diagonal(self) -> float:
        return math.hypot(self.width, self.height) / math.sqrt(2)


def quantity(text: str) -> tuple[float, str]:
    """A number and its unit."""
    match = _QUANTITY.fullmatch(text.strip())
    if not match:
        raise ValueError(text)
    value = float(match[1])
    if abs(value) > LARGEST:
        raise OvuleError(OUT_OF_RANGE)
    return value, match[2].lower()


def _converted(text: str, units: dict[str, float]) -> float:
    value, unit = quantity(text)
    if unit not in units:
        raise ValueError(text)
    return value * units[unit]


def fraction(text: str) -> float:
    return _converted(text, {"": 1, "%": 0.01})


def degrees(text: str) -> float:
    return _converted(text, _DEGREES)


def length(text: str, whole: float, scale: Scale) -> float:
    """In user units; `whole` is what 100% stands for."""
    value, unit = quantity(text)
    if unit in _PIXELS:
        return value * _PIXELS[unit]
    width, height, em = scale.width / 100, scale.height / 100, scale.font_size
    relative = {"%": whole / 100, "em": em, "ex": em / 2, "ch": em / 2, "vw": width, "vh": height}
    relative |= {"vmin": min(width, height), "vmax": max(width, height)}
    return _converted(text, relative | {"rem": scale.root_font_size})


def font_size(text: str, scale: Scale) -> float:
    """`scale` holds the size that is inherited."""
    word, inherited = text.lower(), scale.font_size
    if word in _FONT_STEPS:
        return inherited * _FONT_STEPS[word]
    size = _FONT_SIZES.get(word) or length(text, inherited, scale)
    if not 0 <= size <= LARGEST:
        raise ValueError(text)
    return size


def font_weight(text: str, inherited: float) -> float:
    weights = {"normal": 400, "bold": 700}
    weights["bolder"] = 400 if inherited < 350 else 700 if inherited < 550 else 900
    weights["lighter"] = 100 if inherited < 550 else 400 if inherited < 750 else 700
    return weights.get(text.lower()) or _converted(text, {"": 1})


def font_parts(text: str) -> dict[str, str]:
    """The properties that a `font` shorthand sets. None of them if it is malformed."""
    match = _FONT.fullmatch(text.strip())
    if not match:
        return {}
    parts = dict.fromkeys(FONT_PARTS, "normal")
    for word in match["before"].lower().split():
        if word in ("italic", "oblique"):
            parts["font-style"] = word
        elif word == "small-caps":
            parts["font-variant"] = word
        elif word in ("bold", "bolder", "lighter") or word.isdigit():
            parts["font-weight"] = word
        elif word in FONT_WIDTHS and word != "normal":
            parts["font-stretch"] = word
    return parts | {"font-size": match["size"], "font-family": match["family"]}


def words(text: str) -> list[str]:
    """The quantities in a list, which may run together as in `1-2.5.5`."""
    if _QUANTITY.sub("", text).replace(",", "").strip():
        raise ValueError(text)
    return [value + unit for value, unit in _QUANTITY.findall(text)]


def transform(text: str, scale: Scale) -> Matrix:
    """A transform list, in the attribute's syntax or in that of CSS."""
    if len(text) > _LONGEST_TRANSFORM:
        raise ValueError(text)
    matrix, position = IDENTITY, 0
    while match := _FUNCTION.match(text, position):
        matrix, position = matrix @ _step(match[1].lower(), words(match[2]), scale), match.end()
    if text[position:].strip(" \t\r\n,;") not in ("", "none"):
        raise ValueError(text)
    return matrix


def _step(name: str, arguments: list[str], scale: Scale) -> Matrix:
    def shift(x: str, y: str) -> tuple[float, float]:
        return length(x, scale.width, scale), length(y, scale.height, scale)

    def slope(angle: str) -> float:
        return math.tan(math.radians(degrees(angle)))

    match name, arguments:
        case "matrix", [_, _, _, _, _, _]:
            a, b, c, d, e, f = map(fraction, arguments)
            return np.array([[a, c, e], [b, d, f], [0, 0, 1]])
        case (("translate" | "translatex"), [x]):
            return translation(*shift(x, "0"))
        case "translatey", [y]:
            return translation(*shift("0", y))
        case ("translate", [x, y]) | ("translate3d", [x, y, _]):
            return translation(*shift(x, y))
        case "scale", [both]:
            return scaling(fraction(both), fraction(both), (0, 0))
        case ("scale", [x, y]) | ("scale3d", [x, y, _]):
            return scaling(fraction(x), fraction(y), (0, 0))
        case "scalex", [x]:
            return scaling(fraction(x), 1, (0, 0))
        case "scaley", [y]:
            return scaling(1, fraction(y), (0, 0))
        case (("rotate" | "rotatez"), [angle]):
            return rotation(degrees(angle), (0, 0))
        case "rotate", [angle, x, y]:
            return rotation(degrees(angle), shift(x, y))
        case (("skew" | "skewx"), [x]):
            return np.array([[1, slope(x), 0], [0, 1, 0], [0, 0, 1]])
        case "skewy", [y]:
            return np.array([[1, 0, 0], [slope(y), 1, 0], [0, 0, 1]])
        case "skew", [x, y]:
            return np.array([[1, slope(x), 0], [slope(y), 1, 0], [0, 0, 1]])
        case "translatez", [_]:
            return IDENTITY
    raise ValueError(name)


def origin(text: str, scale: Scale) -> tuple[float, float]:
    """A `transform-origin`, from the corner of a box of the scale's size."""
    x, y, *_ = *text.lower().replace(",", " ").split(), "center"
    if x in ("top", "bottom") or y in ("left", "right"):
        x, y = y, x
    x, y = _SIDES.get(x, x), _SIDES.get(y, y)
    return length(x, scale.width, scale), length(y, scale.height, scale)


def view_box(text: str) -> Page:
    x, y, width, height = (_converted(word, {"": 1, "px": 1}) for word in words(text))
    if min(width, height) < 1 / LARGEST:
        raise ValueError(text)
    return Page(x, y, width, height)


def fitting(box: Page, port: Page, aspect: str) -> Matrix:
    """The map that shows a view box in a viewport, as `preserveAspectRatio` asks."""
    sx, sy = port.width / box.width, port.height / box.height
    if "none" not in aspect:
        sx = sy = max(sx, sy) if "slice" in aspect else min(sx, sy)
    across = 0 if "xMin" in aspect else 1 if "xMax" in aspect else 0.5
    down = 0 if "YMin" in aspect else 1 if "YMax" in aspect else 0.5
    dx = port.x - box.x * sx + across * (port.width - box.width * sx)
    dy = port.y - box.y * sy + down * (port.height - box.height * sy)
    return np.array([[sx, 0, dx], [0, sy, dy], [0, 0, 1]])
