"""The filters that the model can say: blurs, shadows, floods and changes of colour.

A filter is followed in outline, without pixels: each result is a stack of copies of the element.
"""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

from ovule.core.drawing.model import BLACK, Page, Paint
from ovule.core.drawing.polygons import grown
from ovule.core.drawing.svg import values
from ovule.core.drawing.svg.colours import faded
from ovule.core.drawing.svg.placement import Attributes
from ovule.core.drawing.svg.style import Style
from ovule.core.srgb import from_linear

_CSS_FUNCTION = re.compile(r"(blur|drop-shadow)\((.*)\)")
_CSS_WORD = re.compile(r"[^\s(]+(?:\([^()]*\))?")
_NUMBER_START = "+-.0123456789"
_SAME_COLOURS = tuple(float(k % 6 == 0) for k in range(20))
_MOST_STEPS = 60
_MOST_COPIES = 8
UNEVEN_BLUR = 2.0
_FAINT_BEYOND = 1.9
"""In deviations. Editors cut a blur off about here, where there is next to nothing to cut."""


class FilterCopy(NamedTuple):
    """The element, moved and blurred. An `inner` one shows on the element where the copy is not."""

    paint: Paint | None = None
    shift: complex = 0j
    blur: float = 0.0
    inner: bool = False
    hard: bool = False  # made opaque wherever the element has any paint
    cut: "FilterCopy | None" = None  # it does not show where that one does
    flood: bool = False  # not the element, but `paint` all over the filter's region
    colours: tuple[float, ...] = ()  # a colour matrix, row by row
    linear: bool = False  # whether that acts on linear light


class Filter(NamedTuple):
    """Copies from the bottom up, and the region that cuts them off, if it does."""

    copies: tuple[FilterCopy, ...] = (FilterCopy(),)
    region: Page | None = None


_Result = tuple[FilterCopy, ...] | Paint  # a paint is a flood


def read_filter(style: Style, box: Callable[[], Page]) -> Filter | None:
    """In the element's coordinates; None if it does anything else."""
    try:
        if css := _css_copies(style):
            return Filter(css)
        element = style.source.document.referenced(style.text("filter"))
        if element is None or element.tag != "filter" or not 0 < len(element) <= _MOST_STEPS:
            return None
        style.source.characters.spend(500 * len(element))
        bounds, units = box(), element.get("primitiveUnits") == "objectBoundingBox"
        own = style.source.style_in_place(element, style.scale)
        copies = _followed(own, complex(*bounds[2:]) if units else 1 + 1j)
    except ValueError:
        return None
    given = Attributes(element.attrib, style.scale, style.source.report)
    region = given.region("filterUnits", lambda: bounds, "-10%", "120%")
    if any(each.flood for each in copies):
        return Filter(copies, region)
    outer = [each for each in copies if not each.inner]
    reach = max((_FAINT_BEYOND * each.blur + abs(each.shift) for each in outer), default=0)
    needed = grown(bounds, reach - 0.01 * min(bounds[2:]))
    holds = all(0 <= needed[k] - region[k] <= region[k + 2] - needed[k + 2] for k in (0, 1))
    return Filter(copies, None if holds or not any(bounds) else region)


def _css_copies(style: Style) -> tuple[FilterCopy, ...] | None:
    if not (css := _CSS_FUNCTION.fullmatch(style.word("filter")[:200])):
        return None
    if css[1] == "blur":
        return (FilterCopy(blur=abs(values.length(css[2], 0, style.scale))),)
    words = _CSS_WORD.findall(css[2])
    lengths = [values.length(each, 0, style.scale) for each in words if each[0] in _NUMBER_START]
    (colour,) = [each for each in words if each[0] not in _NUMBER_START] or ["currentcolor"]
    dx, dy, blur = lengths if len(lengths) == 3 else [*lengths, 0]
    if (paint := style.colour(colour)) is None:
        raise ValueError(colour)
    return FilterCopy(paint, complex(dx, dy), abs(blur)), FilterCopy()


def _followed(own: Style, unit: complex) -> tuple[FilterCopy, ...]:
    last: _Result = (FilterCopy(),)
    results: dict[str, _Result] = {"SourceGraphic": last, "SourceAlpha": (FilterCopy(BLACK),)}
    for element in own.element:
        if element.tag.startswith("fe"):
            names = [element.get("in", ""), element.get("in2", "")]
            if element.tag == "feMerge":
                names = [node.get("in", "") for node in element.findall("feMergeNode")][::-1]
            last = _step(own.child(element), [results.get(name, last) for name in names], unit)
            if len(last) > _MOST_COPIES:
                raise ValueError(element.tag)
            results[element.get("result") or "-"] = last
    return _layers(last)


def _layers(result: _Result) -> tuple[FilterCopy, ...]:
    if isinstance(result, Paint):
        return (FilterCopy(result, flood=True),) if result.alpha else ()
    return result


def _copies(result: _Result) -> tuple[FilterCopy, ...]:
    """Of the element alone."""
    if any(each.flood for each in _layers(result)):
        raise ValueError("a flood")
    return _layers(result)


def _step(style: Style, inputs: list[_Result], unit: complex) -> _Result:
    """`inputs` are listed from the top down."""
    tag, given = style.element.tag, style.element.get

    def numbers(name: str, default: str = "0") -> list[float]:
        return [values.fraction(each) for each in values.words(given(name, default)[:999])] or [0]

    def moved(copies: tuple[FilterCopy, ...], default: str) -> tuple[FilterCopy, ...]:
        shift = complex(
            numbers("dx", default)[0] * unit.real, numbers("dy", default)[0] * unit.imag
        )
        deviations = numbers("stdDeviation", default)
        low, high = sorted((deviations[0] * unit.real, deviations[-1] * unit.imag))
        if high > UNEVEN_BLUR * low or any(each.inner or each.cut for each in copies):
            raise ValueError(tag)
        blur = math.sqrt(low * high)
        return tuple(
            c._replace(shift=c.shift + shift, blur=math.hypot(c.blur, blur)) for c in copies
        )

    def coloured(copies: tuple[FilterCopy, ...], paint: Paint) -> tuple[FilterCopy, ...]:
        return tuple(
            c._replace(paint=faded(paint, (c.paint or BLACK).alpha), colours=()) for c in copies
        )

    flood = faded(style.colour(style.text("flood-color")) or BLACK, style.opacity("flood-opacity"))
    operator = given("operator", "over") if tag == "feComposite" else given("mode", "normal")
    match tag, operator, inputs:
        case "feFlood", _, _ if not any(map(given, ("x", "y", "width", "height"))):
            return flood
        case (("feGaussianBlur" | "feOffset"), _, [first, _]):
            return moved(_copies(first), "0")
        case "feDropShadow", _, [first, _]:
            return coloured(moved(_copies(first), "2"), flood) + _copies(first)
        case (("feMerge" | "feBlend" | "feComposite"), ("normal" | "over"), _):
            return tuple(copy for each in inputs[::-1] for copy in _layers(each))
        case "feComposite", "in", [Paint() as paint, second]:
            return coloured(_copies(second), paint)
        case "feComposite", _, [(FilterCopy() as copy,), (FilterCopy(shift=0, blur=0) as whole,)]:
            if any(each.flood or each.inner or each.cut for each in (copy, whole)):
                raise ValueError(tag)
            if operator == "out":
                return (copy._replace(cut=whole),)
            weights = [numbers(f"k{k}")[0] for k in range(1, 5)]
            if operator == "arithmetic" and weights == [0, -1, 1, 0]:
                return (copy._replace(paint=BLACK, inner=True),)
        case "feColorMatrix", _, [first, _] if given("type", "matrix") == "matrix":
            rows, linear = numbers("values"), style.word("color-interpolation-filters") != "srgb"
            if tuple(rows) == _SAME_COLOURS:
                return _layers(first)
            if len(rows) == 20 and not any(rows[k] for k in range(20) if k not in (4, 9, 14, 18)):
                red, green, blue, alpha = (min(max(rows[k], 0), 1) for k in (4, 9, 14, 18))
                if linear:
                    red, green, blue = (float(from_linear(each)) for each in (red, green, blue))
                copies = coloured(_copies(first), Paint(red, green, blue, alpha))
                return tuple(each._replace(hard=each.hard or rows[18] > 10) for each in copies)
            keeps_opacity = tuple(rows[15:]) == _SAME_COLOURS[15:] and not any(rows[3:15:5])
            if keeps_opacity and not any(each.colours for each in _layers(first)):
                return tuple(c._replace(colours=tuple(rows), linear=linear) for c in _layers(first))
    raise ValueError(tag)
