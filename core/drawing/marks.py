"""The paper's way of annotating: on a white figure, red mirrors and yellow repeats."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.drawing.geometry import half_extents, matrix_of, reflection
from ovule.core.drawing.model import (
    BLACK,
    WHITE,
    Drawing,
    Fill,
    Oval,
    Paint,
    Repeat,
    Shape,
    rebuilt,
    shapes_in,
)
from ovule.core.drawing.outlines import Outline
from ovule.core.drawing.polygons import filled
from ovule.core.drawing.regularities import even_rows, mirror_pairs, usual_spacing
from ovule.core.drawing.shapes import frame_of, transformed

RED = Paint(1.0, 0.0, 0.0)
YELLOW = Paint(1.0, 1.0, 0.0)

_TURNS = np.exp(2j * np.pi * np.arange(32) / 32)
_SPOTS = np.concatenate([0.99 * _TURNS, 0.6 * _TURNS[::2], [0]])
_DISC = np.array([_SPOTS.real, _SPOTS.imag, np.ones(len(_SPOTS))])


def has_marks(drawing: Drawing) -> bool:
    """Whether anything in the drawing could be read as a mark."""
    return any(_is(each, RED) or _is(each, YELLOW) for each in shapes_in(drawing.items))


def is_marked_drawing(drawing: Drawing) -> bool:
    """Whether the colours are the paper's: white on black, and otherwise only red and yellow."""
    drawn = shapes_in(drawing.items)
    return (
        _same(drawing.background, BLACK)
        and any(_is(each, WHITE) for each in drawn)
        and all(any(_has(each, colour) for colour in (WHITE, RED, YELLOW)) for each in drawn)
    )


def read_marks(drawing: Drawing) -> Drawing:
    """Turns red and yellow into annotations, and paints those ellipses as ink or as background."""
    drawn, page = shapes_in(drawing.items), drawing.page
    result: dict[int, Shape] = dict(enumerate(_inked(drawn, drawing)))

    def alike(mark: Paint) -> Iterator[list[int]]:
        kinds: dict[Shape, list[int]] = {}
        for index, each in enumerate(drawn):
            if _is(each, mark):
                look = replace(result[index], geometry=Oval(0, 0, 1, 1), name="")
                kinds.setdefault(look, []).append(index)
        yield from kinds.values()

    def annotate(index: int, **changes: object) -> None:
        result[index] = replace(
            result[index], regularity=replace(drawn[index].regularity, **changes)
        )

    for reds in list(alike(RED)):
        for index in reds:
            annotate(index, mirror="xy" if "y" in drawn[index].regularity.mirror else "x")
        centre = drawn[reds[0]].regularity.centre or page.centre
        for pair in mirror_pairs([frame_of(drawn[index]) for index in reds], "x", centre):
            # The later of the two lies above all the ink that either is cut from.
            first, second = (reds[member] for member in pair)
            result[second] = replace(result[first], name=drawn[first].name or drawn[second].name)
            del result[first]
    for yellows in list(alike(YELLOW)):
        if drawn[yellows[0]].regularity.repeat:
            continue
        for index in yellows:
            spacing = max(usual_spacing([drawn[index]], "y"), 2 * page.height / limits.COPIES)
            annotate(index, repeat=Repeat("y", spacing))
        for row in even_rows([frame_of(drawn[index]) for index in yellows], "y"):
            members = [yellows[member] for member in row.members]
            annotate(members[0], repeat=Repeat("y", row.spacing, len(members)))
            top, *_ = [result.pop(index) for index in members]
            result[max(members)] = top
    read = map(result.get, range(len(drawn)))
    return replace(drawing, items=rebuilt(drawing.items, lambda _: next(read)))


def _same(paint: Fill | None, other: Paint) -> bool:
    return isinstance(paint, Paint) and all(
        abs(a - b) < 0.006 for a, b in zip(paint, other, strict=True)
    )


def _has(shape: Shape, colour: Paint) -> bool:
    return _same(shape.fill or shape.stroke, colour)


def _is(shape: Shape, colour: Paint) -> bool:
    """Whether it is an ellipse of that colour. No other shape is a mark."""
    return isinstance(shape.geometry, Oval) and _has(shape, colour)


def _inked(drawn: list[Shape], drawing: Drawing) -> Iterator[Shape]:
    """Each mark painted as ink, or as background where all that shows beneath it is ink."""
    ink = WHITE if sum(drawing.background[:3]) < 1.5 else BLACK
    inverses, boxes = np.empty((2 * len(drawn), 2, 3)), np.empty((2 * len(drawn), 4))
    is_ink, is_mark = np.empty((2, 2 * len(drawn)), dtype=bool)
    beneath: list[Shape] = []
    for each in drawn:
        oval, count = frame_of(each), len(beneath)
        copies = [each]
        if _is(each, RED) or "x" in each.regularity.mirror:
            centre = each.regularity.centre or drawing.page.centre
            copies.append(transformed(each, reflection(0, centre)))
        if marked := _is(each, RED) or _is(each, YELLOW):
            reach = boxes[:count, 2:] + half_extents(oval)
            near = np.flatnonzero((abs(boxes[:count, :2] - oval[:2]) < reach).all(axis=1))
            # A mark's own twin, reflected onto it, is not something it lies inside.
            unlike = abs(boxes[near, 2:] / half_extents(oval) - 1).max(axis=1) > 0.05
            near, spots = near[unlike | ~is_mark[near]], matrix_of(oval) @ _DISC
            covered = ((inverses[near] @ spots) ** 2).sum(axis=1) <= 1
            for row, index in enumerate(near.tolist()):
                if isinstance(outline := beneath[index].geometry, Outline):
                    covered[row] = filled(spots[:2].T, outline)
            topmost = np.where(covered, near[:, None], -1).max(axis=0, initial=-1)
            paint = drawing.background if (topmost >= 0).all() and is_ink[topmost].all() else ink
            mark = each.fill or each.stroke
            stroke = paint if each.stroke == mark else each.stroke
            each = replace(each, fill=each.fill and paint, stroke=stroke)
        yield each
        for index, copy in enumerate(copies if each.fill else (), count):
            oval = frame_of(copy)
            inverses[index] = np.linalg.inv(matrix_of(oval))[:2]
            boxes[index] = *oval[:2], *half_extents(oval)
            is_ink[index], is_mark[index] = not _same(each.fill, drawing.background), marked
            beneath.append(copy)
