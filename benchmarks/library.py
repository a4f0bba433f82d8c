"""What a long session costs: `python -m benchmarks.library`. Each window is a process."""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random

from benchmarks.harness import ROOT, duration, print_table
from ovule.core import breed, load
from ovule.core.library import Library, Session

SEED = ROOT / "seeds" / "butterfly.svg"


def fill(folder, broods, generations):
    """A session that cycles through real broods, branching now and then. Gives the write times."""
    rng, times, grids = Random(1), [], [None]
    with closing(Library(folder)) as library:
        session = Session(library, "long")
        for number in range(generations):
            before = grids[-3] if number % 25 == 24 else grids[-1]
            batch, brood = session.new_batch(), broods[number % len(broods)]
            parent = rng.choice(before.tiles) if before else batch.add(brood[0], "seed")
            tiles = [batch.add(genome, "child", [parent]) for genome in brood]
            start = time.perf_counter()
            grids = [*grids[-2:], session.record(batch, before and before.step, [parent], tiles)]
            times.append(time.perf_counter() - start)
    return times


def browser():
    """Open the last session, then scroll the strip and the tree from end to end."""
    from PySide6.QtCore import QEventLoop, QPointF, QTimer
    from PySide6.QtWidgets import QApplication

    from ovule.app.widgets.images import images_of
    from ovule.app.widgets.theme import apply_theme
    from ovule.app.window.studio import Studio

    app = QApplication(["ovule"])
    apply_theme(app, "dark")
    studio = Studio()
    studio.show()
    panel = studio.breed
    studio.show_workspace(panel)
    images_of([load(SEED)], 64)  # Loading the renderer costs the same for any session.
    # Not `QTest.qWait`, which holds the interpreter and so stalls the worker at every row it reads.
    loop = QEventLoop()
    panel.controller.shown.connect(loop.quit)
    start = time.perf_counter()
    panel.reopen()
    loop.exec()
    figures = [time.perf_counter() - start]

    def frame_time(move, widget):
        times = []
        for frame in range(150):
            start = time.perf_counter()
            move(frame / 149)
            widget.repaint()
            times.append(time.perf_counter() - start)
            QTimer.singleShot(12, loop.quit)
            loop.exec()
        return statistics.median(times)

    bar, tree = panel.strip.horizontalScrollBar(), panel.tree
    figures.append(frame_time(lambda t: bar.setValue(int(t * bar.maximum())), panel.strip))
    panel.pages.setCurrentWidget(tree)
    line = [tree.places[ref] for ref in panel.controller.snapshot.line]
    figures.append(
        frame_time(lambda t: tree.look_at(QPointF(line[int(t * (len(line) - 1))]), 1.0), tree)
    )
    studio.close()
    app.quit()
    print(json.dumps([*figures, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]))


def browsed(home):
    environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "XDG_DATA_HOME": home}
    command = [sys.executable, "-m", "benchmarks.library", "browser"]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=environment))


def main():
    broods, rows = [[load(SEED)]], []
    for number in range(20):
        broods.append(breed([broods[-1][0]], seed=number))
    for generations in (20, 2000):
        with tempfile.TemporaryDirectory() as home:
            write = statistics.median(fill(Path(home, "ovule"), broods[1:], generations))
            size = Path(home, "ovule", "library.sqlite").stat().st_size / generations / 1000
            *times, memory = browsed(home)
        rows.append(
            (generations, f"{size:.0f} kB", *map(duration, (write, *times)), f"{memory:.0f} MB")
        )
    header = "Generations", "Each takes", "Write", "Open", "Strip frame", "Tree frame", "Memory"
    print_table("A long session against a short one", header, rows)


if __name__ == "__main__":
    (browser if sys.argv[1:] == ["browser"] else main)()
