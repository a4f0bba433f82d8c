"""Where things land: the page, nested viewports, transforms and boxes."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from xml.etree.ElementTree import Element

from ovule.core.drawing.geometry import scaling, translation
from ovule.core.drawing.model import Page, Point
from ovule.core.drawing.outlines import Matrix, Outline, Subpath
from ovule.core.drawing.polygons import bounds
from ovule.core.drawing.svg import values
from ovule.core.drawing.svg.geometries import SHAPES, Geometries
from ovule.core.drawing.svg.report import ChangeReport, Departure
from ovule.core.drawing.svg.style import Style
from ovule.core.drawing.svg.values import IDENTITY, Scale
from ovule.core.errors import OvuleError
from ovule.core.text import shortened

if TYPE_CHECKING:
    from ovule.core.drawing.svg.text import Lettering, Typesetter

UNSIZED = Page(0.0, 0.0, 300.0, 150.0)

_T = TypeVar("_T")


class PageLayout(NamedTuple):
    """The page and the root viewBox. `stretch` is not 1 only if the viewBox is shown distorted."""

    page: Page
    box: Page
    stretch: Point = (1.0, 1.0)
    pixel: float = 1.0


class Attributes(NamedTuple):
    """Those that are no part of a style. One that cannot be read counts as absent."""

    given: Mapping[str, str]
    scale: Scale
    report: ChangeReport

    def text(self, name: str, default: str = "") -> str:
        return self.given.get(name, default).strip()

    def read(self, name: str, parse: Callable[[str], _T], default: str) -> _T:
        try:
            return parse(self.text(name, default))
        except ValueError:
            self.report.add(Departure.UNREADABLE, f'{name}="{shortened(self.text(name))}"')
            return parse(default)

    def length(self, name: str, default: str, whole: float | None = None) -> float:
        whole = self.scale.diagonal if whole is None else whole
        return self.read(name, partial(values.length, whole=whole, scale=self.scale), default)

    def point(self, x: str, y: str, *defaults: str) -> complex:
        return complex(*map(self.length, (x, y), defaults, self.scale))

    def transform(self, name: str) -> Matrix:
        if name not in self.given:
            return IDENTITY
        return self.read(name, lambda text: values.transform(text, self.scale), "")

    def view_box(self) -> Page | None:
        return view_box_of(self.given)

    def in_box(self) -> "Attributes":
        """With lengths as shares of a box."""
        return self._replace(scale=Scale(1, 1))

    def region(self, units: str, box: Callable[[], Page], start: str, size: str) -> Page:
        """That of a mask, filter or pattern, by default in shares of its user's box."""
        given, (x, y, across, down) = self, Page(0, 0, 1, 1)
        if self.text(units) != "userSpaceOnUse":
            given, (x, y, across, down) = self.in_box(), box()
        at, extent = given.point("x", "y", start, start), given.point("width", "height", size, size)
        return Page(
            x + at.real * across, y + at.imag * down, extent.real * across, extent.imag * down
        )


def onto_box(box: Page) -> Matrix:
    """From the unit square."""
    return translation(box.x, box.y) @ scaling(box.width, box.height, (0, 0))


def scale_of(matrix: Matrix) -> float:
    """How much it enlarges, on average. Rounding keeps a turn from changing a length."""
    (a, b, _), (c, d, _) = matrix[:2].tolist()
    return float(f"{math.sqrt(abs(a * d - b * c)):.13g}")


def is_flat(matrix: Matrix) -> bool:
    """Whether it leaves no area."""
    (a, b, x), (c, d, y) = matrix[:2].tolist()
    if not all(abs(each) <= values.LARGEST for each in (a, b, c, d, x, y)):
        raise OvuleError(values.OUT_OF_RANGE)
    return bool(abs(a * d - b * c) <= max(1e-12 * (a * a + b * b + c * c + d * d), 1e-60))


def view_box_of(element: Element | Mapping[str, str]) -> Page | None:
    text = element.get("viewBox") or element.get("viewbox", "")
    try:
        return values.view_box(text[:200])
    except ValueError:
        return None


def layout_of(root: Style) -> PageLayout | None:
    """None when the file does not say how large it is."""
    box = view_box_of(root.element)
    width, height = (
        math.nan if root.text(side).endswith("%") else root.length(side, math.nan)
        for side in ("width", "height")
    )
    if width < 1 / values.LARGEST or height < 1 / values.LARGEST:
        raise OvuleError("its page has no area; give it a width and a height above 0")
    if math.isnan(width + height):
        return box and PageLayout(box, box)
    port = Page(0.0, 0.0, width, height)
    if box is None:
        return PageLayout(port, port)
    if math.isclose(width * box.height, height * box.width, rel_tol=1e-5):
        return PageLayout(box, box, pixel=box.width / width)
    shown = values.fitting(box, port, root.element.get("preserveAspectRatio", ""))
    (sx, _, dx), (_, sy, dy) = shown[:2].tolist()
    page = Page(-dx / sx + 0.0, -dy / sx + 0.0, width / sx, height / sx)
    stretch = sy / sx
    box = box._replace(y=box.y * stretch, height=box.height * stretch)
    return PageLayout(page, box, (1.0, stretch), 1 / sx)


def viewport_of(style: Style, user: Style | None) -> tuple[Page, Matrix, Scale]:
    """A nested <svg> or a <symbol>: its viewport, the map into it and its own scale."""
    scale = style.scale
    width, height = style.length("width", scale.width), style.length("height", scale.height)
    if user:
        width, height = user.length("width", width), user.length("height", height)
    port = Page(style.length("x"), style.length("y"), width, height)
    box = view_box_of(style.element)
    if box is None:
        return port, translation(port.x, port.y), scale._replace(width=width, height=height)
    matrix = values.fitting(box, port, style.element.get("preserveAspectRatio", ""))
    return port, matrix, scale._replace(width=box.width, height=box.height)


class Placement:
    def __init__(self, geometries: Geometries) -> None:
        self._geometries = geometries
        self._typesetter: Typesetter | None = None

    def lettering(self, style: Style) -> "Lettering":
        # Imported late: most drawings have no text.
        from ovule.core.drawing.svg.text import Typesetter

        self._typesetter = self._typesetter or Typesetter(style.source, self._followed)
        return self._typesetter.set(style)

    def _followed(self, style: Style) -> list[Subpath]:
        """The path that a <textPath> refers to."""
        if style.element.tag not in SHAPES:
            return []
        matrix = self.transform(style)
        return [each.mapped(matrix) for each in self._geometries.of(style).subpaths]

    def transform(self, style: Style) -> Matrix:
        """From the element's coordinates to its parent's."""
        separate = [name for name in ("translate", "rotate", "scale") if style.has(name)]
        if not separate and not style.has("transform"):
            return IDENTITY
        box = Page(0, 0, style.scale.width, style.scale.height)
        if style.word("transform-box") not in ("", "view-box"):
            box = self.box(style)
        scale, matrix = style.scale._replace(width=box.width, height=box.height), IDENTITY
        for name in separate:
            step = f"{name}({{}})".format
            matrix = matrix @ style.read(name, lambda t: values.transform(step(t), scale), IDENTITY)  # noqa: B023
        matrix = matrix @ style.read("transform", lambda t: values.transform(t, scale), IDENTITY)
        x, y = style.read("transform-origin", lambda text: values.origin(text, scale), (0.0, 0.0))
        x, y = x + box.x, y + box.y
        return translation(x, y) @ matrix @ translation(-x, -y) if x or y else matrix

    def box(self, style: Style) -> Page:
        """The upright box round an element's geometry, in its own coordinates."""
        if style.element.tag == "text":
            return self.lettering(style).box
        found = [
            each for _, outline, _ in self.outlines(style, IDENTITY) for each in outline.polygons
        ]
        return bounds(found) if found else Page(0, 0, 0, 0)

    def outlines(self, style: Style, matrix: Matrix) -> Iterator[tuple[Style, Outline, Matrix]]:
        """Of each shape in an element: its style, its outline, and the map that placed that."""
        element = style.element
        style.source.characters.spend(500)
        if element.tag in SHAPES:
            if (subpaths := self._geometries.of(style).subpaths) and not is_flat(matrix):
                style.source.characters.spend(sum(100 + len(each.polygon) for each in subpaths))
                outline = Outline(subpaths, style.word("clip-rule") == "evenodd")
                yield style, outline.mapped(matrix), matrix
            return
        if element.tag == "text" and not is_flat(matrix):
            lettering = self.lettering(style)
            style.source.report.add_once(lettering.changes)
            for run in lettering.runs:
                style.source.characters.spend(100 * len(run.subpaths))
                yield style, Outline(tuple(run.subpaths)).mapped(matrix), matrix
        if element.tag == "use":
            matrix = matrix @ translation(style.length("x"), style.length("y"))
        for child in style.source.document.content(element):
            if child.tag in SHAPES or child.tag in ("g", "a", "use", "text"):
                inner = style.child(child)
                if inner.word("display") != "none":
                    yield from self.outlines(inner, matrix @ self.transform(inner))
