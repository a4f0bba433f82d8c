"""What one step of a drag costs in a drawing of 24 shapes, in processor time."""

import os
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from benchmarks.harness import duration, print_table
from ovule.app.draw.handles import Handle, Pointer
from ovule.app.draw.panel import PREVIEW_SIDE, DrawPanel
from ovule.app.widgets.images import images_of
from ovule.app.widgets.theme import apply_theme
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing, Ellipse, Oval, Page, Paint, Shape, primitives
from ovule.core.drawing.freehand import stroke_along
from ovule.core.drawing.outlines import Outline
from ovule.core.drawing.shading import shaded

T = TypeVar("T")

STEPS = 60


def drawing_of(kinds: list[str]) -> Drawing:
    rng, shapes = np.random.default_rng(0), []
    for index, kind in enumerate(kinds):
        x, y, rx, ry = *rng.uniform(50, 350, 2).tolist(), *rng.uniform(20, 50, 2).tolist()
        frame, paint = Oval(x, y, rx, ry), Paint(*rng.random(3).tolist())
        turn = np.linspace(0, 2 * np.pi if kind == "blob" else 4, 80)
        wobble = 1 + 0.25 * np.sin(3 * turn + index)
        trail = np.column_stack([x + rx * wobble * np.cos(turn), y + ry * wobble * np.sin(turn)])
        curve = Outline((stroke_along(trail.tolist(), 0.7, may_close=True),))
        shape = {
            "ellipse": Ellipse(frame, paint),
            "rectangle": shaded(Shape(primitives.rectangle(frame), paint), "linear"),
            "star": Shape(primitives.polygon(frame, 5, star=True), paint),
            "polygon": Shape(primitives.polygon(frame, 6, star=False), paint),
            "blob": Shape(curve, paint),
            "line": Shape(curve, None, paint, 8),
        }[kind]
        shapes.append(replace(shape, name=f"{kind} {index}"))
    return Drawing(Page(0, 0, 400, 400), tuple(shapes))


def costs(panel: DrawPanel, handle: Handle) -> list[float]:
    """The medians of editing, painting the canvas, compiling and rendering."""
    times = defaultdict(list)

    def timed(stage: str, work: Callable[[], T]) -> T:
        start = time.process_time()
        result = work()
        times[stage].append(time.process_time() - start)
        return result

    def edit(step: int) -> None:
        to = Pointer(handle.at[0] + 0.7 * step, handle.at[1] + 0.4 * step, 1, snapping=False)
        panel.document.sketch(handle.drag(to))

    for step in range(1, STEPS):
        timed("edit", partial(edit, step))
        timed("canvas", panel.canvas.repaint)
        genome = timed("compile", partial(compile_drawing, panel.document.drawing, attach=False))
        timed("render", partial(images_of, [genome], PREVIEW_SIDE, 1))
    panel.document.sketch(None)
    return [statistics.median(each) for each in times.values()]


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app, rows = QApplication([]), []
    apply_theme(app, "dark")
    mixed = ["ellipse", "rectangle", "star", "polygon", "blob", "line"] * 4
    with TemporaryDirectory() as os.environ["XDG_DATA_HOME"]:
        panel = DrawPanel()
        panel.resize(1280, 650)
        panel.show()
        panel.shut_down()  # Its threads' work is done here instead, where it can be timed.
        app.processEvents()
        for title, kinds, name, kind in (
            ("24 ellipses: move one", ["ellipse"] * 24, "ellipse 12", "move"),
            ("24 mixed: move a star", mixed, "star 14", "move"),
            ("24 mixed: move a brush line", mixed, "line 17", "move"),
            ("24 mixed: drag a curve's point", mixed, "blob 16", "point"),
        ):
            panel.document.start(drawing_of(kinds), title)
            panel.document.select([name])
            panel.canvas.toolbox.take("points" if kind == "point" else "select")
            stages = costs(panel, next(each for each in panel.canvas.handles if each.kind == kind))
            rows.append([title, *map(duration, [*stages, sum(stages)])])
    header = "Drag", "Edit", "Canvas", "Compile", "Render", "All"
    print_table("One step of a drag: median processor time of all threads", header, rows)


if __name__ == "__main__":
    main()
