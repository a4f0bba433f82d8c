import shutil
from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from ovule.app.cli import main
from ovule.core import load, random_genomes, render, save
from ovule.core.files import vectors


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "owl", "fish":
        shutil.copy(str(files("ovule.seeds") / f"{name}.svg"), tmp_path)
    save(random_genomes(1, seed=1)[0], "net.json")
    Path("bad.json").write_text("{")
    Path("page.svg").write_text(
        '<svg viewBox="0 0 10 10"><circle cx="5" cy="5" r="5" fill="red"/></svg>'
    )


def run(line):
    return main(["render", *line.split()])


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("owl.svg -o a.jpg --transparent", "JPEG has no transparency"),
        ("owl.svg -o a/ --format jpg --part head", "JPEG has no transparency"),
        ("owl.svg -o a.png --outline", ".svg or .pdf"),
        ("owl.svg -o a.pdf --key auto", ".png or .webp"),
        ("owl.svg -o a.png --key glitter", "such as white"),
        ("owl.svg -o a.png --key red --part head", "no colour to key"),
        ("owl.svg -o a.png --part fin", "the parts are"),
        ("owl.svg -o a.png --layers", "need a folder"),
        ("owl.svg -o a/ --layers --format svg", "every part by name"),
        ("owl.svg -o a/ --layers --part head", "every part"),
        ("owl.svg -o a.png --format webp", "does not agree"),
        ("owl.svg -o a.png --size a11", "or one of"),
        ("owl.svg -o a.png --size 3cmx4in", "or one of"),
        ("owl.svg -o a.png --size 400cm", "lower --dpi"),
        ("owl.svg -o a.png --size a4 --dpi nan", "dpi is outside"),
        ("owl.svg -o a.pdf --size a4 --dpi 0", "dpi is outside"),
        ("owl.svg -o a.webp --size 5000 --half-drop", "10000 × 5000"),
        ("owl.svg -o a.png --margin 10", "takes a unit"),
        ("owl.svg -o a.png --margin 60%", "up to 45%"),
        ("owl.svg -o a.png --zoom 0 --tile", "zoom above 0"),
        ("owl.svg -o fish.svg", "--force"),
        ("owl.svg -o owl.svg --force", "is an input"),
        ("owl.svg fish.svg -o . --format svg --force", "is an input"),
        ("owl.svg fish.svg -o a.png", "need a folder"),
        ("owl.svg fish.svg -o net.json", "not a folder"),
        ("owl.svg fish.svg -o a/ --layers", "one input"),
        ("owl.svg bad.json fish.svg -o a/", "bad.json: "),
        ("owl.svg net.json -o a/ --transparent", "net.json: this network has no parts"),
        ("net.json -o a.png --transparent", "no background to remove; --key"),
        ("net.json -o a/ --layers", "no parts"),
    ],
)
def test_what_makes_no_sense_is_one_line_and_changes_nothing(line, words, capsys):
    before = everything()
    assert run(line) == 1
    (said,) = capsys.readouterr().err.splitlines()
    assert words in said
    assert everything() == before


def test_a_part_is_what_python_renders():
    assert run("owl.svg -o a.png --part head --size 90") == 0
    assert np.array_equal(Image.open("a.png"), render(load("owl.svg"), 90, 2, part="head"))


@pytest.mark.parametrize(
    ("framing", "box"),
    [
        ("--size 100x200", (0, 0, 100, 200)),
        ("--size 100x200 --fit", (0, 50, 100, 150)),
        ("--size 100x200 --margin 10px", (10, 60, 90, 140)),
        ("--size 1x2in --dpi 100", (0, 50, 100, 150)),
        ("--size 1x2in --dpi 100 --crop", (0, 0, 100, 200)),
        ("--size 10x20mm --dpi 254 --margin 2mm", (20, 70, 80, 130)),
    ],
)
def test_where_the_page_lies(framing, box):
    assert run(f"page.svg -o a.png --transparent {framing}") == 0
    assert Image.open("a.png").getchannel("A").point(lambda a: a > 127).getbbox() == box


def test_each_picture_of_a_set_is_cropped_by_its_own_page():
    Path("wide.svg").write_text(Path("page.svg").read_text().replace("0 0 10 10", "-5 0 20 10"))
    assert run("page.svg wide.svg -o set/ --size 60x60 --crop") == 0
    page, wide = (np.asarray(Image.open(f"set/{name}.png"), int) for name in ("page", "wide"))
    assert abs(page - wide).mean() < 2


def test_a_size_on_paper_is_kept_in_the_file():
    assert (
        run("owl.svg -o a.png --size 2x3cm") == run("owl.svg -o a.svg --size 10x7cm --outline") == 0
    )
    assert Image.open("a.png").info["dpi"] == pytest.approx((300, 300), abs=0.01)
    root = ElementTree.parse("a.svg").getroot()
    assert (root.get("width"), root.get("height")) == ("100mm", "70mm")


def test_inputs_of_one_name_each_get_a_file_and_a_second_run_the_same(capsys):
    Path("other").mkdir()
    shutil.copy("fish.svg", "other/OWL.svg")
    for _ in range(2):
        assert run("owl.svg other/OWL.svg net.json -o set --size 32") == 0
    assert {path.name for path in Path("set").iterdir()} == {"owl.png", "OWL-2.png", "net.png"}
    assert load("set/OWL-2.png") == load("fish.svg")
    assert "written as" in capsys.readouterr().err


def test_a_set_or_layers_never_replace_an_input(capsys):
    assert run("owl.svg -o set/ --size 32") == run("owl.svg -o layers --layers --size 32") == 0
    before = everything()
    assert run("fish.svg set/owl.png -o set") == 1
    assert run("layers/01-background.png -o layers --layers") == 1
    assert capsys.readouterr().err.count("is an input") == 2
    assert everything() == before


@pytest.mark.parametrize("output", ["out/page.svg", "out/ --format svg"])
def test_an_svg_is_replaced_only_as_render_left_it(output, monkeypatch, capsys):
    Path("out").mkdir()
    line, svg = f"page.svg -o {output}", Path("out/page.svg")
    assert run(line) == run(line) == 0
    svg.write_text(svg.read_text().replace("<svg", "<svg id='mine'"))
    assert run(line) == 1
    assert "mine" in svg.read_text()
    assert run(f"{line} --force") == 0

    encode = vectors.svg_of
    monkeypatch.setattr(vectors, "svg_of", lambda *a: svg.write_text("meanwhile") and encode(*a))
    capsys.readouterr()
    assert run(line) == 1
    assert svg.read_text() == "meanwhile"
    assert capsys.readouterr().err.startswith(f"ovule: {svg}: it exists")
