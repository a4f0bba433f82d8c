"""Random use of the whole window: `python -m benchmarks.monkey [ACTIONS] [SEED] [PROCESSES]`.

The actions are split among processes, by default one for each core, with consecutive seeds.
"""

import os
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from loky import cpu_count
from PySide6.QtWidgets import QApplication

from benchmarks.harness import print_table
from ovule.app.widgets.theme import apply_theme
from ovule.app.window.launch import favour_the_interface
from tests.support.memory import Memory
from tests.support.monkey import MEMORY_EVERY, Monkey
from tests.support.monkey_coverage import Coverage, all_widgets

MOST_GROWTH = 40
"""Megabytes resident."""
LEAST_JUDGED = 6000
"""Actions of one process. A shorter run is still loading code at its end."""
STRETCHES = 5


class Outcome(NamedTuple):
    faults: Counter[str]
    coverage: Coverage
    memory: list[Memory]
    memory_left: list[Memory]
    widgets: set[str]
    saved: Counter[str]
    seconds: float


def use_the_window(actions: int, seed: int) -> Outcome:
    app = QApplication(["ovule", "-platform", "offscreen"])
    favour_the_interface()
    apply_theme(app, "dark")
    with TemporaryDirectory() as data, TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = data
        monkey = Monkey(Path(folder), seed)
        monkey.run(actions)
        saved = Counter(path.suffix for path in Path(folder).glob("saved *"))
        saved.update("sets" for _ in Path(folder).glob(".sets/*"))
    found = monkey.faults, monkey.coverage, monkey.memory, monkey.memory_left
    return Outcome(*found, all_widgets(), saved, time.process_time())


def by_stretch(values: list[float]) -> list[float]:
    """The median of each, since an export under way can take hundreds of megabytes."""
    ends = [len(values) * at // STRETCHES for at in range(STRETCHES + 1)]
    return [statistics.median(values[a:b]) for a, b in pairwise(ends)]


def growth_of(left: list[Memory]) -> float:
    """From the middle third of the closed windows to the last. Before that, code is loading."""
    resident, third = [each.resident for each in left], max(1, len(left) // 3)
    middle = resident[-2 * third : -third] or resident
    return statistics.median(resident[-third:]) - statistics.median(middle)


def print_memory(outcomes: dict[int, Outcome]) -> None:
    def series(sizes: Iterable[float]) -> str:
        return " ".join(f"{each:.0f}" for each in sizes)

    rows = [
        [
            seed,
            outcome.faults.total(),
            series(by_stretch([each.resident for each in outcome.memory])),
            series(each.resident for each in outcome.memory_left),
            series(each.in_use for each in outcome.memory_left),
            f"{growth_of(outcome.memory_left):+.0f}",
        ]
        for seed, outcome in outcomes.items()
    ]
    sizes = "Resident in each fifth", "Resident after each close", "Of that, allocated"
    print_table("Faults, and memory in megabytes", ["Seed", "Faults", *sizes, "Growth"], rows)


def print_coverage(outcomes: list[Outcome]) -> None:
    def counts(counters: list[Counter[str]]) -> str:
        return ", ".join(f"{name} {n}" for name, n in sum(counters, Counter()).most_common())

    entries = {name for each in outcomes for name in each.coverage.entries}
    unused = entries - {name for each in outcomes for name in +each.coverage.entries}
    widgets = {name for each in outcomes for name in each.widgets}
    unseen = widgets.difference(*(each.coverage.widgets for each in outcomes))
    print("\nActions in:", counts([each.coverage.pages for each in outcomes]))
    print("Files saved:", counts([each.saved for each in outcomes]))
    print(f"Never triggered, {len(unused)} of {len(entries)} entries:", "; ".join(sorted(unused)))
    print(f"Never seen, {len(unseen)} of {len(widgets)} widgets:", ", ".join(sorted(unseen)))


def main(actions: int = 20_000, first_seed: int = 1, processes: int = 0) -> bool:
    seeds, start = range(first_seed, first_seed + (processes or cpu_count())), time.monotonic()
    share = max(actions // len(seeds), STRETCHES * MEMORY_EVERY)
    with ProcessPoolExecutor(len(seeds), get_context("spawn"), max_tasks_per_child=1) as pool:
        outcomes = list(pool.map(use_the_window, [share] * len(seeds), seeds))
    work = sum(each.seconds for each in outcomes) / share / len(seeds)
    print(
        f"{len(seeds)} × {share:,} random actions in {(time.monotonic() - start) / 60:.1f} min, "
        f"{work * 1000:.0f} ms of processor time each"
    )
    growth = max(growth_of(each.memory_left) for each in outcomes)
    print_memory(dict(zip(seeds, outcomes, strict=True)))
    print_coverage(outcomes)
    faults = sum((each.faults for each in outcomes), Counter())
    for text, count in faults.most_common():
        print(f"Fault, {count} ×: {text.splitlines()[-1]}")
    return not faults and (share < LEAST_JUDGED or growth < MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
