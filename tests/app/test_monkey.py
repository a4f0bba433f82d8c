import pytest
from PySide6.QtWidgets import QWidget

from ovule.app.widgets.theme import apply_theme
from ovule.app.window.studio import Studio
from support.monkey import MOST_GROWTH, Monkey


@pytest.fixture
def monkey(qapp, tmp_path):
    yield Monkey(tmp_path, seed=1)
    apply_theme(qapp, "dark")


def test_random_use_breaks_nothing(monkey):
    monkey.run(1500)
    assert not monkey.faults
    assert monkey.growth() < MOST_GROWTH
    assert {"Gallery", "DrawPanel", "BreedPanel", "EditPanel", "GrowPanel"} <= monkey.seen.keys()


def test_the_monkey_notices_an_error_and_a_leak(monkey, monkeypatch):
    leaked = []

    def resume(studio):
        leaked.append(QWidget())
        studio.report(KeyError("planted"))

    monkeypatch.setattr(Studio, "resume", resume)
    monkey.run(0)
    assert "planted" in "".join(monkey.faults)
    assert "1 widgets leaked" in "".join(monkey.faults)
