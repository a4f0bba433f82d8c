"""Random use of the whole window: `python -m benchmarks.monkey [ACTIONS] [SEED]`."""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from benchmarks.harness import duration, print_table
from ovule.app.widgets.theme import apply_theme
from ovule.app.window.launch import favour_the_interface
from tests.support.monkey import MOST_GROWTH, Monkey


def main(actions: int = 20_000, seed: int = 1) -> bool:
    app = QApplication(["ovule", "-platform", "offscreen"])
    favour_the_interface()
    apply_theme(app, "dark")
    with TemporaryDirectory() as data, TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = data
        monkey, start = Monkey(Path(folder), seed), time.monotonic()
        monkey.run(actions)
    print_table(
        f"{monkey.done.total():,} random actions, seed {seed}",
        ["Time", "Windows closed", "Faults", "Growth of the memory in use"],
        [[duration(time.monotonic() - start), len(monkey.memory), monkey.faults.total(),
          f"{monkey.growth():+.0f} MB"]],
    )  # fmt: skip
    print_table("Where they fell", ["Page", "Actions"], monkey.seen.most_common())
    print("\nMB in use after each close:", *(round(each.in_use) for each in monkey.memory))
    print("MB resident:", *(round(each.resident) for each in monkey.memory))
    return not monkey.faults and monkey.growth() < MOST_GROWTH


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
