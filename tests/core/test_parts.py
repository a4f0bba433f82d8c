"""A picture knows its parts, whatever its nodes are called."""

from collections import Counter
from functools import cache
from importlib.resources import files
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import breed, load, random_genomes, render, save
from ovule.core.animation import morph
from ovule.core.breeding import BreedOptions, brood
from ovule.core.breeding.draft import Draft
from ovule.core.compiler import compile_drawing
from ovule.core.compiler.construction import add_items
from ovule.core.drawing import Drawing, Ellipse, Group, Oval, Page, Paint, Regularity
from ovule.core.files.drawings import load_drawing
from ovule.core.genome.graph import renamed
from ovule.core.genome.roles import Role
from ovule.core.genome.validation import validated
from ovule.core.inspection.edits import with_new_link, with_weight
from ovule.core.parts.frames import Coordinates
from ovule.core.parts.kinship import are_related, lined_up
from ovule.core.parts.masks import part_at
from ovule.core.parts.paints import in_colour
from ovule.core.parts.recombination import Recombination
from ovule.core.parts.structure import Structure
from support import reference

SEEDS = files("ovule.seeds")
NAMES = sorted(path.name[:-4] for path in SEEDS.iterdir() if path.suffix == ".svg")
RED, GREEN, BLUE = Paint(1, 0.2, 0.2), Paint(0.2, 0.8, 0.3), Paint(0.2, 0.3, 1)
PAGE = Page(0, 0, 100, 100)


@cache
def seed(name):
    return load(SEEDS / f"{name}.svg")


def drawn(*items):
    return compile_drawing(Drawing(PAGE, items))


def with_a_limb(name, at, mirror="x"):
    drawing = load_drawing(SEEDS / f"{name}.svg")
    limb = Ellipse(
        Oval(290, 340, 14, 45, -30), RED, regularity=Regularity(None, mirror), name="tip"
    )
    items = list(drawing.items)
    items.insert(at, limb)
    return compile_drawing(replace(drawing, items=tuple(items)))


def descendant(genome, generations):
    for generation in range(generations):
        (genome,) = breed([genome], 1, seed=generation)
    return genome


def anchors(genome):
    return {part.name: part.attached_to for part in genome.parts if part.attached_to}


@pytest.mark.parametrize("name", ["butterfly", "centipede", "flower", "cross", "network"])
def test_ids_and_labels_mean_nothing(name, tmp_path):
    starts = {
        "cross": lambda: breed([seed("owl"), seed("fish")], 1, seed=0)[0],
        "network": lambda: random_genomes(1, 0)[0],
    }
    parent = descendant(starts.get(name, lambda: seed(name))(), 15)
    hidden = [node.id for node in parent.nodes if node.id not in parent.outputs]
    numbers = Random(0).sample(range(10**6), len(hidden))
    masked = renamed(parent, {old: f"k{new}" for old, new in zip(hidden, numbers, strict=True)})
    nodes = tuple(replace(node, label="mask") for node in masked.nodes)
    links = tuple(replace(link, label="rest") for link in masked.links)
    save(replace(masked, nodes=nodes, links=links), tmp_path / "renamed.json")

    broods = [brood([g], BreedOptions(), seed=1) for g in (parent, load(tmp_path / "renamed.json"))]
    for child, twin in zip(*broods, strict=True):
        assert child.kind == twin.kind
        assert np.mean(abs(render(child.genome, 48).astype(int) - render(twin.genome, 48))) < 0.1


def test_a_part_has_a_frame_a_mask_and_its_paints():
    genome = drawn(Ellipse(Oval(70, 50, 20, 10), RED, BLUE, 0.4, name="egg"))
    egg = Structure(genome).shapes["egg"]
    ((_, frame, mask),) = egg.surfaces
    x, y = np.array([0.4, 0.8, 0.4, 0.0]), np.array([0.0, 0.0, 0.1, 0.0])
    values = reference.node_values(genome, {"x": x, "y": y, "d": x, "angle": x, "bias": x * 0 + 1})
    assert values[frame.x] == pytest.approx([0, 1, 0, -1])
    assert values[frame.y] == pytest.approx([0, 0, 0.5, 0])
    assert values[mask] == pytest.approx([1, 0, 1, 0])
    assert [paint.rgb for paint in egg.paints] == [RED[:3], BLUE[:3]]


def test_a_part_is_attached_to_the_largest_larger_part_that_it_touches():
    mirrored = Regularity(mirror="x")
    genome = drawn(
        Ellipse(Oval(50, 60, 20, 25), RED, name="body"),
        Ellipse(Oval(50, 25, 12, 10), GREEN, name="head"),
        Ellipse(Oval(54, 24, 2, 2), BLUE, regularity=mirrored, name="eye"),
        Ellipse(Oval(50, 35, 4, 4), BLUE, name="collar"),
        Ellipse(Oval(24, 60, 10, 3), GREEN, regularity=mirrored, name="arm"),
        Ellipse(Oval(87, 60, 2, 2), BLUE, name="ball"),
        Ellipse(Oval(12, 12, 9, 9), None, RED, 1, name="hoop"),
        Ellipse(Oval(12, 12, 2, 2), RED, name="dot"),
        *[Ellipse(Oval(x, 92, 4, 4), RED, name=f"twin {x}") for x in (85, 90)],
    )
    expected = {"head": "body", "eye": "head", "collar": "body", "arm": "body", "ball": "arm"}
    assert anchors(genome) == expected == anchors(descendant(genome, 5))


@pytest.mark.parametrize("name", NAMES)
def test_pictures_that_differ_by_a_limb_cross_part_by_part(name):
    at, mirror = [(0, ""), (1, "x"), (99, "y")][NAMES.index(name) % 3]
    parent = seed(name)
    children = breed([parent, with_a_limb(name, at, mirror)], seed=0)
    assert max(len(child.nodes) for child in children) <= 1.4 * len(parent.nodes)
    gains = Counter(
        sum(not part.grown for part in child.parts) - len(parent.parts) for child in children
    )
    assert gains.keys() == {0, 1}
    assert all(Structure(validated(child)).stack for child in children)


@pytest.mark.parametrize("number", range(20))
def test_recombining_gives_the_picture_of_the_drawing_with_those_parts(number):
    """The reference is the compiler, given each part as the parent that gave it drew it."""
    rng = Random(number)

    def shape(name):
        oval = Oval(*(rng.uniform(25, 75) for _ in "xy"), *(rng.uniform(8, 25) for _ in "xy"))
        colour = Paint(rng.random(), rng.random(), rng.random(), rng.choice((1, 0.6)))
        mirror = Regularity(mirror=rng.choice(("", "x", "y")))
        return Ellipse(oval, colour, opacity=rng.choice((1, 0.7)), regularity=mirror, name=name)

    def drawing(shapes):
        group = Group(tuple(shapes[n] for n in "cde" if n in shapes), 0.5, name="group")
        return drawn(*[shapes[n] for n in "ab" if n in shapes], group, shapes["f"])

    shared = {name: shape(name) for name in "acef"}
    recoloured = {name: replace(each, fill=shape("").fill) for name, each in shared.items()}
    versions = shared | {"b": shape("b")}, recoloured | {"d": shape("d")}
    first, second = (Structure(drawing(each)) for each in versions)
    sides = {name: rng.getrandbits(1) for name in "abcdef"}
    child = Recombination(first, lined_up(second, first)).genome(lambda name: sides.get(name, 0))
    expected = drawing({n: versions[side][n] for n, side in sides.items() if n in versions[side]})
    assert abs(render(validated(child), 64).astype(int) - render(expected, 64)).max() <= 1
    assert [part.name for part in child.parts] == [part.name for part in expected.parts]


@pytest.mark.parametrize("name", ["butterfly", "owl", "face"])
def test_a_limb_grows_in_a_morph_and_nothing_else_moves(name):
    start, end = seed(name), with_a_limb(name, 99)
    frames = np.array([render(frame, 128) for frame in morph([start, end], 20)], int)
    limb = abs(frames[-1] - frames[0]).max(axis=2) > 0
    assert abs(frames - frames[0])[:, ~limb].max() <= 1
    areas = (abs(frames - (255, 51, 51)).max(axis=3) < 8).sum(axis=(1, 2))
    assert all(0 <= after - before < 0.2 * limb.sum() for before, after in pairwise(areas))


def renumbered(genome, number):
    hidden = [node.id for node in genome.nodes if node.id not in genome.outputs]
    Random(number).shuffle(hidden)
    return renamed(genome, {name: f"k{index}" for index, name in enumerate(hidden)})


@pytest.mark.parametrize("name", NAMES)
def test_relatives_line_up_whatever_their_nodes_are_called(name):
    start, end = seed(name), with_a_limb(name, 1)
    pairs = (start, end), (renumbered(start, 0), renumbered(end, 1))

    def pictures(first, second):
        own = Structure(first)
        other = lined_up(Structure(second), own)
        child = Recombination(own, other).genome(lambda part: Random(part).getrandbits(1))
        return np.array([render(each, 64) for each in (child, morph([first, second], 3)[1])], int)

    assert abs(pictures(*pairs[0]) - pictures(*pairs[1])).max() <= 1
    reordered = Structure(replace(start, nodes=start.nodes[::-1]))
    assert lined_up(reordered, Structure(start)).genome == reordered.genome


def test_a_cross_keeps_the_part_that_it_varies():
    parent = drawn(
        Ellipse(Oval(50, 50, 20, 30), GREEN), Ellipse(Oval(70, 50, 15, 8), RED, name="body")
    )
    for child in breed([parent, seed("butterfly")], 48, seed=0, vary="body"):
        assert "body" in Structure(child).shapes


def test_a_halo_does_not_outlast_its_part():
    body, moon = Ellipse(Oval(30, 50, 20, 30), GREEN), Ellipse(Oval(85, 15, 9, 9), RED, name="moon")
    children = map(Structure, breed([drawn(body, moon)], 96, seed=0))
    haloed = next(child for child in children if child.with_role[Role.AURA])
    other = lined_up(Structure(drawn(body)), haloed)
    child = Recombination(haloed, other).genome(lambda part: int(part == "moon"))
    assert Structure(child).with_role[Role.AURA]
    assert "moon" not in {node.part for node in child.nodes} | {part.name for part in child.parts}


def test_a_morph_ends_where_one_stack_for_both_would_be_a_cycle():
    a, b, c = (
        Ellipse(Oval(30 + 20 * index, 50, 15, 25), colour, name=name)
        for index, (name, colour) in enumerate(zip("abc", (RED, GREEN, BLUE), strict=True))
    )
    end = drawn(c, a, b)
    shapes = Structure(end).shapes
    end = with_new_link(end, shapes["b"].surfaces[0].node, shapes["c"].frames[0].x)
    for pair in ([drawn(b, a), end], [end, drawn(b, a)]):
        assert all(validated(frame) == frame for frame in morph(pair, 4))


def test_relatedness_is_by_overlap():
    def related(first, second):
        return are_related(Structure(first), Structure(second))

    network, other = random_genomes(2, 0)
    assert related(seed("owl"), descendant(with_a_limb("owl", 2), 20))
    assert related(network, descendant(network, 10))
    assert not related(seed("owl"), seed("fish"))
    assert not related(network, other)
    assert not related(network, seed("face"))


def all_shares(genome):
    values = reference.node_values(validated(genome), reference.picture_inputs(24, 24))
    return sum(values[paint.node] for paint in Structure(genome).paints)


def test_a_pattern_stays_within_its_own_picture_in_a_mix():
    # A drawing whose stack has been edited can only be set beside another.
    ground = Structure(seed("owl")).stack[-1]
    edited = with_weight(seed("owl"), (ground.entry, ground.exit), 1 - 1e-9)
    (mix,) = breed([edited, seed("fish")], 1, seed=0)
    assert Structure(mix).with_role[Role.MIX]
    for child in breed([descendant(mix, 3)], seed=0, only="colour"):
        assert np.allclose(all_shares(child), 1, atol=1e-6)


@pytest.mark.parametrize("name", ["owl", "jellyfish"])
def test_a_cross_of_strangers_crosses_back_with_all_its_paints(name):
    for mix in breed([seed("owl"), seed("jellyfish")], 4, seed=0):
        for child in breed([seed(name), mix], 4, seed=0):
            assert np.allclose(all_shares(child), 1, atol=1e-6)


@pytest.mark.parametrize("number", range(5))
def test_shares_add_up_to_one_however_pictures_are_crossed_and_painted(number):
    rng = Random(number)
    pool = [*map(seed, rng.sample(NAMES, 3)), *random_genomes(2, number)]
    for _ in range(8):
        child = breed(rng.sample(pool, rng.choice((1, 2, 2))), 1, seed=rng.getrandbits(16))[0]
        assert np.allclose(all_shares(child), 1, atol=1e-6)
        assert bool(Structure(child).stack) == bool(child.parts)
        pool[rng.randrange(len(pool))] = child


def test_a_faded_part_is_recoloured_within_its_share():
    pair = (
        Ellipse(Oval(40, 50, 25, 25), RED, BLUE, 4, opacity=0.7),
        Ellipse(Oval(60, 50, 25, 25), GREEN),
    )
    parent = drawn(Group(pair, 0.5))
    for child in [parent, *breed([parent], 8, 1.0, seed=1, only="colour")]:
        values = reference.node_values(child, reference.picture_inputs(24, 24))
        assert np.allclose(sum(values[paint.node] for paint in Structure(child).paints), 1)


def test_a_cross_of_drawings_keeps_a_frame_for_each():
    child = breed([seed("owl"), seed("flower")], 1, seed=0)[0]
    assert {"page", "page 2"} <= Structure(child).modules.keys()


def test_a_move_can_add_a_part_with_the_compilers_code():
    parent = descendant(drawn(Ellipse(Oval(50, 60, 25, 20), GREEN, name="body")), 3)
    frame = Structure(parent).shapes["body"].frames[0]
    draft = Draft(parent)
    horn = Ellipse(Oval(0, 0, 0.3, 0.3), RED, name="horn")
    add_items(draft, (horn,), Page(-1, -1, 2, 2), Coordinates({frame.x: 1}, {frame.y: 1}))
    child = validated(draft.genome())
    assert [layer.part for layer in Structure(child).stack] == ["horn", "body", "background"]
    assert part_at(child, 0, 0.2) == "horn"
    assert "horn" in " ".join(each.kind for each in brood([child], BreedOptions(vary="horn"), 4, 0))


def test_a_drop_shadow_follows_its_shape_and_holds_nothing(tmp_path):
    (path := tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
        '<filter id="f"><feDropShadow dx="2" dy="2" stdDeviation="1"/></filter>'
        '<g filter="url(#f)"><rect id="body" x="20" y="40" width="60" height="50"/></g>'
        '<g filter="url(#f)"><rect id="head" x="35" y="15" width="30" height="28"/></g></svg>'
    )
    assert anchors(load(path)) == {"head": "body", "head shadow": "head", "body shadow": "body"}


@pytest.mark.parametrize("name", ["face", "butterfly", "network"])
def test_only_the_differing_parts_of_relatives_decide_their_cross(name):
    parent = random_genomes(1, 3)[0] if name == "network" else seed(name)
    children, rng, ignored = breed([parent], 12, 0.2, seed=0), Random(0), 0
    for first, second in pairwise(map(in_colour, children)):
        own = Structure(first)
        both = Recombination(own, lined_up(Structure(second), own))
        sides = {name: rng.getrandbits(1) for name in both.differing()}
        pair = [both.genome(lambda name, s=sides, rest=rest: s.get(name, rest)) for rest in (0, 1)]
        assert {*pair[0].links} == {*pair[1].links}
        assert (pair[0].nodes, pair[0].parts) == (pair[1].nodes, pair[1].parts)
        ignored += len({node.part or node.id for node in first.nodes} - sides.keys())
    assert ignored
