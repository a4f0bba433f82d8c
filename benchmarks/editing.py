"""Dragging a part of a bred picture, in the real Edit workspace: `python -m benchmarks.editing`."""

import os
import time
from statistics import median

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from benchmarks.harness import FRAME, ROOT, duration, print_table
from ovule.app.edit.panel import EditPanel
from ovule.app.widgets.theme import apply_theme
from ovule.app.widgets.worker import Worker
from ovule.core import Genome, breed, load

NODES, STEPS = 300, 120
DRAGS = (
    ("owl", "body", "move"),
    ("butterfly", "forewing", "turn"),
    ("fox", "head", "move"),
    ("fox", "ear", "size"),
)


def bred(seed: str) -> Genome:
    """The child of each brood whose size is nearest to the wanted one, until that is reached."""
    genome, generation = load(ROOT / "seeds" / f"{seed}.svg"), 0
    while len(genome.nodes) < NODES:
        children = breed([genome], 4, seed=generation)
        genome, generation = (
            min(children, key=lambda child: abs(len(child.nodes) - NODES - 10)),
            generation + 1,
        )
    return genome


def drag(app: QApplication, genome: Genome, part: str, kind: str) -> list[str]:
    """From each move of the mouse until the canvas has painted the picture that follows it."""
    panel, times = EditPanel(), []
    canvas, left = panel.canvas, Qt.MouseButton.LeftButton

    def send(what: QEvent.Type, at: QPointF) -> None:
        app.sendEvent(canvas, QMouseEvent(what, at, at, left, left, Qt.KeyboardModifier.NoModifier))

    def wait() -> None:
        app.processEvents()
        time.sleep(1e-4)

    panel.resize(1280, 646)  # What a 1280 × 720 window leaves it.
    panel.show()
    panel.open(genome, "")
    panel.document.select([part])
    while any(worker.is_busy for worker in panel.findChildren(Worker)):
        wait()
    handle = next(each for each in canvas.handles if each.kind == kind)
    start = canvas.to_widget(QPointF(*handle.at))
    send(QEvent.Type.MouseButtonPress, start)
    for step in range(10, 10 + STEPS):
        began, before = time.perf_counter(), canvas.rendering.layer
        send(QEvent.Type.MouseMove, start + QPointF(-0.5, 0.4) * step)
        while canvas.rendering.layer is before:
            wait()
        canvas.repaint()
        times.append(time.perf_counter() - began)
    side = canvas.rendering.layer[0].width()
    panel.shut_down()
    slow = sorted(times)[len(times) * 95 // 100]
    return [
        f"{len(genome.nodes)}",
        f"{side} px",
        duration(median(times)),
        duration(slow),
        f"{slow / FRAME:.0%}",
    ]


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    apply_theme(app, "dark")
    print_table(
        "From a move of the mouse to the redrawn picture",
        ["Drag", "Nodes", "Rendered at", "Median", "95th percentile", "Of a 60 Hz frame"],
        (
            [f"{seed}: {kind} the {part}", *drag(app, bred(seed), part, kind)]
            for seed, part, kind in DRAGS
        ),
    )


if __name__ == "__main__":
    main()
