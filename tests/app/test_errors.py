"""An unexpected error is shown and logged, and loses nothing."""

import logging
import sys

import pytest
from PySide6.QtCore import QPoint

from ovule.app.draw.commands import DrawCommands
from ovule.app.widgets.network import view
from ovule.app.window.crashes import catch_errors, log_path
from ovule.core.library.grid_breeder import GridBreeder
from support.window import click, drag, press, settle


def broken(*_):
    raise KeyError("planted")


@pytest.fixture
def caught(studio, monkeypatch, caplog):
    """Checks that the planted error was shown and logged."""
    log = logging.getLogger("ovule")
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(log, "handlers", [])

    def check():
        assert studio.banner.isVisible()
        assert str(log_path()) in studio.banner.text.text()
        assert "in broken" in log_path().read_text()
        assert "KeyError: 'planted'" in log_path().read_text()
        caplog.clear()

    catch_errors(studio.report)
    yield check
    for handler in log.handlers:
        handler.close()


@pytest.mark.qt_no_exception_capture
def test_in_a_slot(studio, open_studio, caught, monkeypatch):
    monkeypatch.setattr(DrawCommands, "_mirrored", broken)
    press(studio, "Ctrl+1")
    middle = studio.draw.canvas.rect().center()
    drag(studio.draw.canvas, middle, middle + QPoint(80, 50))
    drawing = studio.draw.document.drawing
    press(studio, "M")
    caught()
    studio.close()
    again = open_studio()
    press(again, "Ctrl+1")
    assert len(drawing.items) == 1
    assert again.draw.document.drawing == drawing


def test_in_a_worker(studio, caught, monkeypatch):
    click(studio.gallery.cards[1])
    before = studio.breed.shown()
    with monkeypatch.context() as patch:
        patch.setattr(GridBreeder, "breed", broken)
        press(studio, "Return")
    caught()
    assert studio.breed.shown() == before
    press(studio, "Return")
    assert studio.breed.shown() != before
    press(studio, "Ctrl+Z")
    assert studio.breed.shown() == before


@pytest.mark.qt_no_exception_capture
def test_in_a_worker_that_nobody_listens_to(studio, caught, monkeypatch):
    click(studio.gallery.cards[1])
    monkeypatch.setattr(view, "_SLOW", 0)
    monkeypatch.setattr(view, "Diagram", broken)
    press(studio, "I")
    settle(studio)
    caught()
