from functools import cache
from importlib.resources import files
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import OvuleError, breed, load, random_genomes, render
from ovule.core.breeding import BreedOptions, brood
from ovule.core.breeding.colours import colour_of
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing, Ellipse, Oval, Page, Paint
from ovule.core.edit import duplicate
from ovule.core.genome import Activation, Genome, Link, Node
from ovule.core.genome.activations import PAPER_ACTIVATIONS
from ovule.core.genome.graph import prune
from ovule.core.genome.validation import validated
from ovule.core.parts.frames import framed
from ovule.core.parts.masks import part_at
from ovule.core.parts.paints import in_colour
from support import reference
from support.genomes import random_genome
from support.likeness import change, is_symmetric, is_useful, small, spread, twins
from support.outside import outside_files

NAMES = sorted(path.name[:-4] for path in files("ovule.seeds").iterdir() if path.suffix == ".svg")


@cache
def seed(name):
    return load(files("ovule.seeds") / f"{name}.svg")


def descendant(genome, generations, **options):
    for generation in range(generations):
        (genome,) = breed([genome], 1, seed=generation, **options)
    return genome


@cache
def long_lineage():
    lineage = [seed("body")]
    for generation in range(300):
        lineage += breed(lineage[-1:], 1, seed=generation)
    return lineage


def hundredth():
    return long_lineage()[100]


def check_lineage(genome, generations):
    rng, useful = Random(0), []
    for generation in range(generations):
        children, stories, _ = zip(*brood([genome], BreedOptions(), seed=generation), strict=True)
        before, pictures = small(genome), [small(child) for child in children]
        flips = ["light and dark" in story for story in stories]
        useful += [
            is_useful(before, p) for p, flip in zip(pictures, flips, strict=True) if not flip
        ]
        assert sum(flips) <= 1
        assert not twins(pictures)
        if is_symmetric(before):
            assert np.mean([is_symmetric(picture) for picture in pictures]) >= 0.75
        genome = rng.choice(children)
        assert validated(genome) == genome == prune(genome)
    assert np.mean(useful) >= 0.98


@pytest.mark.parametrize("name", NAMES)
def test_a_drawings_children_are_useful_distinct_and_mostly_symmetric(name):
    check_lineage(seed(name), 3)


@pytest.mark.parametrize("path", outside_files("picbreeder/*.xml"))
def test_so_are_a_picbreeder_genomes(path):
    check_lineage(load(path), 3)


def test_so_are_a_random_networks():
    for genome in random_genomes(3, seed=0):
        check_lineage(genome, 3)


def test_the_slider_means_the_same_for_any_parent():
    for parent in (seed("body"), random_genomes(1, 0)[0], hundredth()):
        subtle, middle, wild = (
            np.median([change(small(parent), small(c)) for c in breed([parent], 24, strength, 0)])
            for strength in (0, 0.5, 1)
        )
        assert 0.15 < subtle < 0.3
        assert 0.35 < middle < 0.75
        assert wild > 0.7


def test_a_grid_offers_every_kind_of_change():
    stories = " ".join(child.kind for child in brood([seed("owl")], BreedOptions(), 72, seed=2))
    for kind in ("proportions", "shape", "colour", "shading", "pattern", "new structure"):
        assert kind in stories


def test_networks_complexify_but_genes_do_not_pile_up():
    # A style comes and goes with hundreds of nodes, so single generations say little.
    sizes = [len(genome.nodes) for genome in long_lineage()]
    early, late = np.mean(sizes[50:150]), np.mean(sizes[200:])
    assert sizes[0] < early
    assert late < 1.5 * early  # Steady growth would give 2.5.


@pytest.mark.parametrize("name", ["face", "owl", "flower"])
def test_keeping_symmetry_keeps_it_in_every_child(name):
    children = breed([seed(name)], 48, 1.0, seed=0, keep_symmetry=True)
    assert all(is_symmetric(small(child)) for child in children)


@pytest.mark.parametrize("others", [[], ["insect"]])
def test_a_locked_part_stays_while_the_rest_changes(others):
    inputs = reference.picture_inputs(256, 256)
    eyes = np.hypot((abs(inputs["x"]) - 0.24) / 0.125, (inputs["y"] + 0.18) / 0.085) < 0.95
    parent = descendant(seed("face"), 4, only="colour")
    children = breed([parent, *map(seed, others)], seed=0, lock=["eye"])[:: 1 + len(others)]
    before = render(parent, 256).astype(int)
    assert max(abs(render(child, 256) - before)[eyes].mean() for child in children) <= 3
    assert np.mean([change(small(parent), small(child)) >= 0.15 for child in children]) >= 0.9


def test_varying_one_part_leaves_the_others_alone():
    before = render(seed("body"), 128)
    pictures = [render(child, 128) for child in breed([seed("body")], seed=0, vary="head")]
    assert all(np.array_equal(picture[64:], before[64:]) for picture in pictures)
    assert len({picture.tobytes() for picture in [before, *pictures]}) == 25


def test_shape_only_keeps_the_colours_and_colour_only_the_shapes():
    def colours(genome):
        return {link.weight for link in genome.links if link.target in genome.outputs}

    def outline(genome):
        return reference.node_values(genome, reference.picture_inputs(48, 48))["forewing:mask"]

    parent = seed("butterfly")
    assert all(colours(c) == colours(parent) for c in breed([parent], seed=0, only="shape"))
    for child in breed([parent], 8, seed=0, only="colour"):
        assert np.array_equal(outline(child), outline(parent))


@pytest.mark.parametrize("parent", [seed("body"), random_genome(0)], ids=["drawn", "undrawn"])
def test_grey_is_kept_or_coloured_as_asked(parent):
    assert {child.colour for child in breed([parent], seed=0, add_colour=False)} == {"grey"}
    coloured = [
        np.ptp(small(child), axis=2).max() > 0.1
        for child in breed([parent], seed=0, add_colour=True)
    ]
    assert np.mean(coloured) >= 0.9


@pytest.mark.parametrize("colour", ["grey", "rgb", "hsb"])
@pytest.mark.parametrize("number", range(5))
def test_framing_and_painting_change_no_pixel(colour, number):
    genome = prune(random_genome(number, colour=colour))
    rewritten = validated(in_colour(framed(genome)))
    assert np.allclose(reference.picture(rewritten, 16), reference.picture(genome, 16))


def test_oklab_matches_its_published_red_and_comes_back():
    assert colour_of((1.0, 0.0, 0.0)) == pytest.approx((0.628, 0.2577, 29.23), abs=0.01)
    assert colour_of((0.2, 0.5, 0.9)).rgb() == pytest.approx((0.2, 0.5, 0.9), abs=1e-4)


@pytest.mark.parametrize(
    "couple",
    [
        lambda: (seed("butterfly"), seed("flower")),
        lambda: (seed("body"), random_genomes(1, 3)[0]),
        lambda: (random_genome(0), random_genome(4, colour="hsb")),
        lambda: (descendant(seed("owl"), 8), descendant(seed("owl"), 9, strength=0.7)),
    ],
)
def test_children_take_after_both_parents(couple):
    parents = couple()
    first, second = map(small, parents)
    children = breed(parents, seed=0)
    assert all(validated(child) == child for child in children)
    apart = np.linalg.norm(first - second)
    gaps = [
        max(np.linalg.norm(small(c) - first), np.linalg.norm(small(c) - second)) for c in children
    ]
    assert np.mean(np.array(gaps) < apart) >= 0.85


def test_crossing_a_crosss_children_does_not_double_them_again():
    parents = [seed("butterfly"), seed("flower")]
    sizes = []
    for generation in range(6):
        parents = breed(parents, 2, seed=generation)
        sizes.append(len(parents[0].nodes))
    assert sizes[-1] < 1.6 * sizes[0]


def test_paper_mode_has_the_papers_rates_and_activations():
    parent = seed("body")
    children = breed([parent], 1000, seed=0, paper=True)
    grown = [child.nodes[-1] for child in children if len(child.nodes) > len(parent.nodes)]
    new_links = [
        len(c.links) - len(parent.links) - 2 * (len(c.nodes) - len(parent.nodes)) for c in children
    ]
    reweighted = [
        any(a.weight != b.weight for a, b in zip(parent.links, c.links, strict=False))
        for c in children
    ]
    assert len(grown) / 1000 == pytest.approx(0.5, abs=0.05)
    assert np.mean(new_links) == pytest.approx(0.45, abs=0.06)
    assert np.mean(reweighted) == pytest.approx(0.9, abs=0.03)
    assert {node.activation for node in grown} == set(PAPER_ACTIVATIONS)


@pytest.mark.parametrize("number", range(6))
def test_any_history_of_options_leaves_a_sound_genome(number):
    rng = Random(number)
    pool = [seed(rng.choice(NAMES)), seed("insect"), random_genome(number, colour="hsb")]
    for _ in range(14):
        parents = rng.sample(pool, rng.choice((1, 1, 2)))
        options = rng.choice(
            [{}, {}, {"paper": True}, {"paper": True}, {"only": "colour"}, {"only": "shape"}]
        )
        for child in breed(parents, 3, rng.random(), rng.getrandbits(16), **options):
            assert validated(child) == child
            pool[rng.randrange(3)] = child


@pytest.mark.parametrize("links", [(), (Link("bias", "ink", 9e300),)], ids=["black", "white"])
def test_a_blank_parent_still_has_pictures_for_children(links):
    blank = Genome((Node("ink", Activation.IDENTITY),), links, ("ink",))
    assert all(spread(small(child)) >= 0.02 for child in breed([blank], seed=0))


def test_a_seed_repeats_a_brood_and_a_reroll_avoids_its_neighbours():
    children = breed([seed("fish")], seed=7)
    assert children == breed([seed("fish")], seed=7) != breed([seed("fish")], seed=8)
    (again,) = brood([seed("fish")], BreedOptions(), 1, seed=7, beside=children)
    assert not twins([small(genome) for genome in (*children, again.genome)])


def test_parts_are_found_by_pointing():
    points = [(0.24, -0.18), (-0.24, -0.18), (0, -0.5), (0.9, 0.9)]
    assert [part_at(seed("face"), *point) for point in points] == [
        "eye",
        "eye",
        "head",
        "background",
    ]
    assert part_at(replace(random_genome(0), parts=()), 0, 0) is None


@pytest.mark.parametrize(
    ("parents", "options", "cause"),
    [
        ([], {}, "parent"),
        (["face"], {"strength": 2}, "strength"),
        (["face"], {"count": 1001}, "1,000"),
        (["face"], {"lock": ["ear"]}, "no part called 'ear'; the parts are background, head, eye"),
        (["face"], {"vary": "eye", "lock": ["eye"]}, "nothing to change"),
    ],
)
def test_impossible_options_are_refused(parents, options, cause):
    with pytest.raises(OvuleError, match=cause):
        breed([seed(name) for name in parents], **options)


@pytest.mark.parametrize("order", [1, -1])
def test_a_drawing_crossed_with_a_network_can_grow_a_body(order):
    children = breed([seed("owl"), random_genome(0)][::order], 4, seed=0, only="body")
    assert any(part.grown for child in children for part in child.parts)


def test_a_shape_made_of_many_ellipses_is_recoloured_without_seams():
    pieces = [Ellipse(Oval(20 + 10 * i, 50, 9, 30), Paint(0.9, 0.3, 0.2)) for i in range(7)]
    blob = compile_drawing(Drawing(Page(0, 0, 100, 100), tuple(pieces)))
    for child in breed([blob], seed=0, only="colour"):
        palettes = {part.name: set() for part in blob.parts[1:]}
        for link in child.links:
            if link.target == "red" and link.part in palettes:
                palettes[link.part].add(link.weight)
        assert len({frozenset(each) for each in palettes.values()}) == 1


@pytest.mark.parametrize("strength", [0, 0.5])
@pytest.mark.parametrize("radius", [0.8, 3])
def test_a_drawing_of_only_small_parts_has_useful_children(radius, strength):
    rng = Random(0)
    ovals = [Oval(rng.uniform(5, 95), rng.uniform(5, 95), radius, radius / 2) for _ in range(240)]
    items = [Ellipse(oval, Paint(rng.random(), rng.random(), rng.random())) for oval in ovals]
    genome = compile_drawing(Drawing(Page(0, 0, 100, 100), tuple(items)))
    children = brood([genome], BreedOptions(strength), seed=0)
    pictures = [small(child.genome) for child in children if "light and dark" not in child.kind]
    assert all(is_useful(small(genome), picture) for picture in pictures)
    assert not twins(pictures)


def plain(colour, *links):
    """A hand-written genome whose outputs have the names that Ovule gives its own."""
    outputs = ("red", "green", "blue")
    nodes = tuple(Node(name, Activation.SIN) for name in outputs)
    return Genome(nodes, tuple(Link(*each) for each in links), outputs, colour)


def test_a_stranger_may_use_any_ids():
    stranger = plain("rgb", ("x", "red", 3.0), ("y", "green", 4.0), ("d", "blue", 5.0))
    assert all(validated(c) == c for c in breed([seed("body"), stranger], seed=1))


def test_every_child_of_a_cross_keeps_what_only_one_parent_has():
    parents, torso = [seed("fish"), seed("body")], np.s_[50:66, 58:70]
    for child in breed(parents, 8, seed=1, lock="torso"):
        assert abs(render(child, 128)[torso] - 255.0).mean() <= 3
    assert all(is_symmetric(small(c)) for c in breed(parents, 8, seed=1, keep_symmetry=True))


def test_locking_a_name_locks_every_part_that_the_drawing_gave_it():
    legs = [Ellipse(Oval(x, 60, 8, 30), name="leg") for x in (20, 70)]
    parent = compile_drawing(Drawing(Page(0, 0, 100, 100), (Ellipse(Oval(45, 20, 15, 15)), *legs)))
    for child in breed([parent], 12, seed=1, lock="leg"):
        assert abs(render(child, 100)[45:75, 67:73] - 255.0).mean() <= 3


def test_colour_only_finds_colour_for_a_network_that_shows_none():
    washed_out = plain("hsb", ("y", "red", 1.0), ("bias", "green", -1.0), ("d", "blue", 9.0))
    assert all(
        is_useful(small(washed_out), small(c))
        for c in breed([washed_out], 8, seed=1, only="colour")
    )


def test_shape_only_keeps_the_colours_of_a_network_with_no_paints():
    rings = plain("rgb", ("d", "red", 6.0), ("bias", "green", 0.3), ("bias", "blue", 0.5))
    for child in breed([rings], 8, seed=1, only="shape"):
        assert is_useful(small(rings), small(child))
        assert np.array_equal(small(child)[..., 1:], small(rings)[..., 1:])


def test_a_network_says_why_it_grows_no_body():
    with pytest.raises(OvuleError, match="a body grows from a drawing's parts"):
        breed([random_genome(0)], only="body")


def test_a_cross_lists_no_part_that_it_lacks():
    twinned = duplicate(seed("centipede"), "segment")  # The two share the genes of their row.
    for child in breed([twinned, seed("fish")], 12, seed=0, only="colour"):
        surfaces = {node.part for node in child.nodes if node.role in ("visible", "ground")}
        names, modules = (
            {getattr(part, key) for part in child.parts} for key in ("name", "module")
        )
        assert names - modules == surfaces
        assert {part.attached_to for part in child.parts} <= {"", *names}


def test_no_child_is_too_large_to_open():
    names = ["x", *map(str, range(24_000))]
    chain = tuple(Link(a, b, 1.0) for a, b in pairwise(names))
    nodes = tuple(Node(name, Activation.IDENTITY) for name in names[1:])
    with pytest.raises(OvuleError, match="24,000 nodes"):
        breed([Genome(nodes, chain, (names[-1],))], 1)


def test_a_numpy_seed_is_a_seed_and_paper_mode_refuses_what_it_would_ignore():
    assert breed([seed("face")], 2, seed=np.int64(3)) == breed([seed("face")], 2, seed=3)
    with pytest.raises(OvuleError, match="paper mode"):
        breed([seed("face")], paper=True, lock="eye")


def test_an_outline_whose_edge_plain_neat_has_linked_to_an_output_breeds():
    fox = seed("fox")
    edge = next(node for node in fox.nodes if node.role == "edge")
    tinted = replace(fox, links=(*fox.links, Link(edge.id, fox.outputs[0], 0.1)))
    assert all(child != tinted for child in breed([tinted], 12, seed=0))
