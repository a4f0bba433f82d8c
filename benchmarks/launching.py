"""How soon the window appears, and a newcomer's first grid: `python -m benchmarks.launching`."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import ROOT, duration, print_table, race

_UNTIL_PAINTED = """
import os, sys
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

class Watch(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            app.removeEventFilter(self)
            QTimer.singleShot(0, lambda: os._exit(0))
        return False

app, watch, run = QApplication([]), Watch(), QApplication.exec
QApplication.exec = lambda _: (app.installEventFilter(watch), run())
"""
_EMPTY = "window = QMainWindow(); window.resize(1280, 720); window.show(); app.exec()"
_OVULE = "from ovule.app.__main__ import main; main()"

_LOOK_SECONDS = 3, 10
_NEWCOMER = """
import sys, time
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

look, ticks, times = float(sys.argv.pop()), [], []

def tick():
    ticks.append(time.time())
    (studio,) = [each for each in app.topLevelWidgets() if hasattr(each, "gallery")]
    if len(times) == 0:
        assert not any(card.image.isNull() for card in studio.gallery.cards)
        studio.repaint()
        times.append(time.time())
    elif len(times) == 1 and time.time() > times[0] + look:
        times.append(time.time())
        studio.gallery.cards[0].click()
    elif "breed" in vars(studio) and len(studio.breed.shown()) == 24:
        pauses = [later - earlier for earlier, later in zip(ticks, ticks[1:])]
        print(times[0], time.time() - times[1], max(pauses), sum(p for p in pauses if p > 0.05))
        timer.stop()
        studio.close()

app, run = QApplication([]), QApplication.exec
timer = QTimer(interval=10, timeout=tick)
QApplication.exec = lambda _: (timer.start(), run())[1]
"""


def _newcomer(cache: str, look: float) -> list[str]:
    with TemporaryDirectory() as folder:
        if any(Path(cache).iterdir()):
            Path(folder, "ovule").mkdir()  # As the first launch would have left it.
        environment = os.environ | {"XDG_DATA_HOME": folder, "NUMBA_CACHE_DIR": cache}
        command, began = [sys.executable, "-c", _NEWCOMER + _OVULE, str(look)], time.time()
        said = subprocess.check_output(command, env=environment)
    gallery, *others = map(float, said.split())
    return [f"{look} s", *map(duration, (gallery - began, *others))]


def time_first_launches() -> None:
    rows = []
    for look in _LOOK_SECONDS:
        with TemporaryDirectory() as cache:
            rows.append(["First", *_newcomer(cache, look)])
            if look == _LOOK_SECONDS[0]:
                rows.append(["Second", *_newcomer(cache, look)])
    print_table(
        "With nothing compiled yet: a look at the gallery, then a click on the first seed",
        ["Launch", "Look", "Gallery", "Click to grid", "Longest pause", "Pauses over 50 ms"],
        rows,
    )


def time_windows() -> None:
    with TemporaryDirectory() as folder:
        environment = os.environ | {"XDG_DATA_HOME": folder, "XDG_CONFIG_HOME": folder}
        Path(folder, "ovule").mkdir()  # Not a first launch.

        def start(script: str, *arguments: str) -> None:
            command = [sys.executable, "-c", _UNTIL_PAINTED + script, *arguments]
            subprocess.run(command, env=environment, check=True)

        rivals = {
            "An empty Qt window": partial(start, _EMPTY),
            "`ovule`": partial(start, _OVULE),
            "`ovule owl.svg`": partial(start, _OVULE, str(ROOT / "seeds" / "owl.svg")),
        }
        times = race(rivals, rounds=5)
    print_table(
        "From starting Python to the first painted window",
        ["", "Time", "Ratio"],
        (
            [name, duration(t), f"{t / times['An empty Qt window']:.1f}×"]
            for name, t in times.items()
        ),
    )


if __name__ == "__main__":
    time_windows()
    time_first_launches()
