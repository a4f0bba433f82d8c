"""Timing and tables for all benchmarks."""

import math
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

ROOT = Path(__file__).parents[1]
OUTSIDE_DATA = Path(os.environ.get("OVULE_TEST_DATA", ROOT.parent / "shared" / "data"))
FRAME = 1 / 60


def best_time(work: Callable[[], object], seconds: float = 0.3) -> float:
    """The shortest of the runs that fit in `seconds`: at least one, after one to warm up."""
    work()
    best, end = math.inf, time.perf_counter() + seconds
    while (start := time.perf_counter()) < end or best == math.inf:
        work()
        best = min(best, time.perf_counter() - start)
    return best


def race(rivals: Mapping[str, Callable[[], object]], rounds: int = 3) -> dict[str, float]:
    """Each rival's best time. They take turns, so that a busy spell hits them all."""
    results = [{name: best_time(work, 0.1) for name, work in rivals.items()} for _ in range(rounds)]
    return {name: min(result[name] for result in results) for name in rivals}


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.1f} µs"
    return f"{seconds * 1e3:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, ready for the docs."""
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
