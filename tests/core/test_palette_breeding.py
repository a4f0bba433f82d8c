"""Breeding within a palette, coloured regions of networks, and what a lock holds back."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import OvuleError, breed, load, random_genomes, render
from ovule.core.breeding import BreedOptions, brood, held_back
from ovule.core.breeding.moves import kinds
from ovule.core.edit.painting import paint_at, recolour
from ovule.core.genome import Activation, Genome, Link, Node
from ovule.core.genome.lookup import paints_in
from ovule.core.genome.roles import Pattern, Role
from ovule.core.genome.validation import validated
from ovule.core.library.grid_breeder import options_for
from ovule.core.library.records import Steering
from ovule.core.palettes import BUILT_IN
from ovule.core.parts.coats import add_coat
from ovule.core.parts.masks import part_mask
from support.drawings import document
from support.genomes import random_genome
from support.likeness import off_palette, small, twins, variety
from support.outside import outside_files

THREE = ("#0b132b", "#f4d35e", "#ee964b")
OLD = sorted((Path(__file__).parents[1] / "fixtures" / "genomes-1").glob("*.png"))
BLANK = Genome((Node("ink", Activation.IDENTITY),), (), ("ink",))


@cache
def seed(name):
    return load(files("ovule.seeds") / f"{name}.svg")


def check(child, palette=THREE):
    exact = {tuple(level / 255 for level in bytes.fromhex(code[1:])) for code in palette}
    assert (paints := paints_in(validated(child)))
    assert {paint.rgb for paint in paints} <= exact
    assert len(palette) > 3 or off_palette(render(child, 96), palette) <= 4


def check_lineage(parents, generations=10, palette=THREE, count=3, **options):
    rng = Random(0)
    for generation in range(generations):
        children = breed(parents, count, seed=generation, palette=palette, **options)
        for child in children:
            check(child, palette)
        parents = rng.sample(children, len(parents))


def colours_of(genome):
    return {paint.part: paint.rgb for paint in paints_in(genome) if not paint.pattern}


STARTS = {
    "paths": lambda: [seed("fox")],
    "gradients": lambda: [seed("sailboat")],
    "random": lambda: random_genomes(1, 0),
    **{model: lambda m=model: [random_genome(3, colour=m)] for model in ("grey", "hsb", "rgb")},
    "grey drawing": lambda: [seed("body")],
    "blank": lambda: [BLANK],
    "strangers": lambda: [seed("owl"), seed("flower")],
    "drawing and network": lambda: [seed("fish"), random_genome(3, colour="hsb")],
    "networks": lambda: random_genomes(2, 1),
    "plain NEAT": lambda: breed([seed("owl")], 2, seed=0, paper=True),
}


@pytest.mark.parametrize("start", STARTS)
def test_no_pixel_in_ten_generations_leaves_three_colours(start):
    check_lineage(STARTS[start]())


@pytest.mark.parametrize("path", [*OLD, *outside_files("picbreeder/*.zip")])
def test_nor_from_older_pictures(path):
    parent = load(path)
    check_lineage([parent], 3)
    if "paper" not in path.name:
        assert breed([parent], 1, seed=0, palette=THREE)[0].parts == parent.parts


@pytest.mark.parametrize("start", ["paths", "hsb", "strangers", "blank"])
@pytest.mark.parametrize("palette", [THREE[:1], THREE[:2], BUILT_IN["neon"]], ids=len)
def test_nor_with_fewer_or_more(start, palette):
    check_lineage(STARTS[start](), 2, palette, 3)


@pytest.mark.parametrize(
    "options",
    [
        {"only": "shape"},
        {"only": "colour", "strength": 1},
        {"strength": 0, "add_colour": True, "keep_symmetry": True},
        {"lock": "background"},
        {"vary": "head"},
    ],
    ids=str,
)
def test_nor_with_any_option(options):
    check_lineage([seed("owl")], 3, **options)
    check_lineage([seed("owl"), seed("fox")], 2, **options)


def test_a_move_need_not_know_of_the_palette(monkeypatch):
    def careless(draft, parent, rng):
        part, shape = rng.choice(list(parent.structure.shapes.items()))
        wave = draft.add(Activation.COS, {"y": rng.uniform(5, 40)}, part, Role.PATTERN)
        strength = add_coat(draft, part, shape.surfaces[0].node, wave, Pattern.STRIPES, (0, 1, 0))
        draft.slopes[strength], draft.limit = 1.0, 3.0
        draft.aim(rng.choice(list(draft.paint_links().values())), (0.9, 0.5, 1.0))

    only = [kinds.Kind("careless", (careless,), "colour", 1)]
    monkeypatch.setattr("ovule.core.breeding.broods.kinds_for", lambda *_: only)
    children = brood([seed("body")], BreedOptions(palette=THREE), 8, 0)
    assert all("careless" in child.kind for child in children)
    for child in children:
        check(child.genome)


@pytest.mark.parametrize("start", ["grey drawing", "paths", "random"])
def test_broods_are_as_varied_as_without(start):
    (parent,) = breed(STARTS[start](), 1, seed=0, palette=THREE)
    free, kept = (
        [[small(c) for c in breed([parent], seed=n, palette=palette)] for n in range(3)]
        for palette in (None, THREE)
    )
    assert not any(map(twins, kept))
    assert np.mean([*map(variety, kept)]) >= 0.9 * np.mean([*map(variety, free)])


@pytest.mark.parametrize("palette", [THREE[:2], THREE, BUILT_IN["lagoon"]], ids=len)
def test_touching_parts_stay_apart_in_many_assignments(palette, tmp_path):
    rings = [("a", 100, "#400"), ("b", 70, "#c33"), ("c", 40, "#fff"), ("d", 8, "#444")]
    body = "".join(f'<circle id="{n}" cx="128" cy="128" r="{r}" fill="{c}"/>' for n, r, c in rings)
    (tmp_path / "a.svg").write_text(document(body, "#88f"))
    children = breed([load(tmp_path / "a.svg")], seed=0, palette=palette)
    found = [tuple(colours_of(each)[n] for n in ("background", *"abcd")) for each in children]
    assert np.mean([all(map(tuple.__ne__, row, row[1:])) for row in found]) >= 0.9
    assert len(set(found)) >= {2: 2, 3: 8, 5: 16}[len(palette)]


def test_colour_moves_swap_colours_and_reach_every_ground():
    (parent,) = breed([seed("owl")], 1, seed=0, palette=THREE, only="shape")
    children = [c for n in range(8) for c in breed([parent], seed=n, palette=THREE, only="colour")]
    assert sum(colours_of(child) != colours_of(parent) for child in children) >= len(children) / 6
    assert len({colours_of(child)["background"] for child in children}) == 3


def test_shape_only_gives_all_children_the_nearest_colours():
    children = breed([seed("body")], 8, seed=0, palette=THREE, only="shape")
    assert all(colours_of(child) == colours_of(children[0]) for child in children)
    assert colours_of(children[0])["background"] == (11 / 255, 19 / 255, 43 / 255)


def test_a_locked_part_takes_one_colour_and_then_stays():
    first = breed([seed("owl")], 12, seed=0, palette=THREE, lock="head")
    assert len({colours_of(child)["head"] for child in first}) == 1
    inside = part_mask(seed("owl"), ["head"], 128) > 0.99
    for child in (*first, *breed(first[:1], 12, seed=0, palette=THREE, lock="head")):
        assert abs(render(child, 128).astype(int) - render(first[0], 128))[inside].mean() < 2


def test_parts_come_back_after_a_palette_of_one():
    (flat,) = breed([seed("owl")], 1, seed=0, palette=THREE[:1])
    for child in breed([flat], 6, seed=0, palette=THREE):
        assert colours_of(child)["body"] != colours_of(child)["background"]


def test_a_session_breeds_in_its_palette_but_plain_neat_cannot():
    assert options_for(Steering(palette=THREE)).palette == THREE
    assert not options_for(Steering(palette=THREE, paper=True)).palette
    with pytest.raises(OvuleError, match="palette"):
        breed([seed("owl")], palette=THREE, paper=True)


def two_discs():
    """Equally white discs on black, which no duotone can tell apart."""
    nodes = [Node(name, Activation.GAUSSIAN) for name in ("across", "upper", "lower")]
    links = [Link("x", "across", 3), Link("y", "upper", 4), Link("y", "lower", 3)]
    links += [Link("bias", "upper", 2), Link("bias", "lower", -1.2)]
    for row in ("upper", "lower"):
        nodes.append(Node(f"{row} disc", Activation.IDENTITY, "product"))
        links += [Link(source, f"{row} disc", 1) for source in ("across", row)]
        links.append(Link(f"{row} disc", "ink", 12))
    nodes.append(Node("ink", Activation.POSITIVE_TANH))
    return Genome(tuple(nodes), (*links, Link("bias", "ink", -3)), ("ink",))


def discs_differ(genome):
    picture = render(genome, 100).astype(int)
    upper, lower = picture[21:29, 45:55], picture[62:78, 43:57]
    is_seamless = max(np.ptp(each, axis=(0, 1)).max() for each in (upper, lower)) < 12
    return is_seamless and abs(upper.mean(axis=(0, 1)) - lower.mean(axis=(0, 1))).max() > 40


def test_a_grey_network_gains_regions_that_follow_its_forms():
    assert not discs_differ(two_discs())
    children = breed([two_discs()], seed=0, add_colour=True)
    assert sum(map(discs_differ, children)) >= 12
    duotone = next(c for c in children if not any(node.pattern for node in c.nodes))
    assert any(map(discs_differ, breed([duotone], seed=0, only="colour")))


def test_regions_do_not_pile_up():
    genome, sizes = two_discs(), []
    for generation in range(40):
        children = breed([genome], 4, seed=generation, only="colour")
        genome = max(children, key=lambda child: len(child.nodes))
        sizes.append(len(genome.nodes))
    assert max(sizes[20:]) <= max(sizes[:20]) + 4 < 60


def test_a_faint_region_that_an_edit_has_built_on_is_not_tidied_away():
    children = breed([two_discs()], seed=0, add_colour=True)
    for child in [each for each in children if discs_differ(each)][:4]:
        masks = {node.id for node in child.nodes if node.pattern and node.role is Role.TONE}
        links = [replace(k, weight=1e-4) if k.source in masks else k for k in child.links]
        faint = replace(child, links=tuple(links))
        check_lineage([recolour(faint, paint_at(faint, 0.0, 0.05), "#00ff00")], 2, count=2)


@pytest.mark.parametrize("path", outside_files("picbreeder/apple.zip"))
def test_the_apple_in_grey_can_get_a_leaf_of_another_colour(path):
    apple = load(path)
    grey = replace(apple, outputs=apple.outputs[2:], colour="grey")
    shown = small(grey)[..., 0]
    red, green, _ = np.moveaxis(small(apple), 2, 0)
    leaf = (green > red + 0.05) & (np.arange(64) < 20)[:, None] & (shown > 0.3)
    body = (red > green + 0.5) & (abs(shown - shown[leaf].mean()) < 0.08)
    pictures = map(small, breed([grey], 192, seed=0, add_colour=True))
    gaps = [abs(np.median(p[leaf], axis=0) - np.median(p[body], axis=0)).max() for p in pictures]
    assert sum(gap > 0.25 for gap in gaps) >= 4


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({}, ""),
        ({"lock": ("absent",)}, ""),
        ({"vary": "head"}, ""),
        ({"lock": ("head",), "only": "colour"}, ""),
        ({"lock": ("head",)}, "whole picture from stretching"),
        ({"lock": ("beak",)}, "bending. If head moves, beak stays put."),
        ({"lock": ("background",)}, "little room to grow"),
        ({"lock": ("head",), "vary": "head"}, "nothing to change"),
        ({"lock": ("head",), "palette": THREE}, "must move to the palette"),
    ],
    ids=str,
)
def test_a_lock_says_what_it_holds_back(options, said):
    sentence = held_back([seed("owl")], BreedOptions(**options))
    assert said in sentence if said else not sentence


def test_what_a_lock_says_is_so():
    def grounds(**options):
        children = breed([seed("owl")], seed=0, only="shape", **options)
        return [part_mask(child, ["background"], 64) for child in children]

    before = part_mask(seed("owl"), ["background"], 64)
    lost = [
        max((before - c).clip(0).mean() for c in grounds(**o)) for o in ({}, {"lock": "background"})
    ]
    assert lost[1] < lost[0] / 3


@pytest.mark.parametrize("only", [None, "shape"])
def test_a_paint_that_has_lost_a_link_joins_the_palette(only):
    owl = seed("owl")
    lost = next(link for link in owl.links if link.part == "body" and link.target in owl.outputs)
    owl = replace(owl, links=tuple(link for link in owl.links if link is not lost))
    check_lineage([owl], generations=1, only=only)
