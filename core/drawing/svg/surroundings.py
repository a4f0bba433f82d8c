"""What the walk hands down to an element, besides its style."""

from collections.abc import Callable
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ovule.core.drawing.model import Clip, Item, Page
from ovule.core.drawing.outlines import Matrix
from ovule.core.drawing.svg.style import Style


class PaintContext(NamedTuple):
    """The element whose paints are meant, the map from its coordinates, and its box there."""

    style: Style
    matrix: Matrix
    box: Callable[[], Page]
    outer: "PaintContext | None"
    """Whose paints `context-fill` and `context-stroke` are."""


class Surroundings(NamedTuple):
    matrix: Matrix
    window: Page  # what can be seen: the page, or a pattern's tile
    clips: tuple[Clip, ...] = ()
    softness: float = 0.0
    copied: bool = False
    faded: bool = False
    bounded: bool = False  # so that nothing here can be the background, which has no end
    altered: bool = False  # by a blend mode or the like, which is not reproduced
    alias: str = ""  # the name of the <use> that shows this element
    context: PaintContext | None = None
    within: tuple[Element, ...] = ()  # the masks, patterns and markers that this is part of
    depth: int = 0


ReadInset = Callable[[Style, Surroundings], tuple[Item, ...]]
"""Reads the children of a mask, a pattern or a marker."""
