"""Ovule's `data-*` attributes, as people type them."""

import re
from collections.abc import Callable
from typing import Literal, TypeVar
from xml.etree.ElementTree import Element

from ovule.core.drawing.model import PLAIN, Axis, Point, Regularity, Repeat
from ovule.core.drawing.svg import values
from ovule.core.drawing.svg.report import ChangeReport, Departure, label_of
from ovule.core.drawing.svg.values import Scale
from ovule.core.errors import OvuleError
from ovule.core.text import shortened

_T = TypeVar("_T")
_KEYS = "mirror", "repeat", "spacing", "count", "wave", "radial", "centre", "softness"
_ATTRIBUTES = {f"data-{key}": key for key in _KEYS} | {"data-center": "centre"}
_OFF = "", "none", "no", "off", "false"
_LONGEST = 200
_MIRRORS: dict[str, Literal["x", "y", "xy"]] = {"x": "x", "y": "y", "xy": "xy", "yx": "xy"}
_MIRRORS["both"] = "xy"
_AXES: dict[str, Axis] = {"x": "x", "y": "y", "horizontal": "x", "vertical": "y"}
_WAVES: dict[str, Literal["saw", "sine"]] = {"saw": "saw", "sawtooth": "saw"}
_WAVES |= {"sine": "sine", "sin": "sine"}


class Annotations:
    """Those written on one element. `root` is the size of the root viewBox."""

    def __init__(self, element: Element, root: Scale, stretch: Point) -> None:
        self._element, self._root, self._stretch = element, root, stretch
        self._given = {
            _ATTRIBUTES[name.lower()]: text.strip().lower()
            for name, text in element.items()
            if name.lower() in _ATTRIBUTES and text.strip().lower() not in _OFF
        }

    def __bool__(self) -> bool:
        return bool(self._given)

    @property
    def copies(self) -> bool:
        return any(key in self._given for key in ("mirror", "repeat", "radial"))

    def softness(self, inherited: float) -> float:
        found = self._read("softness", _share, "a number from 0 to 1")
        return inherited if found is None else found

    def regularity(
        self, report: ChangeReport, usual_spacing: Callable[[Axis], float]
    ) -> Regularity:
        if not self._given:
            return PLAIN
        mirror = self._read("mirror", _mirror, "x, y or xy")
        radial = self._read("radial", _count, "a whole number of copies, 1 or more")
        centre = self._read("centre", self._point, 'two numbers, such as "100 80"')
        axis = self._read("repeat", _AXES.__getitem__, "x or y")
        idle = [] if axis else ["spacing", "count", "wave"]
        idle += [] if mirror or radial else ["centre"]
        for key in idle:
            if key in self._given:
                report.add(Departure.ANNOTATION, f"data-{key} on {label_of(self._element)}")
        repeat = self._repeat(axis, usual_spacing) if axis else None
        return Regularity(repeat, mirror or "", radial or 1, centre)

    def _repeat(self, axis: Axis, usual_spacing: Callable[[Axis], float]) -> Repeat:
        def spacing(text: str) -> float:
            distance = self._length(text, "xy".index(axis))
            if distance <= 0:
                raise ValueError(text)
            return distance

        return Repeat(
            axis,
            self._read("spacing", spacing, "a distance above 0") or usual_spacing(axis),
            self._read("count", _count, "a whole number of copies, 1 or more"),
            self._read("wave", _WAVES.__getitem__, "saw or sine") or "saw",
        )

    def _length(self, text: str, axis: int) -> float:
        return (
            values.length(text.replace(" ", ""), self._root[axis], self._root) * self._stretch[axis]
        )

    def _point(self, text: str) -> Point:
        x, y = values.words(text.strip("()").replace(";", " "))
        return self._length(x, 0), self._length(y, 1)

    def _read(self, key: str, parse: Callable[[str], _T], expected: str) -> _T | None:
        text = self._given.get(key)
        try:
            if text and len(text) > _LONGEST:
                raise ValueError(text)
            return None if text is None else parse(text)
        except (ValueError, KeyError):
            where = f'data-{key}="{shortened(text or "")}" on {label_of(self._element)}'
            raise OvuleError(f"{where} should be {expected}") from None


def aliases_of(element: Element) -> tuple[str, ...]:
    """Further names for a part, one on each line."""
    return tuple(filter(None, element.get("data-aliases", "").split("\n")))


def turns_of(root: Element) -> int:
    """How many sheets the drawing starts as a field."""
    given = [text.strip() for name, text in root.items() if name.lower() == "data-turns"]
    if not given or given[0].lower() in _OFF:
        return 1
    try:
        return _count(given[0][:_LONGEST])
    except ValueError:
        where = f'data-turns="{shortened(given[0])}"'
        raise OvuleError(f"{where} should be a whole number of sheets, 1 or more") from None


def _mirror(text: str) -> Literal["x", "y", "xy"]:
    return _MIRRORS[re.sub(r"[\s,+]", "", text)]


def _count(text: str) -> int:
    number, unit = values.quantity(text)
    if unit or number < 1 or not number.is_integer():
        raise ValueError(text)
    return int(number)


def _share(text: str) -> float:
    share = values.fraction(text.replace(",", "."))
    if not 0 <= share <= 1:
        raise ValueError(text)
    return share
