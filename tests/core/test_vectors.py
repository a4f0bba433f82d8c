"""Vector art, as resvg and PDFium draw it, against Ovule's own picture."""

import io
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
import resvg_py
from msgspec.structs import replace
from PIL import Image

from ovule.core import OvuleError, breed, edit, load, random_genomes, render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing, Ellipse, Group, Oval, Page, Paint, Shape, primitives
from ovule.core.files.exports import export
from ovule.core.files.options import RenderOptions
from ovule.core.files.vectors import save_vector
from ovule.core.genome import BIAS, Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import Role
from ovule.core.parts.coats import add_shadow
from ovule.core.rendering import View, fitted_size
from ovule.core.styles import STYLES
from ovule.core.tiling import tiled
from ovule.core.vectors import tracing
from support.outside import outside_files

SIDE = 512
SVG = "{http://www.w3.org/2000/svg}"
OLD = Path(__file__).parents[1] / "fixtures" / "genomes-1"
RED, BLUE = Paint(0.9, 0.2, 0.1), Paint(0.1, 0.3, 0.8)
ODD_NAME = 'a <b> & "c") \\ é'


def drawn(*items):
    return compile_drawing(Drawing(Page(-1, -1, 2, 2), items, Paint(1, 0.95, 0.8)))


BADGE = drawn(
    Shape(primitives.rectangle(Oval(0, 0.1, 0.5, 0.3, 20)), RED, name="card"),
    Ellipse(Oval(0.3, -0.2, 0.3, 0.3), BLUE, name=ODD_NAME),
)


@cache
def bred(name, style=None):
    genome = load(files("ovule.seeds") / f"{name}.svg")
    for generation in range(4 if style else 10):
        (genome,) = breed([genome], 1, seed=generation, style=style)
    return genome


def drawn_by_a_viewer(path, width):
    """RGBA bytes, on nothing."""
    if path.suffix == ".svg":
        png = resvg_py.svg_to_bytes(svg_path=str(path), width=width, dpi=96)
        return np.asarray(Image.open(io.BytesIO(bytes(png))).convert("RGBA")).astype(int)
    page = pypdfium2.PdfDocument(path)[0]
    image = page.render(scale=width / page.get_width() - 1e-6, fill_color=(0, 0, 0, 0)).to_pil()
    return np.asarray(image.convert("RGBA")).astype(int)


def error(genome, path, size=None, **options):
    size = size or fitted_size(genome, SIDE)
    save_vector(genome, path, size, **options)
    found = drawn_by_a_viewer(path, size[0])
    wanted = render(genome, size, 4, **options).astype(int)
    if wanted.shape[2] == 3:
        assert found[..., 3].min() >= 250
        return abs(found[..., :3] - wanted).mean()
    first, second = (each * (each[..., 3:] / 255) for each in (found, wanted))
    return abs(first - second).mean()


@pytest.mark.parametrize(("name", "suffix"), [("sun", "svg"), ("fish", "pdf")])
def test_a_bred_picture_is_drawn_closely(name, suffix, tmp_path):
    assert error(bred(name), tmp_path / f"a.{suffix}") < 3
    assert (tmp_path / f"a.{suffix}").stat().st_size < 5e6


@pytest.mark.parametrize("style", STYLES)
def test_so_is_one_in_any_style(style, tmp_path):
    assert error(bred("jellyfish", style), tmp_path / "a.svg", (1024, 1024)) < 3
    assert (tmp_path / "a.svg").stat().st_size < 5e6


def test_a_wide_glow_does_not_drift_from_its_colour_as_the_viewer_rounds(tmp_path):
    glow = Ellipse(Oval(0, 0, 0.9, 0.9), Paint(0.97, 0.94, 0.86, 0.8), softness=0.9)
    assert error(drawn(glow), tmp_path / "a.svg") < 1


def test_too_many_curves_are_traced_again_in_coarser_steps(tmp_path, monkeypatch):
    genome, path = bred("jellyfish", "watercolour"), tmp_path / "a.svg"
    monkeypatch.setattr(tracing, "SIDE", SIDE)
    save_vector(genome, path, (SIDE, SIDE))
    size = path.stat().st_size
    monkeypatch.setattr(tracing, "MOST_CURVES", size // 24)
    assert error(genome, path) < 5
    assert path.stat().st_size < 0.75 * size


@pytest.mark.parametrize("name", ["faded", "insect-paper", "butterfly-and-flower", "network-60"])
def test_so_is_one_from_the_first_release_whose_paints_may_not_add_up(name, tmp_path):
    assert error(load(OLD / f"{name}.png"), tmp_path / "a.svg") < 4


@pytest.mark.parametrize("path", outside_files("picbreeder/*.zip"))
def test_so_is_an_import(path, tmp_path):
    assert error(load(path), tmp_path / "a.svg") < 3


@pytest.mark.parametrize("path", outside_files("picbreeder/745_LetterG.xml"))
def test_a_grey_network_needs_no_translucent_shape_despite_its_steep_edges(path, tmp_path):
    assert error(load(path), tmp_path / "a.svg") < 1
    assert "opacity" not in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize("suffix", ["svg", "pdf"])
def test_faded_groups_framing_and_transparency_carry_over(suffix, tmp_path):
    pair = Ellipse(Oval(-0.2, 0, 0.4, 0.4), RED), Ellipse(Oval(0.2, 0, 0.4, 0.4), BLUE)
    glow = Ellipse(Oval(0, 0.5, 0.4, 0.3), BLUE._replace(alpha=0.7), softness=0.6)
    genome, path = drawn(glow, Group(pair, 0.5)), tmp_path / f"a.{suffix}"
    assert error(genome, path, (400, 300), view=View(0.1, 0.2, 1.3)) < 1.5
    assert error(genome, path, transparent=True) < 1.5
    assert error(BADGE, path, part=ODD_NAME) < 0.3
    assert error(BADGE, path, part="card") < 0.3
    assert error(edit.paint(BADGE, "background", "teal"), path, part="background") < 0.3


def test_a_flat_picture_is_a_few_curves_with_sharp_corners(tmp_path):
    path = tmp_path / "a.svg"
    assert error(BADGE, path) < 0.2
    assert path.stat().st_size < 1500
    save_vector(edit.remove(BADGE, ODD_NAME), path, (1024, 1024), part="card")
    (outline,) = ElementTree.parse(path).iter(f"{SVG}path")
    numbers = np.array(re.findall(r"-?\d+", outline.get("d")), float).reshape(-1, 2)
    ends = (numbers[0] + numbers[3::3].cumsum(axis=0)) / 5120 - 1
    corners = primitives.rectangle(Oval(0, 0.1, 0.5, 0.3, 20)).polygons[0][:4]
    assert len(ends) == 4
    assert np.hypot(*(ends[:, np.newaxis] - corners).T).min(axis=0).max() < 0.5 / 512


def test_each_part_is_a_named_group_and_nothing_is_a_raster(tmp_path):
    save_vector(BADGE, tmp_path / "a.svg", (300, 300))
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert [each.findtext(f"{SVG}title") for each in root] == ["background", "card", ODD_NAME]
    assert root[2].get("id") == "a__b_____c_____é"
    assert {each.tag.removeprefix(SVG) for each in root.iter()} == {"svg", "g", "title", "path"}
    assert {part.name for part in load(tmp_path / "a.svg").parts} >= {"card"}

    save_vector(BADGE, tmp_path / "a.pdf", (300, 300))
    data = (tmp_path / "a.pdf").read_bytes()
    names = [bytes.fromhex(h.decode()).decode("utf-16") for h in re.findall(rb"/Name<(\w+)>", data)]
    assert names == ["background", "card", ODD_NAME]
    kinds = {each.type for each in pypdfium2.PdfDocument(data)[0].get_objects()}
    assert kinds == {pypdfium2.raw.FPDF_PAGEOBJ_PATH}


def test_an_outline_is_closed_lines_at_a_real_size(tmp_path):
    save_vector(BADGE, tmp_path / "a.svg", (1200, 1200), dpi=300, outline=True)
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    (path,) = root
    assert (root.get("width"), path.get("fill")) == ("101.6mm", "none")
    assert path.get("d").count("M") == path.get("d").count("z") == 1
    path.set("fill", "#000")
    ElementTree.ElementTree(root).write(tmp_path / "filled.svg")
    inside = drawn_by_a_viewer(tmp_path / "filled.svg", SIDE)[..., 3]
    assert abs(inside - render(BADGE, SIDE, 4, transparent=True)[..., 3]).mean() < 0.6
    save_vector(BADGE, tmp_path / "a.pdf", (1200, 600), dpi=300, outline=True)
    assert pypdfium2.PdfDocument(tmp_path / "a.pdf")[0].get_size() == pytest.approx((288, 144))


def test_an_outline_leaves_out_shadows_and_specks(tmp_path):
    def outline(genome):
        export(genome, tmp_path / "a.svg", RenderOptions(outline=True))
        return ElementTree.parse(tmp_path / "a.svg").getroot()[0].get("d")

    ball = Ellipse(Oval(0, 0, 0.5, 0.5), RED, name="ball")
    assert outline(drawn(ball, Ellipse(Oval(0.8, 0.8, 0.004, 0.004), BLUE))).count("M") == 1
    genes = Builder(drawn(ball))
    cover = next(node.id for node in genes.nodes if node.role is Role.UNCOVERED)
    everywhere = genes.add(Activation.IDENTITY, {BIAS: 1.0}, "ball", Role.PATTERN)
    link = add_shadow(genes, cover, {everywhere: 1.0}, 0, (0, 0, 0))
    genes.links[link] = replace(genes.links[link], weight=0.8)
    assert render(genes.genome(), 8, transparent=True)[0, 0, 3] > 200
    assert outline(genes.genome()) == outline(drawn(ball))


def test_a_network_has_no_outline_and_a_cancelled_export_leaves_nothing(tmp_path):
    with pytest.raises(OvuleError, match="no background"):
        save_vector(random_genomes(1, 0)[0], tmp_path / "a.svg", (99, 99), outline=True)

    def cancel(share):
        if share > 0.3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        save_vector(BADGE, tmp_path / "a.svg", (99, 99), cancel)
    assert not [*tmp_path.iterdir()]


def test_a_tile_keeps_its_lines_where_a_paint_is_like_the_ground(tmp_path):
    (genome,) = breed([load(files("ovule.seeds") / "butterfly.svg")], 1, seed=1, style="woodcut")
    assert error(tiled(genome, 1), tmp_path / "a.svg") < 6
    assert (tmp_path / "a.svg").stat().st_size < 3e6
