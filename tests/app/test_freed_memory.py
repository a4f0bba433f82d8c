import gc
import platform
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from ovule.app.draw import editable, tracing
from ovule.core import remembering
from ovule.core.drawing.outlines import Outline
from ovule.core.genome import Link
from support.artist import Artist
from support.window import LEFT, NO_KEYS, press, settle

HOLES = """import time
from ovule.app.window import memory
from support.memory import Memory
memory._SECONDS_BETWEEN_TRIMS, memory._WORK_WORTH_A_TRIM = 0.01, 0
blocks = [b"x" * 100_000 for _ in range(1000)]
blocks = blocks[9::10]
before = Memory.now().resident
memory.return_freed_memory()
for _ in range(500):
    if Memory.now().resident < before - 70:
        break
    time.sleep(0.01)
else:
    raise SystemExit("still resident")"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other allocators need no telling")
def test_memory_freed_amid_a_heap_goes_back_to_the_system():
    subprocess.run([sys.executable, "-c", HOLES], cwd=Path(__file__).parents[1], check=True)


def outlines_and_lists_of_links():
    gc.collect()
    alive = gc.get_objects()
    return sum(type(it) is Outline for it in alive) + sum(
        type(it) is list and bool(it) and type(it[0]) is Link for it in alive
    )


def test_a_drag_does_not_keep_every_place_where_a_shape_has_been(studio, monkeypatch):
    monkeypatch.setattr(remembering, "ROOM", 1)
    artist, counts = Artist(studio), []
    press(studio, "B")
    artist.stroke([(100, 100), (140, 130), (150, 190), (110, 240)])
    press(studio, "V", "Ctrl+A", "M")
    start = artist.at(140, 130)
    QTest.mousePress(artist.canvas, LEFT, NO_KEYS, start)
    for leg in (range(20, 30), range(30, 40)):
        for right in leg:
            QTest.mouseMove(artist.canvas, start + QPoint(right, 0))
            settle(studio)
        counts.append(outlines_and_lists_of_links())
    assert artist.panel.document.is_sketching
    assert counts[1] < counts[0] + 5


def test_only_the_latest_pictures_are_kept_for_drawings_that_may_come_back(studio, monkeypatch):
    monkeypatch.setattr(tracing, "_MOST_PICTURES", 2)
    panel, pictures = Artist(studio).panel, []
    for _ in range(3):
        pictures.append(weakref.ref(picture := np.full((8, 8, 4), 255, np.uint8)))
        panel.tracing.start(picture, "blank")
        settle(studio)
    gc.collect()
    assert [each() is not None for each in pictures] == [False, True, True]
    last = panel.document.key
    while panel.document.key == last:
        press(studio, "Ctrl+Z")
    assert panel.tracing.isVisible()


def test_undo_forgets_the_oldest_steps(studio, monkeypatch):
    monkeypatch.setattr(editable, "MOST_STEPS", 2)
    artist = Artist(studio)
    for left in (20, 120, 220):
        artist.drag(left, 50, left + 60, 90)
    press(studio, "Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert len(artist.drawing.items) == 1
