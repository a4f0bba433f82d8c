"""Quitting, by the user or by a signal, loses nothing unasked."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from threading import Event

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMessageBox

from ovule.app.gallery import bundled_seeds
from ovule.app.widgets.exporting.queue import ExportQueue
from ovule.core.errors import OvuleError
from ovule.core.files.sessions import open_session
from ovule.core.library import Library, Session
from support.window import button_for, choose_file, click, drag, pause, press, settle


def answer(studio, text):
    (box,) = [each for each in studio.findChildren(QMessageBox) if each.isVisible()]
    button_for(box, text).click()
    pause(0.02)


@pytest.fixture
def exporting(studio, tmp_path):
    """Starts an export that lasts until the event that it gives is set."""
    click(studio.gallery.cards[0])
    released = Event()

    def start(finish=lambda path: path.write_text("whole")):
        def write(path, progress):
            while not released.wait(0.005):
                progress(0.5)
            finish(path)

        ExportQueue.of(studio.breed).add(write, tmp_path / "poster.png")
        assert not studio.close()
        return released

    yield start
    released.set()
    settle(studio)


def test_a_running_export_can_be_waited_for(studio, exporting, tmp_path, qtbot):
    released = exporting()
    answer(studio, "Cancel")
    assert not studio.close()
    answer(studio, "Wait, then quit")
    assert studio.isVisible()
    released.set()
    qtbot.waitUntil(studio.isHidden)
    assert (tmp_path / "poster.png").read_text() == "whole"


def test_a_running_export_can_be_discarded(studio, exporting, tmp_path):
    exporting()
    answer(studio, "Discard and quit")
    assert (studio.isVisible(), list(tmp_path.iterdir())) == (False, [])


def test_the_window_stays_to_say_that_an_awaited_export_failed(studio, exporting):
    def fail(_):
        raise OvuleError("the disk is full")

    released = exporting(fail)
    answer(studio, "Wait, then quit")
    released.set()
    settle(studio)
    assert (studio.isVisible(), studio.banner.text.text()) == (True, "the disk is full")


@pytest.fixture
def obstacle(studio, own_data_folder):
    """A file where the drafts' folder should be, and a drawing made in spite of it."""
    own_data_folder.mkdir(exist_ok=True)
    (own_data_folder / "drafts").touch()
    press(studio, "Ctrl+1")
    middle = studio.draw.canvas.rect().center()
    drag(studio.draw.canvas, middle, middle + QPoint(80, 50))
    return own_data_folder / "drafts"


@pytest.mark.parametrize("keys", [[], ["Ctrl+N"]], ids=["on show", "left behind"])
def test_a_drawing_without_a_draft_can_be_saved_first(studio, obstacle, tmp_path, keys):
    press(studio, *keys, "Ctrl+Q")
    answer(studio, "Cancel")
    assert not studio.close()
    answer(studio, "Save it…")
    choose_file(studio, tmp_path / "mine")
    assert studio.isHidden()
    assert "<ellipse" in (tmp_path / "mine.svg").read_text()


def test_a_drawing_without_a_draft_can_be_discarded(studio, obstacle):
    assert not studio.close()
    answer(studio, "Discard and quit")
    assert studio.isHidden()


def test_a_drawing_that_was_undone_needs_no_question(studio, obstacle):
    press(studio, "Ctrl+Z")
    assert studio.close()


def test_a_draft_that_can_be_written_after_all_needs_no_question(studio, open_studio, obstacle):
    drawing = studio.draw.document.drawing
    obstacle.unlink()
    assert studio.close()
    again = open_studio()
    press(again, "Ctrl+1")
    assert again.draw.document.drawing == drawing


def test_the_library_is_backed_up_from_the_first_screen(studio, tmp_path):
    click(studio.gallery.cards[0])
    grid = studio.breed.shown()
    press(studio, "Ctrl+0")
    (entry,) = [e for e in studio.shown_entries()["&File"] if e and "Back up" in e.text()]
    entry.trigger()
    settle(studio)
    choose_file(studio, tmp_path / "library")
    with closing(Library(tmp_path)) as copy:
        session = Session.reopened(copy, copy.sessions()[0].id)
        assert [each.genome for each in session.go_to(session.place.step).tiles] == grid


# The real program, which says when it has a grid, an endless export and a question on screen.
BUSY_OVULE = """
import sys, time
from pathlib import Path
from ovule.app.window import launch

def endless(path, progress):
    while True:
        progress(0.5)
        time.sleep(0.01)

class Studio(launch.Studio):
    def show_opened(self, *opened):
        super().show_opened(*opened)
        self.breed.controller.shown.connect(self.get_busy)

    def get_busy(self):
        from ovule.app.widgets.exporting.queue import ExportQueue
        ExportQueue.of(self.breed).add(endless, Path("poster.png"))
        self.close()
        print("ready", flush=True)

launch.Studio = Studio
sys.exit(launch.launch(Path(sys.argv[1])))
"""


def stopped_by(name, folder):
    """What it printed."""
    command = [sys.executable, "-c", BUSY_OVULE, bundled_seeds()[0]]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | {"TMPDIR": str(folder)}, **pipes
    ) as ovule:
        try:
            assert ovule.stdout.readline() == "ready\n"
            ovule.send_signal(getattr(signal, name))
            _, said = ovule.communicate(timeout=120)
        finally:
            ovule.kill()
    assert (ovule.returncode, "Traceback" in said) == (0, False), said
    return said


@pytest.mark.skipif(sys.platform == "win32", reason="these signals are POSIX's")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_quits_past_any_dialog_and_leaves_one_whole_file(own_data_folder, tmp_path, name):
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN and name == "SIGHUP":
        pytest.skip("running under nohup")
    assert "poster.png was still being exported" in stopped_by(name, tmp_path)
    assert [each.name for each in own_data_folder.glob("library*")] == ["library.sqlite"]
    with closing(
        sqlite3.connect(shutil.copy(own_data_folder / "library.sqlite", tmp_path))
    ) as copy:
        assert copy.execute("SELECT name FROM sessions").fetchall() == [("face",)]


@pytest.mark.skipif(sys.platform == "win32", reason="these signals are POSIX's")
def test_a_signal_rescues_what_the_library_would_not_take(own_data_folder, tmp_path):
    own_data_folder.mkdir()
    (own_data_folder / "library.sqlite").write_bytes(b"damaged" * 999)
    said = stopped_by("SIGTERM", tmp_path)
    (rescued,) = tmp_path.glob("*/face.ovule")
    assert (str(rescued) in said, open_session(rescued).name) == (True, "face")
