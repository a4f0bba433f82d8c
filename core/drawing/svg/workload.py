"""How much one drawing may ask for, so that a small file cannot take minutes to compile."""

from collections.abc import Sequence

import numpy as np

from ovule.core import limits
from ovule.core.drawing.model import Page, Shape
from ovule.core.drawing.outlines import Outline, Subpath
from ovule.core.drawing.regions import stroked
from ovule.core.drawing.shapes import outline_of
from ovule.core.drawing.svg.document import Budget
from ovule.core.drawing.svg.paths import SUBPATH_COST

_FEW_SEGMENTS = 60
_EDGES_SAMPLED = 32
_ROUGHNESS = 1e-3


def segment_budget() -> Budget:
    return Budget(
        limits.SEGMENTS,
        f"its paths have more than {limits.SEGMENTS:,} segments, the limit; simplify them",
    )


def length_of(subpaths: Sequence[Subpath]) -> float:
    return sum(float(np.hypot(*np.diff(each.polygon, axis=0).T).sum()) for each in subpaths)


class Workload:
    def __init__(self, page: Page) -> None:
        self._tolerance = _ROUGHNESS * max(page[2:])
        self.segments = segment_budget()
        self.shapes = Budget(
            limits.SHAPES,
            f"it has more than {limits.SHAPES:,} shapes, the limit; "
            "remove some, or draw one and repeat it",
        )
        self.insets = Budget(
            limits.INSET_ELEMENTS,
            "its masks, patterns, markers and nested clips show more than "
            f"{limits.INSET_ELEMENTS:,} elements, the limit; use fewer",
        )
        self._dashes = Budget(
            limits.DASHES, f"it has more than {limits.DASHES:,} dashes, the limit; lengthen them"
        )
        self._crossings = Budget(
            limits.CROSSINGS,
            f"its paths cross themselves more than {limits.CROSSINGS:,} times, the limit; "
            "simplify them",
        )

    def place(self, subpaths: Sequence[Subpath]) -> None:
        self.segments.spend(_segments(subpaths) + SUBPATH_COST * len(subpaths))

    def fill(self, outline: Outline) -> None:
        if _segments(outline.subpaths) > _FEW_SEGMENTS:
            self._crossings.spend(_crossings(outline, self._tolerance))

    def paint(self, shape: Shape) -> None:
        self.shapes.spend(1)
        if isinstance(shape.geometry, Outline) and (shape.fill or shape.stroke):
            self.fill(shape.geometry)
        elif not shape.pen.dashes:
            return
        if not shape.stroke:
            return
        subpaths, pen, dashes = outline_of(shape).subpaths, shape.pen, 0
        if pen.dashes:
            a, b, c, d = pen.stretch
            unstretched = np.array([[d, -b, 0], [-c, a, 0]])
            rounds = length_of([each.mapped(unstretched) for each in subpaths]) / sum(pen.dashes)
            dashes = int(min(rounds, 1e9) * len(pen.dashes) / 2)
            self._dashes.spend(dashes)
        if _segments(subpaths) + dashes > _FEW_SEGMENTS:
            # A wide pen crosses its own track where the path itself does not.
            self._crossings.spend(_segments(subpaths) // 2)
            self.fill(stroked(subpaths, shape.stroke_width, pen, self._tolerance))


def _segments(subpaths: Sequence[Subpath]) -> int:
    return sum(len(each.packed) // 48 for each in subpaths)


def _crossings(outline: Outline, tolerance: float) -> int:
    """An estimate, from how often a few of the edges cross the others."""
    is_curved = _segments(outline.subpaths) < 5_000
    lines = [
        (each.flattened(tolerance) if is_curved else each.points[::3]) @ (1, 1j)
        for each in outline.subpaths
    ]
    starts = np.concatenate([each[:-1] for each in lines])
    ends = np.concatenate([each[1:] for each in lines])
    # Steps of the golden ratio fall in with no period that the path may have.
    sample = (np.arange(_EDGES_SAMPLED) * 0.6180339887 % 1 * len(starts)).astype(int)
    found = 0
    for start, end in zip(starts[sample].tolist(), ends[sample].tolist(), strict=True):
        if start != end:
            a, b = (starts - start) / (end - start), (ends - start) / (end - start)
            across = a.imag * b.imag < -1e-18
            a, b = a[across], b[across]
            along = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
            found += int((abs(along - 0.5) < 0.5).sum())
    return found * len(starts) // (2 * _EDGES_SAMPLED)
