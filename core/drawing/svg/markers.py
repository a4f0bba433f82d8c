"""The markers on a path's vertices."""

import cmath
import math
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from ovule.core.drawing.geometry import rotation, scaling, translation
from ovule.core.drawing.model import Item, Page
from ovule.core.drawing.outlines import mapped
from ovule.core.drawing.svg import values
from ovule.core.drawing.svg.clips import box_clip
from ovule.core.drawing.svg.ellipses import ElementGeometry
from ovule.core.drawing.svg.placement import Attributes
from ovule.core.drawing.svg.report import Departure, label_of
from ovule.core.drawing.svg.style import Style
from ovule.core.drawing.svg.surroundings import ReadInset, Surroundings

_MARKED = "path", "line", "polyline", "polygon"


def markers_of(
    style: Style, geometry: ElementGeometry, around: Surroundings, read_inset: ReadInset
) -> tuple[Item, ...]:
    markers = {}
    for place in ("start", "mid", "end") if style.element.tag in _MARKED else ():
        text = style.text(f"marker-{place}", style.text("marker"))
        if text[:4].lower() == "url(":
            marker = style.source.document.referenced(text)
            if marker is None:
                style.source.report.add(Departure.MISSING, f"a marker of {label_of(style.element)}")
            elif marker.tag == "marker" and marker not in around.within:
                markers[place] = style.source.style_in_place(marker, style.scale)
    if not markers:
        return ()
    items: list[Item] = []
    for index, (vertex, following) in enumerate(pairwise(chain(_vertices(geometry), [None]))):
        place = "start" if index == 0 else "mid" if following else "end"
        if vertex and (own := markers.get(place)):
            items += read_inset(own, _at(own, style, around, *vertex, place == "start"))
    return tuple(items)


def _at(
    marker: Style, user: Style, around: Surroundings, point: complex, heading: float, first: bool
) -> Surroundings:
    given = Attributes(marker.element.attrib, marker.scale, marker.source.report)
    if (orient := given.text("orient")).startswith("auto"):
        angle = heading + 180 * (first and orient == "auto-start-reverse")
    else:
        angle = given.read("orient", values.degrees, "0")
    size = 1.0 if given.text("markerUnits") == "userSpaceOnUse" else user.length("stroke-width", 1)
    extent = given.point("markerWidth", "markerHeight", "3", "3")
    port, view = Page(0, 0, max(extent.real, 0), max(extent.imag, 0)), values.IDENTITY
    if box := given.view_box():
        view = values.fitting(box, port, given.text("preserveAspectRatio"))
    anchor = given.point("refX", "refY", "0", "0")
    x, y = mapped(view, np.array([anchor.real, anchor.imag])).tolist()
    matrix = around.matrix @ translation(point.real, point.imag) @ rotation(angle, (0, 0))
    matrix = matrix @ scaling(size, size, (0, 0)) @ translation(-x, -y)
    clips = around.clips
    if marker.word("overflow") not in ("visible", "auto"):
        clips += (box_clip(port, matrix),)
    within = (*around.within, marker.element)
    return around._replace(matrix=matrix @ view, clips=clips, within=within)


def _vertices(geometry: ElementGeometry) -> Iterator[tuple[complex, float]]:
    """Each with the path's heading there, in degrees."""
    for subpath in geometry.subpaths:
        points: list[complex] = subpath.points.view(complex).ravel().tolist()
        last = len(points) - 1
        for index in range(0, len(points), 3):
            if (point := points[index]) in geometry.cuts:
                continue
            back = last if subpath.closed and index == 0 else index
            ahead = 0 if subpath.closed and index == last else index
            before = [point - each for each in points[max(back - 3, 0) : back] if each != point]
            after = [each - point for each in points[ahead + 1 : ahead + 4] if each != point]
            ways = before[-1:] + after[:1] or [1]
            yield point, math.degrees(cmath.phase(ways[0]) + cmath.phase(ways[-1] / ways[0]) / 2)
