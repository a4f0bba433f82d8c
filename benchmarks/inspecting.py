"""Dragging a weight, in the real inspector: `python -m benchmarks.inspecting`."""

import os
import time
from statistics import median

from PySide6.QtWidgets import QApplication

from benchmarks.harness import FRAME, OUTSIDE_DATA, ROOT, duration, print_table
from ovule.app.inspector.panel import InspectorPanel
from ovule.app.widgets.exporting import Subject
from ovule.core import Genome, breed, load


def bred(nodes: int) -> Genome:
    genome, generation = load(ROOT / "seeds" / "owl.svg"), 0
    while len(genome.nodes) < nodes:
        (genome,), generation = breed([genome], 1, seed=generation), generation + 1
    return genome


def drag(app: QApplication, genome: Genome) -> list[str]:
    """From each move of the slider until its picture has been painted."""
    panel = InspectorPanel()
    panel.picture.setFixedSize(512, 512)
    panel.resize(1280, 670)
    panel.show()
    panel.inspect(Subject("", genome), None)
    panel.genes.chosen.emit(next(link.key for link in genome.links if link.source == "x"))
    slider, times = panel.editor.slider, []
    while not slider.isEnabled():
        app.processEvents()
    slider.setSliderDown(True)
    for notch in range(1, 200):
        start, before = time.perf_counter(), panel.picture.rendering.layer
        slider.setValue(notch)
        while panel.picture.rendering.layer is before:
            app.processEvents()
            time.sleep(1e-4)
        panel.picture.repaint()
        times.append(time.perf_counter() - start)
    panel.shut_down()
    slow = sorted(times)[len(times) * 95 // 100]
    return [f"{len(genome.nodes)}", duration(median(times)), duration(slow), f"{slow / FRAME:.0%}"]


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    genomes = {"The fish": load(ROOT / "seeds" / "fish.svg"), "A bred owl": bred(240)}
    for path in OUTSIDE_DATA.glob("picbreeder/apple.zip"):
        genomes["Picbreeder's apple"] = load(path)
    print_table(
        "Redrawing a 512 px view while a weight is dragged",
        ["Genome", "Nodes", "Median", "95th percentile", "Of a 60 Hz frame"],
        ([name, *drag(app, genome)] for name, genome in genomes.items()),
    )


if __name__ == "__main__":
    main()
