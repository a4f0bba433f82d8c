import json
import subprocess
import sys
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image

from ovule.app.cli import main
from ovule.core import load, render
from ovule.core.palettes import BUILT_IN
from support.drawings import document
from support.likeness import off_palette

BODY = str(files("ovule.seeds") / "body.svg")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_compile_then_render_gives_the_drawings_picture():
    assert main(["compile", BODY, "-o", "body.json"]) == 0
    assert main(["render", "body.json", "-o", "body.png", "--size", "90x60", "--samples", "1"]) == 0
    assert np.array_equal(Image.open("body.png"), render(load(BODY), (90, 60)))


def test_a_picture_follows_the_drawings_aspect(tmp_path):
    wide = '<svg viewBox="0 0 200 100"><circle cx="100" cy="50" r="40"/></svg>'
    (tmp_path / "wide.svg").write_text(wide)
    assert main(["render", "wide.svg", "-o", "wide.png"]) == 0
    assert Image.open("wide.png").size == (1024, 512)


def test_a_seed_repeats_a_brood_and_a_brood_is_never_replaced(tmp_path, capsys):
    def contents(folder):
        return {path.name: path.read_bytes() for path in (tmp_path / folder).iterdir()}

    for folder in "ab":
        assert main(["breed", BODY, "-o", folder, "--count", "5", "--seed", "3"]) == 0
    assert len(contents("a")) == 6
    assert main(["breed", BODY, "-o", "a"]) == 1
    assert "already holds a brood" in capsys.readouterr().err
    assert contents("a") == contents("b")


def test_marks_are_hinted_at_and_can_be_switched_on(tmp_path, capsys):
    shapes = (
        '<circle cx="128" cy="60" r="30" fill="#fff"/><circle cx="200" cy="200" r="20" fill="red"/>'
    )
    (tmp_path / "marked.svg").write_text(document(shapes))
    main(["compile", "marked.svg", "-o", "off.json"])
    assert "--marks on" in capsys.readouterr().err
    main(["compile", "marked.svg", "-o", "on.json", "--marks", "on"])
    assert "read as marks" in capsys.readouterr().err
    assert (load("on.json").colour, load("off.json").colour) == ("grey", "rgb")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.svg", None, "No such file"),
        ("empty.svg", "", "empty"),
        ("cut.svg", "<svg><circle", "cut.svg"),
        ("boxes.svg", '<svg viewBox="0 0 9 9"><image href="a.png"/></svg>', "no visible shape"),
        ("cut.zip", "PK\3\4", "damaged"),
        ("notes.txt", "hello", ".svg"),
        ("new.json", json.dumps({"format": "ovule-genome", "version": 9}), "newer"),
    ],
)
@pytest.mark.parametrize("command", ["render", "breed"])
def test_a_bad_file_gets_one_line_and_no_output(tmp_path, capsys, command, name, content, cause):
    if content is not None:
        (tmp_path / name).write_text(content)
    assert main([command, name, "-o", "out.png"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert name in line
    assert cause in line
    assert not (tmp_path / "out.png").exists()


@pytest.mark.parametrize(
    "options", ["--size 0", "--size 32769", "--size big", "--samples 0", "--amount nan", "-z"]
)
def test_a_bad_option_gets_one_line(capsys, options):
    assert main(["render", BODY, "-o", "out.png", *options.split()]) != 0
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_an_output_never_replaces_an_input(tmp_path):
    main(["compile", BODY, "-o", "body.json"])
    (tmp_path / "alias.json").symlink_to("body.json")
    assert main(["compile", "body.json", "-o", "alias.json"]) == 1


def test_help_imports_neither_qt_nor_numba():
    script = "import sys; from ovule.app.cli import main; main(['--help']); print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "render" in words
    assert not {"PySide6", "numba", "numpy"} & set(words)


@pytest.mark.parametrize("name", ["n" * 300 + ".png", "no/such/folder.png"], ids=["long", "astray"])
def test_an_impossible_output_name_gets_one_line(capsys, name):
    assert main(["render", BODY, "-o", name, "--size", "8"]) == 1
    assert len(capsys.readouterr().err.splitlines()) == 1


@pytest.mark.parametrize("palette", ["#1b1716,#cc3524,#f1e5cb", "woodcut", "a.hex", "a.PNG"])
def test_breed_takes_a_palette_in_any_form(palette, tmp_path):
    colours = BUILT_IN["woodcut"]
    (tmp_path / "a.hex").write_text("\n".join(code[1:] for code in colours))
    Image.frombytes("RGB", (3, 1), bytes.fromhex("".join(colours).replace("#", ""))).save("a.PNG")
    assert main(["breed", BODY, "-o", "brood", "--count", "3", "--palette", palette]) == 0
    for child in tmp_path.glob("brood/child-*.json"):
        assert off_palette(render(load(child), 64), colours) <= 1


@pytest.mark.parametrize(
    ("palette", "said"),
    [
        ("", "empty"),
        ("#0b132b,#12345", "'#12345' is not a colour"),
        ("embers", "ember, lagoon"),
        ("lost.gpl", "lost.gpl"),
        ("a.ase", ".gpl or .hex"),
    ],
)
def test_a_bad_palette_gets_one_line_and_no_brood(palette, said, tmp_path, capsys):
    assert main(["breed", BODY, "-o", "brood", "--palette", palette]) != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line
    assert not (tmp_path / "brood").exists()
