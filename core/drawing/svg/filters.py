"""The filters that the model can say: blurs, drop shadows and inner shadows.

A filter is followed in outline, without pixels: each result is a stack of copies of the element.
"""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from ovule.core.drawing.geometry import translation
from ovule.core.drawing.model import BLACK, WHITE, Ellipse, Group, Item, Oval, Page, Paint, rebuilt
from ovule.core.drawing.outlines import Matrix
from ovule.core.drawing.polygons import grown
from ovule.core.drawing.shapes import box_around, reach_of, transformed_items
from ovule.core.drawing.svg import values
from ovule.core.drawing.svg.colours import faded
from ovule.core.drawing.svg.paints import repainted
from ovule.core.drawing.svg.placement import Attributes, scale_of
from ovule.core.drawing.svg.style import Style
from ovule.core.srgb import from_linear

_CSS_BLUR = re.compile(r"blur\(([^()]*)\)")
_MOST_STEPS = 60
_MOST_COPIES = 8
_UNEVEN = 2.0
_FAINT_BEYOND = 1.9
"""In deviations. Editors cut a blur off about here, where there is next to nothing to cut."""


class FilterCopy(NamedTuple):
    """The element, moved and blurred. An `inner` one shows on the element where the copy is not."""

    paint: Paint | None = None
    shift: complex = 0j
    blur: float = 0.0
    inner: bool = False
    hard: bool = False  # made opaque wherever the element has any paint


class Filter(NamedTuple):
    """Copies from the bottom up, and the region that cuts them off, if it does."""

    copies: tuple[FilterCopy, ...] = (FilterCopy(),)
    region: Page | None = None


_Result = tuple[FilterCopy, ...] | Paint  # a paint is a flood


def read_filter(style: Style, box: Callable[[], Page]) -> Filter | None:
    """In the element's coordinates; None if it does anything else."""
    try:
        if css := _CSS_BLUR.fullmatch(style.word("filter")):
            return Filter((FilterCopy(blur=abs(values.length(css[1], 0, style.scale))),))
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
    outer = [each for each in copies if not each.inner]
    reach = max((_FAINT_BEYOND * each.blur + abs(each.shift) for each in outer), default=0)
    needed = grown(bounds, reach - 0.01 * min(bounds[2:]))
    holds = all(0 <= needed[k] - region[k] <= region[k + 2] - needed[k + 2] for k in (0, 1))
    return Filter(copies, None if holds or not any(bounds) else region)


def filtered(items: tuple[Item, ...], copy: FilterCopy, matrix: Matrix) -> tuple[Item, ...]:
    """One copy of the items, which `matrix` has taken onto the page."""
    paint, blur, moved = copy.paint, copy.blur * scale_of(matrix), items
    if copy.shift:
        shift = matrix[:2, :2] @ (copy.shift.real, copy.shift.imag)
        moved = transformed_items(items, translation(*shift))
    if blur:
        moved = rebuilt(moved, lambda each: replace(each, blur=math.hypot(each.blur, blur)))
    if paint is None:
        return moved

    def shadow(of: tuple[Item, ...], colour: Paint) -> tuple[Item, ...]:
        flat = repainted(of, lambda old: colour._replace(alpha=1.0 if copy.hard else old.alpha))
        return rebuilt(flat, lambda each: replace(each, name=f"{each.name} shadow".strip()))

    mask: tuple[Item, ...] = ()
    if copy.inner:
        box = box_around(items, reach_of)
        cover = Ellipse(Oval(*box.centre, *[max(box[2:])] * 2), WHITE)
        mask, moved = (cover, *shadow(moved, BLACK)), items
    shown = shadow(moved, paint)
    if len(shown) == 1 and not (mask and shown[0].mask):
        (only,) = shown
        return (replace(only, opacity=only.opacity * paint.alpha, mask=mask or only.mask),)
    return (Group(shown, paint.alpha, name="shadow", mask=mask),)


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
    return _copies(last)


def _copies(result: _Result) -> tuple[FilterCopy, ...]:
    if not isinstance(result, Paint):
        return result
    if result.alpha:
        raise ValueError("a flood")
    return ()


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
        if high > _UNEVEN * low or any(each.inner for each in copies):
            raise ValueError(tag)
        blur = math.sqrt(low * high)
        return tuple(
            c._replace(shift=c.shift + shift, blur=math.hypot(c.blur, blur)) for c in copies
        )

    def coloured(copies: tuple[FilterCopy, ...], paint: Paint) -> tuple[FilterCopy, ...]:
        return tuple(c._replace(paint=faded(paint, (c.paint or BLACK).alpha)) for c in copies)

    flood = faded(style.colour(style.text("flood-color")) or BLACK, style.opacity("flood-opacity"))
    operator = given("operator", "over") if tag == "feComposite" else given("mode", "normal")
    match tag, operator, inputs:
        case "feFlood", _, _:
            return flood
        case (("feGaussianBlur" | "feOffset"), _, [first, _]):
            return moved(_copies(first), "0")
        case "feDropShadow", _, [first, _]:
            return coloured(moved(_copies(first), "2"), flood) + _copies(first)
        case (("feMerge" | "feBlend" | "feComposite"), ("normal" | "over"), _):
            return tuple(copy for each in inputs[::-1] for copy in _copies(each))
        case "feComposite", "in", [Paint() as paint, second]:
            return coloured(_copies(second), paint)
        case "feComposite", "out", [(FilterCopy() as copy,), (FilterCopy(shift=0, blur=0),)]:
            return (copy,)  # What is cut from a drop shadow lies under the element.
        case "feComposite", "arithmetic", [(FilterCopy() as copy,), (FilterCopy(shift=0, blur=0),)]:
            if [numbers(f"k{k}")[0] for k in range(1, 5)] == [0, -1, 1, 0]:
                return (copy._replace(paint=BLACK, inner=True),)
        case "feColorMatrix", _, [first, _] if given("type", "matrix") == "matrix":
            rows = numbers("values")
            if len(rows) == 20 and not any(rows[k] for k in range(20) if k not in (4, 9, 14, 18)):
                red, green, blue, alpha = (min(max(rows[k], 0), 1) for k in (4, 9, 14, 18))
                if style.word("color-interpolation-filters") != "srgb":
                    red, green, blue = (float(from_linear(each)) for each in (red, green, blue))
                copies = coloured(_copies(first), Paint(red, green, blue, alpha))
                return tuple(each._replace(hard=each.hard or rows[18] > 10) for each in copies)
    raise ValueError(tag)
