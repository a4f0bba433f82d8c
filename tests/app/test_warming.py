import os
import subprocess
import sys
from pathlib import Path

import pytest

from ovule.app import __main__ as entry_point
from ovule.app.gallery import Gallery
from ovule.app.window import first_kernels, launch, warming
from support import first_kernels as recorder

FIRST_GRID = """
from numba.core import event
from ovule.app.gallery import bundled_seeds
from ovule.app.window import warming
from ovule.core import breed, load, render_many

warming.compile_elsewhere(lambda _: None)
with event.install_recorder("numba:compile") as compiled:
    for seed in bundled_seeds():
        render_many(breed([load(seed)], 3, seed=1), 256)
print(len(compiled.buffer), [each.poll() is None for each in warming.start_compilers()])
"""
GIVING_UP = """
from ovule.app.window import warming

try:
    warming.compile_elsewhere(lambda _: 1 / 0)
except ZeroDivisionError:
    print([bool(each.poll()) for each in warming.start_compilers()])
"""
KILLED = """
import os, subprocess, time
from pathlib import Path
from ovule.app.window import warming

subprocess.DEVNULL = None  # The compilers keep this output open for as long as they live.
warming.start_compilers()
while not any(Path(os.environ["NUMBA_CACHE_DIR"]).iterdir()):
    time.sleep(0.01)
os._exit(0)
"""


def with_an_empty_cache(script, folder):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder)}
    return subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)


def test_the_list_has_what_a_first_grid_calls():
    called = subprocess.check_output([sys.executable, "-P", recorder.__file__], text=True)
    assert called == Path(first_kernels.__file__).read_text(), "Run `make kernels`."


def test_a_first_grid_compiles_nothing_in_the_windows_own_process(tmp_path):
    assert with_an_empty_cache(FIRST_GRID, tmp_path) == "0 [False, False]\n"


def test_giving_up_ends_the_compilers(tmp_path):
    assert with_an_empty_cache(GIVING_UP, tmp_path) == "[True, True]\n"


def test_the_compilers_end_with_a_window_that_is_killed(tmp_path):
    with_an_empty_cache(KILLED, tmp_path)
    assert not list(tmp_path.rglob("painting.paint*"))


def test_a_full_cache_starts_no_process(monkeypatch):
    warming.load_kernels()
    monkeypatch.setattr(warming, "start_compilers", pytest.fail)
    warming.compile_elsewhere(pytest.fail)


def test_only_a_newcomers_compilers_start_before_the_window(tmp_path, monkeypatch):
    events = []
    monkeypatch.setattr(os, "environ", os.environ | {"XDG_DATA_HOME": str(tmp_path)})
    monkeypatch.setattr(sys, "argv", ["ovule"])
    monkeypatch.setattr(warming, "start_compilers", lambda: events.append("compilers"))
    monkeypatch.setattr(launch, "launch", lambda _: events.append("window"))
    entry_point.main()
    (tmp_path / "ovule").mkdir()
    entry_point.main()
    assert events == ["compilers", "window", "window"]


def test_the_gallery_says_why_a_click_is_slow(qtbot):
    qtbot.addWidget(gallery := Gallery([]))
    gallery.show()
    gallery.cards[0].click()
    assert gallery.headline.text() == "Pick a seed"
    qtbot.waitUntil(lambda: "Preparing" in gallery.headline.text())
    gallery.hide()
    gallery.shut_down()
    assert gallery.headline.text() == "Pick a seed"
