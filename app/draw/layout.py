"""How a workspace with a canvas is laid out: fields, tools, the canvas, and the parts."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QLayout, QSizePolicy, QToolButton

from ovule.app.draw.part_actions import PartActions
from ovule.app.draw.tool_canvas import ToolCanvas
from ovule.app.widgets.controls import button, column, holding, label, panel, row, scrolling


def around_canvas(
    fields: QLayout, canvas: ToolCanvas[Any], beside: QLayout, width: int
) -> QHBoxLayout:
    """`beside` is on the right, and so wide."""
    left, right = panel("side", column(scrolling(holding(fields)))), panel("side", beside)
    left.setProperty("edge", "left")
    left.setFixedWidth(260)
    right.setFixedWidth(width)
    tools = [button(each) for each in canvas.toolbox.actions.values()]
    for tool in tools:
        tool.defaultAction().visibleChanged.connect(partial(_follow_visibility, tool))
    strip = panel("side", column(*tools, None, margin=4, spacing=2))
    strip.setProperty("edge", "left")
    strip.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
    return row(left, strip, canvas, right, spacing=0)


def _follow_visibility(tool: QToolButton) -> None:
    tool.setVisible(tool.defaultAction().isVisible())


def parts_heading(actions: PartActions) -> QHBoxLayout:
    return row(label("Parts", "heading"), None, *map(button, actions.arranging), spacing=0)
