import subprocess
import sys
from functools import reduce
from importlib.resources import files
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest
from PIL import Image

from ovule.core import OvuleError, breed, edit, load, random_genomes, render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing, Ellipse, Oval, Page, Paint
from ovule.core.files import strips
from ovule.core.files.exports import export, preview
from ovule.core.files.names import file_names
from ovule.core.files.options import RenderOptions
from ovule.core.files.sets import export_layers, export_set
from ovule.core.framing import View, parse_margin, parse_sheet
from ovule.core.genome import Activation, Genome, Link, Node

SMALL = RenderOptions(64)


class CancelledError(Exception):
    pass


def seed(name):
    return load(files("ovule.seeds") / f"{name}.svg")


def discs(*names):
    items = tuple(
        Ellipse(Oval(40 + 8 * n, 50, 31, 22), Paint(1, 0.4, 0), name=name)
        for n, name in enumerate(names)
    )
    return compile_drawing(Drawing(Page(0, 0, 100, 100), items, background=Paint(0, 0, 1)))


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image).astype(int)


def stacked(paths):
    return np.asarray(reduce(Image.alpha_composite, map(Image.open, paths))).astype(int)


def contents(folder):
    return {p.relative_to(folder): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def cancel_at(share):
    def progress(done):
        if done >= share:
            raise CancelledError

    return progress


def test_the_options_need_no_numba():
    code = "import sys, ovule.core.files.options; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("name", "size"), [("a.png", (901, 700)), ("a.webp", (300, 200)), ("a.webp", (1501, 1403))]
)
def test_over_its_background_a_transparent_file_is_the_opaque_one(tmp_path, name, size):
    fox = breed([seed("fox")], 1, seed=2)[0]
    export(fox, tmp_path / name, RenderOptions(size, transparent=True))
    figure, flat = pixels(tmp_path / name), edit.paint(fox, "background", "#20c040")
    alpha = figure[..., 3:] / 255
    laid = np.rint(figure[..., :3] * alpha + np.array([32, 192, 64]) * (1 - alpha))
    assert {0, 1} <= set(alpha.flat)
    assert abs(laid - render(flat, size, 2)).max() <= 1


def test_a_png_carries_the_original_genome_whatever_it_shows(tmp_path):
    owl = seed("owl")
    export(owl, tmp_path / "a.png", RenderOptions(64, part="head", tile="half-drop"))
    assert load(tmp_path / "a.png") == owl
    assert pixels(tmp_path / "a.png").shape == (64, 128, 4)


@pytest.mark.parametrize("name", ["a.jpg", "a.webp"])
def test_a_process_of_its_own_encodes_the_same_file(tmp_path, monkeypatch, name):
    options = RenderOptions((301, 203), dpi=150.0)
    export(seed("fish"), tmp_path / name, options)
    monkeypatch.setattr(strips, "_MOST_IN_PROCESS", 0)
    export(seed("fish"), tmp_path / f"b{name}", options)
    assert (tmp_path / name).read_bytes() == (tmp_path / f"b{name}").read_bytes()


@pytest.mark.parametrize("share", [0.3, 0.8])
def test_cancelling_ends_the_encoders_process(tmp_path, monkeypatch, share):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1]
    )
    with pytest.raises(CancelledError):
        export(discs("a"), tmp_path / "a.webp", RenderOptions(1600), cancel_at(share))
    assert [process.returncode is not None for process in started] == [True]
    assert not contents(tmp_path)


def test_an_encoder_that_dies_is_one_line_and_no_file(tmp_path, monkeypatch):
    start = subprocess.Popen
    dying = [sys.executable, "-c", "raise MemoryError"]
    monkeypatch.setattr(subprocess, "Popen", lambda _, **options: start(dying, **options))
    with pytest.raises(OvuleError, match=r"^[^\n]*MemoryError.*use PNG$"):
        export(discs("a"), tmp_path / "a.webp", RenderOptions(1600))
    assert not contents(tmp_path)


@pytest.mark.parametrize("key", ["auto", "blue"])
def test_a_keyed_edge_has_the_figures_colour_and_its_true_cover(tmp_path, key):
    export(discs("a"), tmp_path / "a.png", RenderOptions(700, key=key))
    keyed, true = pixels(tmp_path / "a.png"), render(discs("a"), 700, 2, transparent=True)
    assert abs(keyed[..., 3] - true[..., 3]).max() <= 8
    edge = (keyed[..., 3] > 60) & (keyed[..., 3] < 250)
    assert edge.sum() > 300
    assert abs(keyed[edge][:, :3] - [255, 102, 0]).max() <= 6


def test_a_soft_glow_is_keyed_without_a_dark_halo():
    glow = Genome((Node("out", Activation.GAUSSIAN),), (Link("d", "out", 3.0),), ("out",))
    keyed = preview(glow, RenderOptions(key="auto"), 256).astype(int)
    assert keyed[keyed[..., 3] > 30][:, :3].min() > 220
    assert abs(keyed[..., 0] * keyed[..., 3] / 255 - render(glow, 256, 2)[..., 0]).max() <= 5


def test_keying_leaves_a_figures_inside_opaque_and_shows_no_strips(tmp_path):
    fish = seed("fish")
    export(fish, tmp_path / "a.png", RenderOptions(900, key="auto"))
    keyed = pixels(tmp_path / "a.png")
    assert np.array_equal(keyed, preview(fish, RenderOptions(key="auto"), 900))
    inside = render(fish, 900, 2, part="body")[..., 3] == 255
    assert (keyed[inside][:, 3] > 250).mean() > 0.999


def test_with_both_a_key_serves_only_a_network_without_a_background():
    both, owl = RenderOptions(transparent=True, key="auto"), seed("owl")
    assert np.array_equal(preview(owl, both, 64), render(owl, 64, 2, transparent=True))
    assert preview(random_genomes(1, seed=1)[0], both, 64)[..., 3].min() == 0


@pytest.mark.parametrize("tile", [None, "straight"])
@pytest.mark.parametrize("name", ["butterfly", "jellyfish", "sailboat"])
def test_the_layers_make_the_picture(tmp_path, name, tile):
    genome, options = seed(name), RenderOptions((150, 120), view=View(0.1, 0, 1.2), tile=tile)
    for generation in range(4):
        genome = breed([genome], 1, strength=0.8, seed=generation)[0]
    paths = export_layers(genome, tmp_path / "layers", options)
    export(genome, tmp_path / "whole.png", options)
    assert paths == sorted((tmp_path / "layers").iterdir())
    assert stacked(paths)[..., 3].min() >= 254
    assert abs(stacked(paths)[..., :3] - pixels(tmp_path / "whole.png")).max() <= 2


def test_a_layer_is_whole_where_others_hide_it(tmp_path):
    ground, under, _ = export_layers(discs("under", "over"), tmp_path, SMALL)
    assert (pixels(ground) == [0, 0, 255, 255]).all()
    alone = render(discs("under"), 64, 2, transparent=True)
    assert abs(pixels(under)[..., 3] - alone[..., 3]).mean() < 0.5
    assert pixels(under)[32, 30].tolist() == [255, 102, 0, 255]


def test_layers_that_would_not_make_the_picture_are_refused(tmp_path):
    outcomes = set()
    for number, child in enumerate(breed([seed("owl")], 12, seed=1, paper=True)):
        try:
            paths = export_layers(child, tmp_path / str(number), SMALL)
        except OvuleError:
            outcomes.add("refused")
        else:
            outcomes.add("written")
            assert abs(stacked(paths)[..., :3] - render(child, 64, 2)).max() <= 5
    assert outcomes == {"refused", "written"}


def test_layers_never_mix_with_others(tmp_path):
    export_layers(discs("a", "b"), tmp_path, SMALL)
    before = contents(tmp_path)
    for genome, replace in (discs("a", "b"), False), (discs("a"), True):
        with pytest.raises(OvuleError, match="holds other layers"):
            export_layers(genome, tmp_path, RenderOptions(32), replace=replace)
    assert contents(tmp_path) == before
    paths = export_layers(discs("a", "b"), tmp_path, RenderOptions(32), replace=True)
    assert stacked(paths).shape == (32, 32, 4)


def test_any_text_gives_a_name_of_its_own_inside_the_folder(tmp_path):
    texts = [
        "../up",
        "/top",
        "C:\\a",
        "..",
        "",
        "CON",
        "nul.txt",
        "com1 ",
        "a?",
        "a*",
        "A_",
        "a_-2",
    ]
    texts += ["é", "e\u0301", "眼" * 300, "眼" * 301, "two\nlines", "\udce9", ".old", "end. "]
    paths = export_set([(text, discs("a")) for text in texts], tmp_path / "set", options=SMALL)
    assert {*paths, tmp_path / "set"} == {*tmp_path.rglob("*")}
    assert len({path.name.casefold() for path in paths}) == len(texts)
    for path in paths:
        assert PureWindowsPath(path.name).name == path.name
        assert path.name.split(".")[0].strip().upper() not in ("", "CON", "NUL", "COM1")
        assert not set(path.name) & set('<>:"|?*\n')
    assert file_names(["a", "a", "a-2", "Flügel & 眼"], ".png") == [
        *("a.png", "a-3.png", "a-2.png", "Flügel & 眼.png")
    ]


def test_part_names_are_text_in_the_layers_names(tmp_path):
    paths = export_layers(discs("../a", "<b> & ü"), tmp_path, SMALL)
    assert [path.name for path in paths] == ["01-background.png", "02-.._a.png", "03-_b_ & ü.png"]


def test_a_set_takes_free_names_unless_told_to_replace(tmp_path):
    (tmp_path / "Owl.png").write_bytes(b"mine")
    assert export_set({"owl": discs("a")}, tmp_path, options=SMALL) == [tmp_path / "owl-2.png"]
    assert (tmp_path / "Owl.png").read_bytes() == b"mine"


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_a_cancelled_set_or_layers_leave_all_as_it_was(tmp_path, share):
    (tmp_path / "a.png").write_bytes(b"old")
    before, named = contents(tmp_path), dict.fromkeys("abc", discs("a", "b"))
    with pytest.raises(CancelledError):
        export_set(named, tmp_path, ".png", SMALL, cancel_at(share), replace=True)
    with pytest.raises(CancelledError):
        export_layers(named["a"], tmp_path / "new" / "layers", SMALL, cancel_at(share))
    assert contents(tmp_path) == before


def test_if_one_file_cannot_be_replaced_all_go_back(tmp_path, monkeypatch):
    for name in "ac":
        (tmp_path / f"{name}.png").write_text(name)
    before, move = contents(tmp_path), Path.replace

    def refuse_c(path, target):
        if path == tmp_path / "c.png":
            raise PermissionError(13, "In use")
        return move(path, target)

    monkeypatch.setattr(Path, "replace", refuse_c)
    with pytest.raises(OvuleError, match="In use"):
        export_set(dict.fromkeys("abc", discs("a")), tmp_path, options=SMALL, replace=True)
    assert contents(tmp_path) == before


def test_what_a_killed_set_left_is_cleared_by_the_next_export(tmp_path):
    code = (
        "import os, sys; from ovule.core import random_genomes;"
        "from ovule.core.files.sets import export_set;"
        "export_set(zip('ab', random_genomes(2)), sys.argv[1],"
        " progress=lambda done: done > 0.6 and os._exit(9))"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path], check=False)
    assert {path.name[0] for path in tmp_path.iterdir()} == {"."}
    export(discs("a"), tmp_path / "c.png", SMALL)
    assert [*contents(tmp_path)] == [Path("c.png")]


def test_a_tiles_preview_is_the_file_three_times_each_way(tmp_path):
    options = RenderOptions((60, 40), tile="straight", fit=True, margin=0.1)
    export(seed("sun"), tmp_path / "a.png", options)
    shown = preview(seed("sun"), options, 180)
    assert abs(shown[..., :3] - np.tile(pixels(tmp_path / "a.png"), (3, 3, 1))).max() <= 2
    assert shown[..., 3].min() == 255


@pytest.mark.parametrize(
    ("text", "aspect", "size"),
    [
        ("800", 2, (800, 800)),
        ("16 × 9", 1, (16, 9)),
        ("A3", 1, (3508, 4961)),
        ("a3", 1.5, (4961, 3508)),
        ("A4 portrait", 1.5, (2480, 3508)),
        ("4k-portrait", 1, (2160, 3840)),
        ("9:16", 2, (1080, 1920)),
        ("21x29.7cm", 2, (2480, 3508)),
        ('5" x 7"', 1, (1500, 2100)),
        ("25.4mm", 1, (300, 300)),
    ],
)
def test_sizes(text, aspect, size):
    assert parse_sheet(text).pixels(300, aspect) == size


@pytest.mark.parametrize("text", ["10%", "0.1", "30px", "0.1in", "2.54 mm"])
def test_margins(text):
    assert parse_margin(text, (400, 300), 300) == pytest.approx(0.1)
