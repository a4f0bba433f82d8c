"""What a killed process leaves is cleared away; what a live one or the user has written is not."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from ovule.core import OvuleError, load
from ovule.core.files import broods
from ovule.core.files.broods import save_brood
from ovule.core.files.disk import writing

SOURCE = Path(__file__).parents[1] / "fixtures" / "library-1" / "pinned.json"
GENOME = load(SOURCE)

EXPORT = """from ovule.core.files.disk import writing
with writing("poster.png") as file:
    file.write(b"half")
    input("\\n")"""
BREED = f"""import sys
from ovule.core import load
from ovule.core.files.broods import save_brood
def pause(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith("child-04.json"):
        input("\\n")
sys.addaudithook(pause)
save_brood([load({str(SOURCE)!r})] * 5, ".")"""


@contextmanager
def paused_then_killed(script, folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=folder, **pipes) as process:
        assert process.stdout.readline()
        yield
        process.kill()


@pytest.fixture(scope="module")
def half_a_brood(tmp_path_factory):
    with paused_then_killed(BREED, folder := tmp_path_factory.mktemp("brood")):
        return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def write(path):
    with writing(path) as file:
        file.write(b"whole")


@pytest.mark.skipif(sys.platform == "win32", reason="there a partial file is spared for a minute")
def test_a_partial_file_is_removed_once_its_writer_is_dead(tmp_path):
    (tmp_path / ".mine.part").write_bytes(b"mine")
    with paused_then_killed(EXPORT, tmp_path):
        write(tmp_path / "other")
        assert len(list(tmp_path.glob(".ovule-*.part"))) == 1
    write(tmp_path / "other")
    assert contents(tmp_path) == {".mine.part": b"mine", "other": b"whole"}


def test_writers_in_one_folder_never_remove_each_others_files(tmp_path):
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(write, [tmp_path / str(number) for number in range(300)]))
    assert list(contents(tmp_path).values()) == [b"whole"] * 300


def test_half_a_brood_gives_way_once_its_writer_is_dead(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with paused_then_killed(BREED, tmp_path):
        with pytest.raises(OvuleError):
            save_brood([GENOME] * 2, tmp_path)
        assert len(list(tmp_path.glob("child-*"))) == 3
    save_brood([GENOME] * 2, tmp_path)
    names = {name for name in contents(tmp_path) if sys.platform != "win32" or name[0] != "."}
    assert names == {"child-01.json", "child-02.json", "notes.txt", "sheet.png"}


@pytest.mark.parametrize("name", ["child-02.json", "child-09.json", "sheet.png"])
def test_the_users_files_in_half_a_brood_are_never_replaced(tmp_path, half_a_brood, name):
    shutil.copytree(half_a_brood, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(OvuleError, match="already holds"):
        save_brood([GENOME] * 2, tmp_path)
    assert contents(tmp_path) == before


def test_a_brood_without_its_sheet_is_still_kept(tmp_path):
    save_brood([GENOME] * 2, tmp_path)
    (tmp_path / "sheet.png").unlink()
    with pytest.raises(OvuleError, match="already holds"):
        save_brood([GENOME] * 2, tmp_path)


def test_an_interrupted_brood_leaves_nothing(tmp_path, monkeypatch):
    def interrupted(path, replacing=broods.replacing):
        if path.name == "sheet.png":
            raise KeyboardInterrupt
        return replacing(path)

    monkeypatch.setattr(broods, "replacing", interrupted)
    with pytest.raises(KeyboardInterrupt):
        save_brood([GENOME] * 2, tmp_path)
    assert contents(tmp_path) == {}
