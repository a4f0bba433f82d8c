"""Asking for the shape that the task `find` looks for."""

from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QWidget

from ovule.app.widgets.controls import column, dialog_buttons, label
from ovule.app.widgets.drawing_pad import DrawingPad
from ovule.app.widgets.theme import COLOURS
from ovule.core.rendering.lanes import Floats
from ovule.core.substrate import Problem
from ovule.core.substrate.drawn_shapes import LARGEST, shape_named

_HINT = "Click or drag to fill cells.\nThe right button rubs out."


class _RuledPad(DrawingPad):
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setPen(COLOURS.faint)
            painter.drawRects([self.cell_box(*cell) for cell in np.ndindex(self.cells.shape)])


def ask_for_shape(parent: QWidget, task_name: str, then: Callable[[Floats], object]) -> None:
    """It starts from the shape of the task so named, if that has one."""
    dialog, pad = QDialog(parent), _RuledPad()
    dialog.setWindowTitle("The shape to find")
    buttons, accept = dialog_buttons(dialog, "Find this")
    pad.setAccessibleName("Shape")
    pad.setMinimumSize(250, 250)

    def follow() -> None:
        accept.setEnabled(bool(pad.cells.any()))
        pad.update()

    def clear() -> None:
        pad.cells = np.zeros((LARGEST, LARGEST), np.float32)
        follow()

    clear()
    if (shape := shape_named(task_name)) is not None:
        top, left = (LARGEST // 2 - side // 2 for side in shape.shape)
        pad.cells[top : top + shape.shape[0], left : left + shape.shape[1]] = shape
    follow()
    buttons.addButton("Clear", buttons.ButtonRole.ResetRole).clicked.connect(clear)
    pad.drawn.connect(follow)
    dialog.setLayout(column(label(_HINT, "hint", wrap=True), pad, buttons, margin=14, spacing=10))
    dialog.accepted.connect(lambda: then(pad.cells))
    dialog.open()


def title_of(task: Problem) -> str:
    """Its name, unless that only spells a drawn shape."""
    is_drawn = task.name != "find" and shape_named(task.name) is not None
    return "Find your shape" if is_drawn else task.name
