"""A path that is being laid with the pen. However many clicks it takes, it is one step."""

import cmath
import math
from typing import Any

from ovule.app.draw.editable import Editable
from ovule.app.draw.handles import REACH_PIXELS, Pointer
from ovule.app.draw.tools import Toolbox
from ovule.core.drawing import Drawing
from ovule.core.drawing.anchors import AT, subpath_through


class PenPath:
    def __init__(self, document: Editable[Any], toolbox: Toolbox) -> None:
        self._document, self._toolbox = document, toolbox
        self.anchors: list[tuple[complex, complex, complex]] = []
        self._beneath = document.drawing
        self._is_closed = self._is_complete = False

    def aim(self, pointer: Pointer) -> complex:
        """Where a press would land: on an end of the path, if one is near."""
        at = complex(*pointer[:2])
        for anchor in self.anchors[:1] + self.anchors[-1:]:
            if abs(at - anchor[AT]) < REACH_PIXELS * pointer.pixel:
                return anchor[AT]
        if pointer.even and self.anchors:
            last, eighth = self.anchors[-1][AT], math.pi / 4
            return last + cmath.rect(
                abs(at - last), round(cmath.phase(at - last) / eighth) * eighth
            )
        return complex(*pointer.snapped(*pointer[:2], self._document.drawing.page))

    def press(self, pointer: Pointer) -> None:
        at = self.aim(pointer)
        if not self.anchors:
            self._beneath = self._document.drawing
            self._document.select(())
        if self.anchors and at in (self.anchors[0][AT], self.anchors[-1][AT]):
            self._is_complete = len(self.anchors) > 1
            self._is_closed = at != self.anchors[-1][AT]
        else:
            self.anchors.append((at, at, at))
        self._show()

    def pull(self, pointer: Pointer) -> None:
        """Draw the controls out of the point that was pressed."""
        if self.anchors:
            index, to = 0 if self._is_closed else -1, complex(*pointer[:2])
            at = self.anchors[index][AT]
            self.anchors[index] = 2 * at - to, at, to
            self._show()

    def release(self) -> None:
        if self._is_complete:
            self.finish()

    def take_back(self) -> None:
        del self.anchors[-1:]
        self._is_closed = self._is_complete = False
        self._show()

    def finish(self) -> None:
        drawing = self._drawing()
        self.abandon()
        if drawing:
            self._document.commit(drawing)

    def abandon(self) -> None:
        if self.anchors:
            self.anchors = []
            self.take_back()

    def _drawing(self) -> Drawing | None:
        if len(self.anchors) < 2:
            return None
        is_straight = len(self.anchors) == 2 and all(len(set(each)) == 1 for each in self.anchors)
        subpath = subpath_through(self.anchors, self._is_closed and not is_straight)
        return self._toolbox.with_path(self._beneath, subpath)

    def _show(self) -> None:
        self._document.sketch(self._drawing())
