"""How soon the window appears, beside an empty Qt window: `python -m benchmarks.launching`."""

import os
import subprocess
import sys
from functools import partial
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


def main() -> None:
    with TemporaryDirectory() as folder:
        environment = os.environ | {"XDG_DATA_HOME": folder, "XDG_CONFIG_HOME": folder}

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
        "From starting Python to the first painted window, which has no pictures yet",
        ["", "Time", "Ratio"],
        (
            [name, duration(t), f"{t / times['An empty Qt window']:.1f}×"]
            for name, t in times.items()
        ),
    )


if __name__ == "__main__":
    main()
