"""Reading palettes: typed, from files, from pictures and from genomes."""

import subprocess
import sys
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageDraw

from ovule.core import OvuleError, breed, load, random_genomes, render
from ovule.core.breeding.palettes import palette_of
from ovule.core.files.palettes import read_palette
from ovule.core.palettes import BUILT_IN, MOST_COLOURS, parse_palette
from support.drawings import document
from support.genomes import random_genome
from support.outside import outside_files

THREE = ("#0b132b", "#f4d35e", "#ee964b")
GIMP = "GIMP Palette\nName: Café\nColumns: 3\n#\n 11  19  43\tNight\n244 211  94\t2\n238 150  75\n"
FILES = {
    "gimp.gpl": GIMP,
    "lospec.gpl": "GIMP Palette\n#Palette Name: x\n#Colors: 3\n"
    "11\t19\t43\t0b132b\n244\t211\t94\tf4d35e\n238\t150\t75\tee964b\n",
    "aseprite.GPL": "GIMP Palette\nChannels: RGBA\n#\n  0   0   0   0\tUntitled\n"
    " 11  19  43 255\tUntitled\n244 211  94 128\tUntitled\n238 150  75 255\tUntitled\n",
    "lospec.hex": "0b132b\nf4d35e\nee964b",
    "typed.hex": "# Brand\n\n#0B132B  night\n // more\n#F4D35E ; sun\n  0xee964b,\n#0b132b\n",
    "named.hex": "#Brand colours\n0b132b bed\nf4d35e Sun 100\nee964b faded red\n",
    "row.hex": '"#0b132b", "#f4d35e";"#ee964b"\n',
    "css-alpha.hex": "#00000000\n#0b132bff\n#f4d35e80\n#ee964bff\n",
    "paint-net.hex": ";paint.net Palette File\nFF0b132b\nFFf4d35e\nFFee964b\n",
}


def levels(codes):
    return np.array([list(bytes.fromhex(code[1:])) for code in codes], np.uint8)


@pytest.mark.parametrize(
    "given",
    [
        "#0b132b,#f4d35e,#ee964b",
        " #0B132B; F4D35E\nee964b, ",
        "#0b132b#f4d35e#ee964b",
        "0b132b-f4d35e-ee964b",
        '["#0b132b", "#f4d35e", "#ee964b"]',
        "rgb(11, 19, 43), #f4d35e80 #ee964b #0b132b",
        ["#0b132b", "f4d35e", (238 / 255, 150 / 255, 75 / 255)],
        levels(THREE) / 255,
    ],
)
def test_colours_are_taken_as_people_write_them(given):
    assert parse_palette(given) == THREE


def test_names_find_css_colours_and_built_in_palettes():
    assert parse_palette("navy #f00") == ("#000080", "#ff0000")
    assert len(BUILT_IN) == 12
    for name, colours in BUILT_IN.items():
        assert parse_palette(name.title()) == parse_palette(colours) == colours


@pytest.mark.parametrize(
    ("given", "said"),
    [
        *[(empty, "empty") for empty in ("", " , ", [], ())],
        ("#0b132b,#ggg", "'#ggg' is not a colour"),
        (["transparent"], "not a colour"),
        (["#12\n34"], "not a colour"),
        ([(255, 0, 0)], "not a colour"),
        ([None], "not a colour"),
        (7, "list of colours"),
        ([f"{each:06}" for each in range(MOST_COLOURS + 1)], "limit"),
    ],
)
def test_a_bad_palette_gets_one_line(given, said):
    with pytest.raises(OvuleError, match=said) as refusal:
        breed(random_genomes(1, 0), palette=given)
    assert "\n" not in str(refusal.value)


def test_the_window_can_list_palettes_without_numba():
    code = "import sys, ovule.core.palettes as p; p.parse_palette('red'); print(*sys.modules)"
    assert "numba" not in subprocess.check_output([sys.executable, "-c", code], text=True)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r"), ("cp1252", "\r\n")],
)
def test_files_are_read_as_programs_and_people_save_them(name, encoding, newline, tmp_path):
    (tmp_path / name).write_text(FILES[name], encoding, newline=newline)
    assert read_palette(tmp_path / name) == THREE


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.gpl", "GIMP Palette\n#\n", "empty"),
        ("a.gpl", "GIMP Palette\n1 2 3\n1 2 300\n", "line 3"),
        ("a.gpl", "GIMP Palette\n1 2\n", "line 2"),
        ("a.hex", "0b132b\nf4d35\n", "line 2"),
        ("a.hex", "0b132b\n#f4g35e\n", "line 2"),
        ("a.hex", "0b132b, f4d35g\n", "line 1"),
        ("a.hex", "244 211 194\n", "line 1"),
        ("a.png", "0b132b", "damaged"),
    ],
)
def test_a_mistake_in_a_file_is_named(name, text, said, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(OvuleError, match=f"{name}: .*{said}"):
        read_palette(tmp_path / name)


def logo(ground, side):
    picture = Image.new("RGBA", (4 * side, 4 * side), ground)
    pen = ImageDraw.Draw(picture)
    pen.ellipse([side, side, 3 * side, 3 * side], THREE[0])
    pen.ellipse([1.5 * side, 0.5 * side, 2.5 * side, 2 * side], THREE[1])
    pen.ellipse([2 * side, 2.4 * side, 2.2 * side, 2.6 * side], THREE[2])
    return picture.reduce(4)


@pytest.mark.parametrize("side", [128, 300, 1300])
@pytest.mark.parametrize("ground", ["#fafafa", "#ff00ff00"])
def test_a_flat_picture_gives_its_exact_colours_and_none_that_is_clear(side, ground, tmp_path):
    logo(ground, side).save(tmp_path / "a.png")
    assert set(read_palette(tmp_path / "a.png")) == {*THREE, ground} - {"#ff00ff00"}


def test_a_jpeg_gives_nearly_those(tmp_path):
    logo("#fafafa", 900).convert("RGB").save(tmp_path / "a.jpg", quality=85)
    found = levels(read_palette(tmp_path / "a.jpg")).astype(int)
    assert len(found) == 4
    assert all(abs(found - each).max(axis=1).min() <= 6 for each in levels(THREE))


@pytest.mark.parametrize("side", [1, 8, 32])
@pytest.mark.parametrize("count", [4, 48])
def test_swatches_are_all_taken_in_their_order_however_alike(side, count, tmp_path):
    ramp = tuple(f"#{3 * step:02x}40{2 * step:02x}" for step in range(count))
    Image.fromarray(levels(ramp)[None].repeat(side, 0).repeat(side, 1)).save(tmp_path / "a.png")
    assert read_palette(tmp_path / "a.png") == ramp


def test_a_clear_picture_has_no_palette(tmp_path):
    Image.new("RGBA", (9, 9)).save(tmp_path / "a.png")
    with pytest.raises(OvuleError, match="transparent"):
        read_palette(tmp_path / "a.png")


@pytest.mark.parametrize("path", outside_files("photos/*.*g"))
def test_a_photograph_gives_a_few_colours(path):
    assert 4 <= len(read_palette(path)) <= 6


def test_a_genomes_palette_is_its_paints_that_show(tmp_path):
    circles = [("red", 20), (THREE[1], 50), (THREE[2], 8)]
    body = "".join(f'<circle cx="128" cy="128" r="{r}" fill="{fill}"/>' for fill, r in circles)
    (tmp_path / "a.svg").write_text(document(body, THREE[0]))
    assert palette_of(load(tmp_path / "a.svg")) == THREE
    for child in breed([load(files("ovule.seeds") / "owl.svg")], 4, seed=0, palette=THREE):
        assert set(palette_of(child)) == set(THREE)


def test_a_network_without_paints_has_colours_that_it_shows():
    genome = random_genome(3, colour="hsb")
    pixels = render(genome, 128).reshape(-1, 3).astype(int)
    assert len(found := palette_of(genome)) > 1
    assert all(abs(pixels - each).max(axis=1).min() < 16 for each in levels(found))
