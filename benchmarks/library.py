"""Whether killing the window loses anything, and what a long session costs.

Run `python -m benchmarks.library [kills|length]`. Each window is a process of its own.
"""

import hashlib
import json
import os
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random

from benchmarks.harness import ROOT, duration, print_table
from ovule.core.formats.codec import to_json
from ovule.core.library import Library, Session

SEED = ROOT / "seeds" / "butterfly.svg"
KILLS = 50


def digest(pictures):
    """Of the genomes' values: a weight that was bred as 1 reads back as 1.0."""
    values = [json.loads(to_json(each.genome), parse_int=float) for each in pictures]
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()


def launched(role, home):
    environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "XDG_DATA_HOME": home}
    command = [sys.executable, "-m", "benchmarks.library", role]
    return subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True)


def opened_window():
    from PySide6.QtWidgets import QApplication

    from ovule.app.widgets.theme import apply_theme
    from ovule.app.window.studio import Studio

    app = QApplication(["ovule"])
    apply_theme(app, "dark")
    studio = Studio()
    studio.show()
    return app, studio


def victim():
    """Breed without a pause, and name each grid as it reaches the screen."""
    from PySide6.QtCore import QTimer

    app, studio = opened_window()
    panel = studio.breed

    def shown(snapshot):
        print(snapshot.session.id, snapshot.grid.step.id, digest(snapshot.grid.tiles), flush=True)
        QTimer.singleShot(0, panel.commands.breed.trigger)

    panel.controller.shown.connect(shown)
    if panel.controller.library.sessions():
        studio.resume()
    else:
        studio.file_opener.open(SEED)
    app.exec()


def kills():
    rng, seen, sound, resumed, lost = Random(1), {}, 0, 0, set()
    with tempfile.TemporaryDirectory() as home:
        newest = None
        for _ in range(KILLS):
            with launched("victim", home) as window:
                lines = [window.stdout.readline()]
                time.sleep(rng.uniform(0, 0.8))
                window.kill()
                lines += window.stdout.readlines()
            grids = [line.split() for line in lines if line.endswith("\n")]
            resumed += newest is not None and int(grids[0][1]) >= newest
            newest = int(grids[-1][1])
            seen |= {(key, int(step)): expected for key, step, expected in grids}
            with closing(Library(Path(home, "ovule"))) as library:
                lost |= missing(library, {(k, int(s)): seen[k, int(s)] for k, s, _ in grids})
                with closing(sqlite3.connect(library.store.path)) as database:
                    sound += database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        with closing(Library(Path(home, "ovule"))) as library:
            lost |= missing(library, seen)
    header = "Kills", "Library sound", "Generations on screen", "Lost or changed", "Resumed there"
    row = KILLS, sound, len(seen), len(lost), f"{resumed} of {KILLS - 1}"
    print_table("kill -9 while breeding", header, [row])
    return sound == KILLS and not lost


def missing(library, expected):
    sessions = {key: Session.reopened(library, key) for key in {key for key, _ in expected}}
    return {
        (key, step)
        for (key, step), wanted in expected.items()
        if step not in sessions[key].steps
        or digest(map(sessions[key].picture, sessions[key].steps[step].tiles)) != wanted
    }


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

    from ovule.app.widgets.images import images_of
    from ovule.core import load

    app, studio = opened_window()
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


def length():
    from ovule.core import breed, load

    broods, rows = [[load(SEED)]], []
    for number in range(20):
        broods.append(breed([broods[-1][0]], seed=number))
    for generations in (20, 2000):
        with tempfile.TemporaryDirectory() as home:
            write = statistics.median(fill(Path(home, "ovule"), broods[1:], generations))
            size = Path(home, "ovule", "library.sqlite").stat().st_size / generations / 1000
            *times, memory = json.loads(launched("browser", home).communicate()[0])
        rows.append(
            (generations, f"{size:.0f} kB", *map(duration, (write, *times)), f"{memory:.0f} MB")
        )
    header = "Generations", "Each takes", "Write", "Open", "Strip frame", "Tree frame", "Memory"
    print_table("A long session against a short one", header, rows)


if __name__ == "__main__":
    jobs = {"kills": kills, "length": length, "victim": victim, "browser": browser}
    results = [jobs[name]() for name in sys.argv[1:] or ("kills", "length")]
    sys.exit(False in results)
