import configparser
import os
import shlex
import subprocess
import sys

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QHeaderView,
    QLabel,
    QLineEdit,
    QScrollBar,
)

from ovule.app.gallery import bundled_seeds
from ovule.app.widgets.theme import COLOURS, apply_theme
from support.window import click, drop, press, settle


def entry(studio, text):
    entries = [each for menu in studio.shown_entries().values() for each in menu if each]
    return next(each for each in entries if text in each.iconText())


def visit_every_workspace(studio):
    yield
    click(studio.gallery.cards[3])
    yield
    for key in ("I", "Ctrl+2", "E", "Ctrl+1", "Ctrl+3"):
        press(studio, key)
        yield


def test_every_control_has_a_name_and_every_entry_a_tooltip_and_its_own_key(studio, monkeypatch):
    def as_on_linux(key, usual=QKeySequence.keyBindings):
        """The screenless platform lacks this binding."""
        return usual(key) + [QKeySequence("Ctrl+D")] * (key == QKeySequence.StandardKey.Delete)

    monkeypatch.setattr(QKeySequence, "keyBindings", as_on_linux)
    kinds = QAbstractButton, QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox
    for _ in visit_every_workspace(studio):
        for control in [each for kind in kinds for each in studio.findChildren(kind)]:
            inner = isinstance(control, QScrollBar | QHeaderView) or isinstance(
                control.parent(), QLineEdit
            )
            if control.isVisible() and not inner:
                assert control.accessibleName() or getattr(control, "text", str)(), control
        entries = [each for menu in studio.shown_entries().values() for each in menu if each]
        assert all(each.menu() or each.toolTip() for each in entries)
        keys = [key.toString() for each in entries for key in each.shortcuts()]
        assert len(keys) == len(set(keys))


def test_f1_lists_the_keys_of_the_workspace_on_show(studio):
    press(studio, "Ctrl+1", "F1")
    (sheet,) = [each for each in studio.findChildren(QDialog) if each.isVisible()]
    texts = [each.text() for each in sheet.findChildren(QLabel)]
    assert texts[texts.index("Mirror") + 1] == "M"
    sheet.close()


def test_recent_files_last_across_launches_and_stay_text(open_studio, tmp_path):
    path = tmp_path / "R&D, &lt;.svg"
    path.write_bytes(bundled_seeds()[0].read_bytes().replace(b"<title>Face</title>", b""))
    first = open_studio()
    click(first.gallery.cards[0])
    drop(first, path)
    first.close()
    second = open_studio()
    (recent,) = [each for each in second.file_opener.recent.actions() if each.isVisible()]
    assert recent.text() == "R&&D, &&lt;.svg"
    recent.trigger()
    settle(second)
    assert second.windowTitle() == "R&D, &lt; – Ovule"


def test_the_theme_can_be_changed_and_is_remembered(open_studio, qapp):
    studio = open_studio()
    entry(studio, "Theme").menu().actions()[1].trigger()
    assert COLOURS.ground.lightness() > 200
    assert studio.grab().toImage().pixelColor(5, studio.height() - 5) == COLOURS.ground
    assert entry(open_studio(), "Theme").menu().actions()[1].isChecked()
    apply_theme(qapp, "dark")


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are Linux's")
def test_the_desktop_entry_starts_this_ovule(studio, own_data_folder):
    entry(studio, "applications menu").trigger()
    desktop = configparser.ConfigParser(interpolation=None)
    desktop.read(own_data_folder.parent / "applications" / "ovule.desktop")
    command = shlex.split(desktop["Desktop Entry"]["Exec"])
    assert "Breed pictures" in subprocess.check_output([*command, "--help"], text=True)


def test_the_first_screen_needs_neither_numpy_nor_the_command_parser():
    script = "import sys, ovule.app.window.launch; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "ovule.app.gallery" in modules
    assert not {"numpy", "numba", "click", "qtawesome"} & set(modules)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_without_a_screen_the_window_is_refused_in_one_line():
    screens = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    bare = {name: value for name, value in os.environ.items() if name not in screens}
    run = subprocess.run(
        [sys.executable, "-m", "ovule.app"], env=bare, capture_output=True, text=True
    )
    assert (run.returncode, len(run.stderr.splitlines())) == (1, 1)


@pytest.mark.parametrize("content", [None, "{"], ids=["missing", "damaged"])
@pytest.mark.parametrize("words", [[], ["open"]])
def test_launching_on_a_bad_file_ends_in_one_line(tmp_path, content, words):
    if content:
        (tmp_path / "bad.json").write_text(content)
    command = [sys.executable, "-m", "ovule.app", *words, "bad.json"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    (line,) = run.stderr.splitlines()
    assert (run.returncode, line[:16]) == (1, "ovule: bad.json:")
