"""An element's fill and stroke: colours, gradients and patterns."""

import math
from collections.abc import Callable, Iterable
from xml.etree.ElementTree import Element

import numpy as np
from msgspec.structs import replace

from ovule.core.drawing.geometry import affine_of, scaling, translation
from ovule.core.drawing.model import (
    BLACK,
    Fill,
    Gradient,
    Group,
    Item,
    Page,
    Paint,
    Stop,
    Tiles,
    rebuilt,
)
from ovule.core.drawing.svg import values
from ovule.core.drawing.svg.colours import faded
from ovule.core.drawing.svg.document import split_url
from ovule.core.drawing.svg.placement import Attributes, is_flat, onto_box, scale_of
from ovule.core.drawing.svg.report import Departure, label_of
from ovule.core.drawing.svg.style import Style
from ovule.core.drawing.svg.surroundings import PaintContext, ReadInset, Surroundings
from ovule.core.text import shortened

_JUST_OUTSIDE = 1.02
_GRADIENTS = "linearGradient", "radialGradient"
_LONGEST_CHAIN = 20


def repainted(items: Iterable[Item], change: Callable[[Paint], Paint]) -> tuple[Item, ...]:
    """With every colour changed, but for those of masks."""

    def changed(fill: Fill | None) -> Fill | None:
        if isinstance(fill, Gradient):
            return replace(fill, stops=tuple(Stop(at, change(paint)) for at, paint in fill.stops))
        if isinstance(fill, Tiles):
            return replace(fill, items=repainted(fill.items, change))
        return fill and change(fill)

    return rebuilt(items, lambda s: replace(s, fill=changed(s.fill), stroke=changed(s.stroke)))


class PaintReader:
    def __init__(self, read_inset: ReadInset) -> None:
        self._read_inset = read_inset
        self._stops: dict[Element, list[Stop]] = {}

    def read(self, name: str, user: PaintContext, around: Surroundings) -> Fill | None:
        """The `fill` or the `stroke`; None if it is invisible."""
        opacity = user.style.opacity(f"{name}-opacity")
        while user.style.word(name) in ("context-fill", "context-stroke"):
            if user.outer is None:
                return None
            name, user = user.style.word(name).removeprefix("context-"), user.outer
        style = user.style
        text = style.text(name, "black" if name == "fill" else "none")
        if text.lower() == "none" or opacity == 0:
            return None
        if text[:4].lower() != "url(":
            if (paint := style.colour(text)) is None:
                style.source.report.add(Departure.UNREADABLE, f'{name}="{shortened(text)}"')
        elif (server := style.source.document.referenced(text)) is None:
            fallback = split_url(text)[1]
            if (paint := style.colour(fallback)) is None and not fallback:
                style.source.report.add(Departure.MISSING, label_of(style.element))
        elif server.tag in _GRADIENTS:
            return self._gradient(server, user, opacity)
        elif server.tag == "pattern" and server not in around.within:
            return self._tiles(server, user, around, opacity)
        else:
            paint = style.colour(split_url(text)[1])
        return faded(paint, opacity) if paint and paint.alpha else None

    def _gradient(self, element: Element, user: PaintContext, opacity: float) -> Fill | None:
        given, holder = _inherited(element, user.style, _GRADIENTS)
        if holder not in self._stops:
            self._stops[holder] = _stops(user.style.source.style_in_place(holder, user.style.scale))
        user.style.source.characters.spend(100 * len(self._stops[holder]))
        stops = [Stop(at, faded(paint, opacity)) for at, paint in self._stops[holder]]
        if not any(stop.paint.alpha for stop in stops):
            return None
        if len({stop.paint for stop in stops}) == 1:
            return stops[0].paint
        matrix = user.matrix
        if given.text("gradientUnits") != "userSpaceOnUse":
            matrix, given = matrix @ onto_box(user.box()), given.in_box()
        matrix = matrix @ given.transform("gradientTransform")
        if is_flat(matrix):
            return None
        focus, radial = 0j, element.tag == "radialGradient"
        if radial:
            start, axis = given.point("cx", "cy", "50%", "50%"), complex(given.length("r", "50%"))
            if axis.real > 0:
                # A focal circle is a slice of the cone from a focus that lies further out.
                inner = min(max(given.length("fr", "0") / axis.real, 0), 0.999)
                centre = given.point("fx", "fy", repr(start.real), repr(start.imag))
                focus = (centre - start) / axis / (1 - inner)
                if abs(focus) > _JUST_OUTSIDE:
                    user.style.source.report.add(Departure.FOCUS, label_of(user.style.element))
                stops = [Stop(inner + at * (1 - inner), paint) for at, paint in stops]
        else:
            start = given.point("x1", "y1", "0", "0")
            axis = given.point("x2", "y2", "100%", "0") - start
        own = [[axis.real, -axis.imag, start.real], [axis.imag, axis.real, start.imag], [0, 0, 1]]
        if is_flat(frame := matrix @ np.array(own)) or (radial and axis.real < 0):
            return stops[-1].paint
        gradient = Gradient(tuple(stops), affine_of(frame), radial, (focus.real, focus.imag))
        spread = given.text("spreadMethod")
        return replace(gradient, spread=spread) if spread in ("repeat", "reflect") else gradient

    def _tiles(
        self, element: Element, user: PaintContext, around: Surroundings, opacity: float
    ) -> Tiles | None:
        given, holder = _inherited(element, user.style, ("pattern",))
        tile = given.region("patternUnits", user.box, "0", "0")
        frame = user.matrix @ given.transform("patternTransform") @ translation(tile.x, tile.y)
        if min(tile[2:]) <= 0 or is_flat(frame):
            return None
        # The tile is read at the size at which it shows, so that the page's tolerances hold.
        scale = scale_of(frame)
        window = Page(0.0, 0.0, tile.width * scale, tile.height * scale)
        content = scaling(scale, scale, (0, 0))
        if min(window[2:]) < 1 / values.LARGEST:
            return None
        if box := given.view_box():
            content = values.fitting(box, window, given.text("preserveAspectRatio"))
        elif given.text("patternContentUnits") == "objectBoundingBox":
            content = content @ scaling(*user.box()[2:], (0, 0))
        inner = Surroundings(content, window, within=(*around.within, element), depth=around.depth)
        items = self._read_inset(user.style.source.style_in_place(holder, user.style.scale), inner)
        if not items:
            return None
        frame = frame @ scaling(1 / scale, 1 / scale, (0, 0))
        return Tiles(
            items if opacity == 1 else (Group(items, opacity),), window[2:], affine_of(frame)
        )


def _inherited(element: Element, user: Style, tags: tuple[str, ...]) -> tuple[Attributes, Element]:
    """Its attributes with those that come by `href`, and the element whose children count."""
    chain = [element]
    while len(chain) < _LONGEST_CHAIN:
        linked = user.source.document.linked(chain[-1])
        if linked is None or linked in chain or linked.tag not in tags:
            break
        chain.append(linked)
    given = {key: value for each in chain[::-1] for key, value in each.items()}
    user.source.characters.spend(1000 + sum(map(len, given.values())) + sum(map(len, chain)))
    child = "*" if element.tag == "pattern" else "stop"
    holder = next((each for each in chain if each.find(child) is not None), element)
    return Attributes(given, user.scale, user.source.report), holder


def _stops(holder: Style) -> list[Stop]:
    holder.source.characters.spend(2000 * len(holder.element))
    stops, offset = [], -math.inf
    for stop in map(holder.child, holder.element.findall("stop")):
        offset = max(offset, float(np.clip(stop.read("offset", values.fraction, 0.0), 0, 1)))
        paint = stop.colour(stop.text("stop-color")) or BLACK
        stops.append(Stop(offset, faded(paint, stop.opacity("stop-opacity"))))
    return stops
