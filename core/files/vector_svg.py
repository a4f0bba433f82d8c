"""Writing a scene as SVG."""

import re
from collections.abc import Callable
from itertools import count
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from ovule.core.text import printable
from ovule.core.vectors.scene import Fill, Item, Rings, Scene

FINENESS = 10
"""Coordinates are whole tenths of a sample."""
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_HAIRLINE = 1 / 1000


def svg_of(scene: Scene, lengths: tuple[str, str], as_lines: bool = False) -> bytes:
    """`lengths` are its width and height with their units. `as_lines` strokes and does not fill."""
    width, height = (FINENESS * side for side in scene.size)
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", width=lengths[0], height=lengths[1])
    root.attrib |= {"viewBox": f"0 0 {width} {height}", "preserveAspectRatio": "none"}
    root.attrib |= {"fill-rule": "evenodd", "clip-rule": "evenodd", "data-marks": "off"}
    taken: set[str] = set()

    def free_id(name: str) -> str:
        stem = re.sub(r"[^\w.-]", "_", name)
        stem = stem if re.match(r"[^\W\d]", stem) else f"_{stem}"
        found = next(new for n in count(1) if (new := stem + f"-{n}" * (n > 1)) not in taken)
        taken.add(found)
        return found

    for item in scene.items:
        _add(root, item, free_id)
    if as_lines:
        for path in root.iter("path"):
            path.attrib |= {"fill": "none", "stroke": "#000"}
            path.set("stroke-width", f"{_HAIRLINE * max(width, height):g}")
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _add(parent: Element, item: Item, free_id: Callable[[str], str]) -> None:
    if isinstance(item, Fill):
        path = SubElement(parent, "path", fill="#" + bytes(item.rgb).hex(), d=_data(item.rings))
        if item.alpha < 255:
            path.set("fill-opacity", f"{item.alpha / 255:.4f}".lstrip("0"))
        path.tail = "\n"
        return
    group = inner = SubElement(parent, "g")
    if item.name:
        name = _NOT_XML.sub("\ufffd", printable(item.name))
        group.attrib |= {"id": free_id(name), "data-name": name}
        SubElement(group, "title").text = name
    if item.opacity < 1:
        group.set("opacity", f"{item.opacity:g}")
    if item.clip:
        clip = SubElement(group, "clipPath", id=free_id("clip-edge"))
        SubElement(clip, "path", {"d": _data(item.clip), "clip-rule": "evenodd"})
        inner = SubElement(group, "g", {"clip-path": f"url(#{clip.get('id')})"})
    for each in item.items:
        _add(inner, each, free_id)
    if item.clip:
        # Cut together with its patterns, or its colour would fringe them. The stroke fills the cut.
        inner[0].attrib |= {"stroke": inner[0].attrib["fill"], "stroke-width": str(2 * FINENESS)}


def _data(rings: Rings) -> str:
    curves = np.rint(FINENESS * rings.curves).astype(int)
    firsts = np.concatenate([[0], rings.ends[:-1]])
    starts = np.roll(curves[:, 2], 1, axis=0)
    starts[firsts] = curves[rings.ends - 1, 2]
    numbers = (curves - starts[:, np.newaxis]).ravel().tolist()
    words = [
        f"M{x} {y}c{' '.join(map(str, numbers[6 * first : 6 * end]))}z"
        for (x, y), first, end in zip(starts[firsts].tolist(), firsts, rings.ends, strict=True)
    ]
    return "".join(words).replace(" -", "-")
