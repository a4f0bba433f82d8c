"""The actions that copy and arrange parts, alike in a drawing and in a bred picture."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from ovule.app.widgets.controls import action
from ovule.core.drawing import Oval, Page
from ovule.core.drawing.model import Axis

USUAL_ROW, USUAL_RING = 3, 6
MIRRORS = {"None": "", "Left–right": "x", "Top–bottom": "y", "Both": "xy"}

Slot = Callable[[], object]


class PartActions:
    def __init__(
        self,
        owner: QObject,
        mirror: Slot,
        repeat: Slot,
        radial: Slot,
        raise_: Slot,
        lower: Slot,
        duplicate: Slot,
        delete: Slot,
    ) -> None:
        act, toggle = partial(action, owner), partial(action, owner, checkable=True)
        self.mirror = toggle(
            "&Mirror", "Also show it reflected", mirror, "M", symbol="flip-horizontal"
        )
        self.repeat = toggle("Re&peat", "Repeat it in a row", repeat, "R", symbol="dots-vertical")
        self.radial = toggle(
            "R&adial", "Repeat it around the centre", radial, "A", symbol="asterisk"
        )
        self.raise_ = act("Bring &forward", "Bring forward", raise_, "Ctrl+Up", symbol="arrow-up")
        self.lower = act("Send &backward", "Send backward", lower, "Ctrl+Down", symbol="arrow-down")
        self.duplicate = act("Du&plicate", "Add a copy", duplicate, "Ctrl+D", symbol="content-copy")
        # Not the standard key, which on Linux includes Duplicate's, so that neither would act.
        keys = "Del", "Backspace"
        self.delete = act("&Delete", "Delete", delete, *keys, symbol="trash-can-outline")
        self.copying = [self.mirror, self.repeat, self.radial]
        self.arranging = [self.raise_, self.lower, self.duplicate, self.delete]


def mirror_axis(frame: Oval, page: Page) -> Axis:
    """An upright part on the vertical centre line is its own left–right reflection."""
    return "y" if frame.cx == page.centre[0] and not frame.angle % 90 else "x"
