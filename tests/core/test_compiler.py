from collections import Counter
from importlib.resources import files

import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import OvuleError, load, render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing, Ellipse, Oval, Page, Paint, Regularity, Repeat
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.genome.graph import find_cycle
from support import reference
from support.drawings import SIDE, document, random_drawing
from support.resvg import overlap, resvg_picture

SEEDS = sorted(path for path in files("ovule.seeds").iterdir() if path.name.endswith(".svg"))
ARM = '<ellipse id="arm" cx="190" cy="60" rx="30" ry="9" transform="rotate(25 190 60)" fill="#fff"'


def compiled(svg):
    return compile_drawing(read_svg(svg.encode(), "off").drawing)


def activations(genome):
    return Counter(node.activation for node in genome.nodes)


def ink(genome):
    return render(genome, SIDE)[..., 0] > 127


def test_random_annotated_drawings_overlap_an_independent_rendering():
    overlaps = []
    for seed in range(30):
        annotated, plain = random_drawing(seed)
        overlaps.append(overlap(ink(compiled(annotated)), resvg_picture(plain, SIDE)[..., 0] > 0.5))
    assert np.mean(overlaps) >= 0.99
    assert min(overlaps) >= 0.97


@pytest.mark.parametrize("seed", range(30))
def test_random_colour_drawings_match_an_independent_rendering(seed):
    annotated, plain = random_drawing(seed, colour=True)
    error = np.abs(render(compiled(annotated), SIDE, samples=4) - 255 * resvg_picture(plain, SIDE))
    assert error.mean() < 2
    assert (error.max(axis=-1) > 64).mean() < 0.01


def test_an_ellipse_is_two_gaussians_and_a_positive_tanh():
    genome = compiled(document(ARM + "/>"))
    assert activations(genome)["gaussian"] == 2
    assert activations(genome)["positive_tanh"] == 1
    assert (genome.colour, len(genome.outputs)) == ("grey", 1)


@pytest.mark.parametrize(
    ("annotation", "fold"),
    [
        ('data-mirror="x"', "abs"),
        ('data-repeat="y" data-spacing="50"', "saw"),
        ('data-repeat="y" data-spacing="50" data-count="900"', "saw"),
        ('data-repeat="y" data-spacing="50" data-wave="sine"', "sin"),
    ],
)
def test_copies_reuse_the_genes_of_the_original(annotation, fold):
    counts = activations(compiled(document(f"{ARM} {annotation}/>")))
    assert counts["gaussian"] == 2
    assert counts[fold] == 1


def test_overlapping_copies_cost_the_same_however_many_there_are():
    row = ARM + ' stroke="red" data-repeat="y" data-spacing="12" data-count="{}"/>'
    assert len(compiled(document(row.format(8))).nodes) == len(
        compiled(document(row.format(800))).nodes
    )


def test_petals_that_meet_in_the_middle_are_one_ellipse():
    petal = '<ellipse cx="128" cy="80" rx="20" ry="60" fill="#fff" data-radial="7"/>'
    assert activations(compiled(document(petal)))["gaussian"] == 2


def test_all_mirrored_parts_share_one_abs_node():
    leg = '<circle cx="60" cy="200" r="20" fill="#fff" data-mirror="x"/>'
    assert activations(compiled(document(f'{ARM} data-mirror="x"/>{leg}')))["abs"] == 1


def test_sine_puts_copies_where_saw_does_and_stops_at_the_count():
    row = '<circle cx="99" cy="40" r="14" fill="#fff" data-repeat="y" data-spacing="44"'
    saw = ink(compiled(document(row + ' data-count="4"/>')))
    sine = ink(compiled(document(row + ' data-count="4" data-wave="sine"/>')))
    assert 0.9 < overlap(saw, sine) < 1
    assert not sine[190:].any()


def test_one_weight_widens_every_member_of_a_module_and_nothing_else():
    genome = compiled(
        document(
            '<g id="pair" fill="#fff"><ellipse cx="128" cy="40" rx="20" ry="25"/>'
            '<ellipse cx="128" cy="115" rx="40" ry="30"/></g>'
            '<ellipse cx="128" cy="210" rx="30" ry="25" fill="#fff"/>'
        )
    )
    (gene,) = [link for link in genome.links if (link.part, link.label) == ("pair", "width")]
    links = tuple(replace(link, weight=0.5) if link is gene else link for link in genome.links)
    before, after = ink(genome), ink(replace(genome, links=links))
    assert [(before[row].sum(), after[row].sum()) for row in (40, 115)] == [(40, 80), (80, 160)]
    assert (before.any(axis=1) == after.any(axis=1)).all()
    assert (before[160:] == after[160:]).all()


def test_softness_fades_from_the_middle_through_one_half_on_the_outline():
    disc = '<circle cx="128" cy="128.5" r="64.5" fill="#fff" data-softness="1"/>'
    row = render(compiled(document(disc)), SIDE)[128, 128:, 0].astype(int)
    assert (np.diff(row) <= 0).all()
    assert row[0] > 220
    assert abs(row[64] - 128) < 4
    assert row[100] == 0


@pytest.mark.parametrize("seed", range(10))
def test_every_gene_knows_its_part_and_no_cycle_is_made(seed):
    genome = compiled(random_drawing(seed, colour=True)[0])
    names = {part.name for part in genome.parts} | {"page"}
    assert all(node.part in names and node.role for node in genome.nodes)
    assert all(link.part in names and link.label for link in genome.links)
    assert len({link.key for link in genome.links}) == len(genome.links)
    assert not find_cycle(genome.links)


def test_parts_with_awkward_names_stay_apart():
    names = ["page", "a", "a", "a 2", "", "ellipse 1", "a:u"]
    items = [Ellipse(Oval(10 + 12 * i, 50, 5, 5), name=name) for i, name in enumerate(names)]
    genome = compile_drawing(Drawing(Page(0, 0, 100, 100), tuple(items)))
    assert len({part.name for part in genome.parts}) == len(names) + 1
    assert len({node.id for node in genome.nodes}) == len(genome.nodes)


def test_the_page_keeps_its_aspect_and_is_never_stretched():
    genome = compile_drawing(Drawing(Page(10, 20, 200, 100), (Ellipse(Oval(110, 70, 25, 25)),)))
    disc = render(genome, (200, 100))[..., 0] > 127
    assert genome.aspect == 2
    assert (disc[50].sum(), disc[:, 100].sum()) == (50, 50)


def test_a_drawing_that_needs_too_many_nodes_is_refused():
    dense = Regularity(Repeat("x", 0.2, 1000))
    ring = Ellipse(Oval(50, 50, 40, 40), None, Paint(1, 0, 0), 1.0, regularity=dense)
    with pytest.raises(OvuleError, match="24,000 nodes"):
        compile_drawing(Drawing(Page(0, 0, 100, 100), (ring,) * 10))


@pytest.mark.parametrize("seed", SEEDS, ids=lambda path: path.name)
def test_bundled_seeds_look_as_they_do_in_other_viewers(seed):
    genome = load(seed)
    picture = render(genome, SIDE) / 255
    assert np.abs(picture - resvg_picture(seed.read_text(), SIDE)).mean() < 0.04
    assert np.abs(picture - reference.picture(genome, SIDE)).mean() < 1 / 255
