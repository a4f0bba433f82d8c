"""Names that say what a part or a drawing looks like: "red shape, top left"."""

import colorsys
import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.core.drawing.copies import copied, own_copies
from ovule.core.drawing.model import (
    Drawing,
    Group,
    Item,
    ItemT,
    Oval,
    Page,
    Paint,
    rebuilt,
    shapes_in,
)
from ovule.core.drawing.naming import UniqueNames, is_automatic
from ovule.core.drawing.outlines import Matrix
from ovule.core.drawing.shapes import frame_of, mean_paint, stroke_of
from ovule.core.text import shortened

_HUES = {14: "red", 42: "orange", 68: "yellow", 165: "green", 190: "teal", 255: "blue"}
_HUES |= {300: "purple", 343: "pink", 361: "red"}
"""By the angle at which each ends."""
_PLACES = (
    ("top left", "top", "top right"),
    ("left", "middle", "right"),
    ("bottom left", "bottom", "bottom right"),
)
_MIDDLE = 0.12
"""How far the middle of the page reaches each way, as a share of it."""
_LESSER = 0.15
"""A second colour is named if it has this share of the first one's area."""
_NO_TITLE = re.compile(
    r"(untitled|unnamed|drawing|pasted picture|image|layer|artboard)[\W\d_]*", re.I
)


def with_helpful_names(drawing: Drawing) -> Drawing:
    """Name each part that has no name by its colour, kind and place."""
    names, page = UniqueNames(drawing), drawing.page
    looks: dict[int, tuple[Counter[str], Matrix]] = {}

    def look_of(item: Item) -> tuple[Counter[str], Matrix]:
        """Its colours' areas and its box. A group's are made from its members', each found once."""
        if id(item) not in looks:
            if isinstance(item, Group):
                areas, boxes = Counter[str](), [np.array([page.centre * 2])] * (not item.items)
                for more, box in map(look_of, item.items):
                    areas.update(more)
                    boxes.append(box)
            else:
                areas, boxes = Counter(_areas([item])), [copied(item, page, [])[0].boxes()]
            looks[id(item)] = areas, _box_of_copies(item, np.concatenate(boxes), page)
        return looks[id(item)]

    def named(item: ItemT) -> ItemT:
        if item.name:
            return item
        areas, box = look_of(item)
        name = f"{_main(areas, 1)} {_kind(item)}, {_place(box, page)}".strip()
        name = names.numbered(name, 2) if name in names.claimed else names.take(name)
        return replace(item, name=name)

    return replace(drawing, items=rebuilt(drawing.items, named, named))


def title_for(drawing: Drawing | None, file_name: str, title: str = "") -> str:
    """Its title or file name, if one says anything, else its main named parts or its colours.

    Without a drawing it may be empty.
    """
    title = "" if title.casefold() == file_name.casefold() else shortened(title)
    for each in (title, file_name):
        if each.strip() and not _NO_TITLE.fullmatch(each):
            return each
    if drawing is None or not drawing.items:
        return ""
    largest = sorted(drawing.items, key=lambda item: -sum(_areas([item]).values()))
    names = [each.name for each in largest if "," not in each.name and not is_automatic(each.name)]
    if names := list(dict.fromkeys(filter(None, names))):
        return " and ".join(map(shortened, names[:2]))
    one = drawing.items[0] if len(drawing.items) == 1 else None
    kind = _kind(one) if one and not isinstance(one, Group) else "shapes"
    return f"{_main(_areas(drawing.items))} {kind}".strip()


def colour_name(paint: Paint) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*paint[:3])
    if value < 0.2 or saturation * value < 0.1:
        return "black" if value < 0.25 else "white" if value > 0.88 else "grey"
    if saturation < 0.25 and value < 0.75:
        return "grey"
    name = list(_HUES.values())[bisect(list(_HUES), 360 * hue)]
    if name in ("orange", "yellow") and value < 0.72:
        return "brown" if 360 * hue < 52 else "olive"
    if name == "red" and 8 < 360 * hue < 20 and saturation < 0.6 and value < 0.65:
        return "brown"
    if name == "orange" and saturation < 0.45:
        return "beige"
    return "pink" if name == "red" and saturation < 0.5 and value > 0.75 else name


def colours_of_picture(pixels: NDArray[np.uint8]) -> str:
    return _main(
        Counter(colour_name(Paint(*rgb)) for rgb in (pixels.reshape(-1, 3) / 255).tolist())
    )


def _main(areas: Mapping[str, float], most: int = 2) -> str:
    """The colours that cover most."""
    main = sorted(areas.items(), key=lambda each: -each[1])[:most]
    return " and ".join(name for name, area in main if area >= _LESSER * main[0][1])


def _areas(items: Iterable[Item]) -> dict[str, float]:
    """Roughly, by the names of the colours."""
    areas: dict[str, float] = defaultdict(float)
    for shape in shapes_in(items):
        if paint := mean_paint(shape.fill or stroke_of(shape)):
            _, _, rx, ry, _ = frame_of(shape)
            area = rx * ry if shape.fill else (rx + ry) * shape.stroke_width
            areas[colour_name(paint)] += area * paint.alpha * shape.opacity
    return areas


def _kind(item: Item) -> str:
    regularity = item.regularity
    if regularity.radial > 1:
        return "ring"
    if regularity.repeat:
        return "rows" if regularity.mirror else "row"
    if regularity.mirror:
        return "four" if regularity.mirror == "xy" else "pair"
    if isinstance(item, Group):
        return "group"
    if isinstance(oval := item.geometry, Oval):
        return "circle" if abs(oval.rx - oval.ry) < 0.02 * oval.rx else "ellipse"
    return "shape" if item.fill else "line"


def _box_of_copies(item: Item, boxes: Matrix, page: Page) -> Matrix:
    """One row of left, top, right and bottom."""
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    matrices = own_copies(item, page)
    corners = np.array([[left, right] * 2, [top, top, bottom, bottom], [1] * 4])
    x, y = matrices[:, 0] @ corners, matrices[:, 1] @ corners
    return np.array([[x.min(), y.min(), x.max(), y.max()]])


def _place(box: Matrix, page: Page) -> str:
    offsets = (box.reshape(2, 2).mean(axis=0) - page.centre) / (page.width, page.height)
    column, row = (bisect((-_MIDDLE, _MIDDLE), each) for each in offsets.tolist())
    return _PLACES[row][column]
