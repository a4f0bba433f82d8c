"""Styles: asked for, wandered into, banned, inherited and edited."""

from functools import cache
from importlib.resources import files
from itertools import combinations
from random import Random

import numpy as np
import pytest
import shapely

from ovule.core import OvuleError, breed, edit, load, random_genomes, render
from ovule.core.breeding import BreedOptions, brood
from ovule.core.breeding.styles.reading import manners_in, prevailing
from ovule.core.edit.insets import edge_of
from ovule.core.edit.patterns import patterns_of
from ovule.core.formats.codec import from_json, to_json
from ovule.core.genome.builder import Builder
from ovule.core.genome.lookup import paints_in
from ovule.core.genome.roles import Pattern, Role
from ovule.core.genome.validation import validated
from ovule.core.palettes import rgb_of
from ovule.core.parts.masks import part_mask
from ovule.core.parts.structure import Structure
from ovule.core.rendering import evaluate, inputs_at, prepare, sample
from ovule.core.styles import ORNAMENT, STYLES
from support.likeness import change, is_symmetric, small, twins

DRAWN = [name for name in STYLES if name != ORNAMENT]


@cache
def seed(name):
    return load(files("ovule.seeds") / f"{name}.svg")


@cache
def styled(name, style):
    return breed([seed(name)], 1, seed=0, style=style)[0]


def style_of(genome):
    """The style that most of its parts are in."""
    manners = manners_in(genome.nodes)
    manner = prevailing(manners, dict.fromkeys(manners, 0.0))
    return manner.style if manner else None


def coats(genome):
    return [node for node in genome.nodes if node.role is Role.COAT]


def adds_up(genome):
    shares = sample(prepare(genome, [paint.node for paint in paints_in(genome)]), 48)
    return abs(shares.sum(axis=0) - 1).max() < 2e-3 and shares.min() > -2e-3


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("name", ["owl", "fox", "flower", "jellyfish"])
def test_one_brood_is_in_the_style_that_is_asked_for(name, style):
    children = breed([seed(name)], 4, seed=0, style=style, keep_symmetry=True)
    pictures = [small(child) for child in children]
    assert not twins(pictures)
    assert all(map(is_symmetric, pictures))
    if style == ORNAMENT:
        assert {style_of(child) for child in children} <= {ORNAMENT, None}
        return
    assert all(style_of(child) == style and adds_up(validated(child)) for child in children)
    assert from_json(to_json(children[0])) == children[0]


def test_styles_differ_from_each_other():
    pictures = [small(styled("fish", style)) for style in DRAWN]
    assert min(change(*pair) for pair in combinations(pictures, 2)) > 0.4


@pytest.mark.parametrize("style", DRAWN)
def test_a_lineage_goes_wholly_over_and_its_new_parts_too(style):
    genome = styled("fish", "woodcut" if style == "glossy" else "glossy")
    (genome,) = breed([genome], 1, seed=0, style=style)
    assert {node.style for node in coats(genome)} == {style}
    children = breed([genome], 4, seed=0, only="body")
    grown = [(child, part.name) for child in children for part in child.parts if part.grown]
    assert grown
    assert all(
        {n.style for n in coats(child) if n.part == name} == {style} for child, name in grown
    )


def test_left_alone_most_children_keep_the_style_and_a_few_wander():
    found = [style_of(c) for n in range(2) for c in breed([styled("fish", "glossy")], seed=n)]
    assert 0.75 < found.count("glossy") / len(found) < 1


def test_styled_strangers_cross_by_whole_parts():
    parents = [styled("sailboat", "glossy"), styled("fox", "glossy")]
    for child in breed(parents, 2, seed=0):
        assert adds_up(child)
        assert len(child.parts) > max(len(each.parts) for each in parents)


def test_free_growth_in_a_parts_paint_outlasts_its_style():
    children = brood([styled("fish", "glossy")], BreedOptions(style="glossy", only="colour"), 12, 0)
    carved = next(child.genome for child in children if "relief" in child.kind)
    (inked,) = breed([carved], 1, seed=0, style="ink")
    assert any(node.role is Role.RELIEF for node in inked.nodes)


@pytest.mark.parametrize("style", DRAWN)
def test_a_style_keeps_to_a_palette_and_a_lock(style):
    palette = ["#0b132b", "#f4d35e", "#ee964b", "#faf0ca"]
    for child in breed([seed("fish")], 2, seed=0, style=style, palette=palette):
        assert style_of(child) == style
        assert {paint.rgb for paint in paints_in(child)} <= {*map(rgb_of, palette)}
        assert adds_up(child)
    inside = part_mask(seed("owl"), ["head"], 96) > 0.999
    (child,) = breed([seed("owl")], 1, seed=0, style=style, lock="head")
    assert style_of(child) == style
    assert abs(render(child, 96, 1).astype(int) - render(seed("owl"), 96, 1))[inside].max() <= 1


@pytest.mark.parametrize("style", ["ink", "cut-paper"])
def test_a_look_and_its_shadow_follow_a_part_that_is_moved(tmp_path, style):
    path = tmp_path / "kite.svg"
    path.write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
        '<path id="kite" d="M30 20L55 40L35 75L15 45Z" fill="#d63"/></svg>'
    )
    (child,) = breed([load(path)], 1, seed=0, style=style)
    child = edit.paint(child, "background", "#fff")
    before, after = render(child, 128), render(edit.move(child, "kite", 0.5, 0), 128)
    assert np.mean(abs(np.roll(before, 32, axis=1).astype(int) - after) > 8) < 1e-3


def test_a_shadow_is_listed_weakened_and_removed_like_any_pattern():
    genome = styled("fish", "cut-paper")
    weaker = edit.set_pattern(genome, "body", "shadow", 0.2)
    assert {use.pattern: use.strength for use in patterns_of(weaker, "body")}["shadow"] == 0.2
    without = edit.set_pattern(genome, "body", "shadow", 0)
    assert Pattern.SHADOW not in [use.pattern for use in patterns_of(without, "body")]
    assert Structure(without).stack
    assert render(without, 64).sum() > render(weaker, 64).sum() > render(genome, 64).sum()
    edits = edit.paint(genome, "body", "red"), edit.copy_look(genome, "body", "eye")
    assert all(map(adds_up, (without, *edits, edit.remove(genome, "eye"))))


def test_a_paths_inset_is_the_distance_to_its_edge(tmp_path):
    corners = np.array([(10, 10), (90, 10), (90, 50), (50, 45), (45, 90), (10, 80)])
    path = tmp_path / "hook.svg"
    path.write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
        f'<polygon id="hook" points="{" ".join(map(str, corners.ravel()))}"/></svg>'
    )
    structure = Structure(load(path))
    genes, (surface,) = Builder(structure.genome), structure.shapes["hook"].surfaces
    inset = edge_of(structure, surface, (0.8, 0.8)).inset(genes, "hook", surface.frame[:2], 0)
    x, y = np.random.default_rng(0).uniform(-1, 1, (2, 2000))
    polygon = shapely.Polygon(corners / 50 - 1)
    truth = shapely.distance(polygon.exterior, shapely.points(x, y))
    near = shapely.contains_xy(polygon, x, y) & (truth < 0.08)
    (found,) = evaluate(prepare(genes.genome(), [inset]), inputs_at(x, y))
    assert np.quantile(abs(found - truth)[near], 0.95) < 0.006


def test_children_neither_gain_nor_keep_what_is_banned():
    parents = [
        c for c in breed([seed("fish")], 48, seed=0, style=ORNAMENT, only="colour") if coats(c)
    ]
    parent = max(parents, key=lambda each: len(coats(each)))
    ban = [*{node.pattern for node in coats(parent)}, "rays", "woodcut", "shadow"]
    for child in breed([parent], seed=0, ban=ban):
        assert not any(node.pattern in ban or node.style in ban for node in coats(child))
    children = breed([styled("fish", "cut-paper")], 8, seed=0, ban="cut-paper")
    assert all(adds_up(child) and style_of(child) != "cut-paper" for child in children)


def test_size_levels_off_as_styles_come_and_go():
    genome, rng, sizes = seed("fish"), Random(0), []
    for generation in range(30):
        (genome,) = breed([genome], 1, seed=generation, style=rng.choice(DRAWN), only="colour")
        sizes.append(len(genome.nodes))
    assert max(sizes[15:]) < 1.3 * max(sizes[:15])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"style": "oil"}, "no style called 'oil'; there are ink, "),
        ({"ban": ["tartan"]}, "'tartan' cannot be banned"),
        ({"style": "ink", "ban": "ink"}, "both asked for and banned"),
        ({"style": "ink", "paper": True}, "plain NEAT"),
    ],
)
def test_bad_names_get_one_line(options, words):
    with pytest.raises(OvuleError, match=words):
        breed([seed("fish")], 1, **options)


def test_a_network_has_no_parts_to_style():
    with pytest.raises(OvuleError, match="needs a drawing's parts"):
        breed(random_genomes(1, 0), 1, style="ink")
