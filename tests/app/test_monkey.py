import threading

import pytest
from PySide6.QtWidgets import QWidget

from ovule.app.widgets.theme import apply_theme
from ovule.app.window.studio import Studio
from support.monkey import Monkey
from support.monkey_coverage import Coverage
from support.window import press


@pytest.fixture
def monkey(qapp, tmp_path):
    yield Monkey(tmp_path, seed=1)
    apply_theme(qapp, "dark")


def test_random_use_breaks_nothing(monkey):
    monkey.run(240)
    assert not monkey.faults
    assert {"Gallery", "DrawPanel", "BreedPanel", "GrowPanel"} <= monkey.coverage.pages.keys()


def test_the_monkey_notices_an_error_and_a_leak_but_no_older_thread(monkey, monkeypatch):
    leaked, done = [], threading.Event()

    def resume(studio):
        leaked.append(QWidget())
        studio.report(KeyError("planted"))

    monkeypatch.setattr(Studio, "resume", resume)
    threading.Thread(target=done.wait, daemon=True).start()
    monkey.run(0)
    done.set()
    error, leak = monkey.faults
    assert "planted" in error
    assert "1 widgets leaked" in leak


def test_coverage_counts_an_entry_by_its_key_and_lists_the_unused(studio):
    coverage = Coverage()
    coverage.note_menus(studio)
    press(studio, "Ctrl+0")
    assert +coverage.entries == {"Gallery > View > Seeds": 1}
    assert "Gallery > View > Theme > Light" in coverage.entries
