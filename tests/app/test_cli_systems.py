"""The commands under other systems' encodings, file names and shells, and `ovule backup`."""

import io
import os
import shutil
import subprocess
import sys
from contextlib import closing
from importlib.resources import files
from pathlib import Path

import pytest

from ovule.app import __main__, cli
from ovule.app.cli import main
from ovule.core.library import Library

BODY = str(files("ovule.seeds") / "body.svg")
LIBRARY = Path(__file__).parents[1] / "fixtures" / "library-1" / "library.sqlite"
TABLE = "雨,b,mouillé\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments, encoding="utf-8"):
    """The exit status, and all that was printed to streams that are strict about their encoding."""
    stream = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        patch.setattr(sys, "stderr", stream)
        status = main(arguments)
    return status, stream.buffer.getvalue().decode(encoding, "replace")


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437", "cp932"])
def test_every_command_prints_in_any_encoding(encoding):
    for command in cli._COMMANDS:
        status, text = run([command, "--help"], encoding)
        assert status == 0
        assert "--help" in text
        assert "?" not in text
    Path("table.csv").write_text(TABLE, "utf-8")
    status, text = run(["grow", "table.csv", "--seed", "1", "--generations", "2"], encoding)
    assert status == 0
    assert "mouill" in text
    status, text = run(["render", "😀.svg", "-o", "out.png"], encoding)
    assert (status, text[:13]) == (1, "ovule: ?.svg:")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere every name is Unicode")
def test_names_that_are_not_utf8_work_and_are_shown():
    name = os.fsdecode(b"caf\xe9")
    shutil.copy(BODY, f"{name}.svg")
    Path(f"{name}.csv").write_text(TABLE, "utf-8")
    assert run(["render", f"{name}.svg", "-o", f"{name}.png", "--size", "8"])[0] == 0
    assert run(["breed", f"{name}.png", "-o", name, "--count", "1"])[0] == 0
    assert b"caf\xe9.png" in os.listdir(b".")  # noqa: PTH208
    assert "caf�:" in run(["grow", f"{name}.csv", "--generations", "1"])[1]
    assert "caf�.json: No such" in run(["render", f"{name}.json", "-o", "out.png"])[1]


def test_wildcards_are_expanded_on_windows(monkeypatch):
    for name in ("b.svg", "a.svg", "[a].svg", "c.json"):
        Path(name).touch()
    given = []
    monkeypatch.setattr(cli, "main", given.extend)
    monkeypatch.setattr(sys, "argv", ["ovule", "breed", "?.svg", "[a].svg", "[a]*", "*.png"])
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        __main__.main()
    assert given == ["breed", "a.svg", "b.svg", "[a].svg", "[a].svg", "*.png"]


def test_breed_says_when_there_is_no_symmetry_to_keep():
    Path("lopsided.svg").write_text(
        '<svg viewBox="0 0 9 9"><circle cx="3" cy="3" r="2"/><circle cx="7" cy="6" r="1"/></svg>'
    )

    def said(parent, folder):
        command = [sys.executable, "-m", "ovule.app", "breed", parent, "-o", folder]
        options = ["--keep-symmetry", "--count", "1"]
        return subprocess.run(command + options, capture_output=True, text=True, check=True).stderr

    assert said("lopsided.svg", "a").startswith("ovule: no parent is symmetric")
    assert not said(BODY, "b")


def test_a_backup_restores_as_the_library(own_data_folder, tmp_path):
    status, text = run(["backup", "-o", "library.sqlite"])
    assert (status, "nothing in" in text) == (1, True)
    own_data_folder.mkdir()
    shutil.copy(LIBRARY, own_data_folder)
    assert run(["backup", "-o", "drawing.svg"])[0] == 1
    assert run(["backup", "-o", "library.sqlite"]) == (0, "")
    with closing(Library(tmp_path)) as restored:
        assert [each.name for each in restored.sessions()] == ["Faces"]
        assert len(restored.favourites()) == 1
