"""What release 0.1.0 wrote opens with the same picture, and gains its structure.

The fixtures are that release's own exports: a seed, lineages of 100 generations, crosses of
strangers, and a picture that plain NEAT has been at.
"""

from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from ovule.core import breed, edit, load, render
from ovule.core.breeding import BreedOptions, brood
from ovule.core.breeding.draft import Draft
from ovule.core.files.champions import open_champion
from ovule.core.formats.codec import from_json, to_json
from ovule.core.genome.roles import Pattern, Role
from ovule.core.parts.coats import coats_on
from ovule.core.parts.frames import bends_of
from ovule.core.parts.masks import part_mask
from ovule.core.parts.structure import Structure
from ovule.core.substrate import OUTPUT, activity, decode, evolve
from support import reference

OLD = Path(__file__).parents[1] / "fixtures" / "genomes-1"
PICTURES = sorted(path.stem for path in OLD.glob("*.png"))


@cache
def old(name):
    return load(OLD / f"{name}.png")


def seed(name):
    return load(files("ovule.seeds") / f"{name}.svg")


@pytest.mark.parametrize("name", PICTURES)
def test_the_picture_is_the_same_and_saves_as_it_now_is(name):
    exported = np.array(Image.open(OLD / f"{name}.png"), int)
    assert np.mean(abs(render(old(name), 64) - exported) > 1) < 0.001
    assert from_json(to_json(old(name))) == old(name)


def test_an_old_seed_becomes_what_the_compiler_now_makes():
    migrated, fresh = old("butterfly"), seed("butterfly")
    assert (set(migrated.nodes), migrated.parts) == (set(fresh.nodes), fresh.parts)
    assert {link.key for link in migrated.links} == {link.key for link in fresh.links}
    assert abs(render(migrated, 128, 4) - render(fresh, 128, 4).astype(int)).mean() < 0.25


@pytest.mark.parametrize("name", ["owl", "centipede", "flower"])
def test_a_long_lineage_has_its_seeds_shapes_and_stack_with_named_patterns_and_bends(name):
    bred, plain = Structure(old(f"{name}-100")), Structure(seed(name))
    assert bred.stack == plain.stack != []
    assert [s.surfaces for s in bred.shapes.values()] == [s.surfaces for s in plain.shapes.values()]
    assert sum(bool(shape.attached_to) for shape in bred.shapes.values()) >= len(bred.shapes) / 2

    genes = Draft(bred.genome)
    records = (bred.shapes | bred.grounds).values()
    coats = [coats_on(genes, surface.node) for each in records for surface in each.surfaces]
    assert sum(map(len, coats)) == len(bred.with_role[Role.COAT]) > 3
    assert Pattern.NONE not in {node.pattern for node in bred.with_role[Role.COAT]}
    assert bends_of(genes, bred.page.x)


@pytest.mark.parametrize(
    ("name", "parents"),
    [("butterfly-and-flower", ["butterfly", "flower"]), ("insect-paper", ["insect"])],
)
def test_crosses_and_plain_neats_children_have_every_shape(name, parents):
    expected = sum(len(Structure(seed(each)).shapes) for each in parents)
    assert len(Structure(old(name)).shapes) == expected


@pytest.mark.parametrize("name", [name for name in PICTURES if name != "network-60"])
def test_the_largest_part_can_still_be_locked(name):
    parent = old(name)
    masks = {part: part_mask(parent, [part], 128) > 0.5 for part in Structure(parent).shapes}
    part = max(masks, key=lambda each: masks[each].sum())
    before = render(parent, 128).astype(int)
    for child in breed([parent], 8, seed=0, lock=part):
        difference = abs(render(child, 128) - before)
        assert difference[masks[part]].mean() <= 3
        assert difference.mean() > 1


@pytest.mark.parametrize("name", PICTURES)
def test_it_breeds_on(name):
    kinds = " ".join(child.kind for child in brood([old(name)], BreedOptions(), 48, seed=0))
    wanted = ["weights"] if name == "network-60" else ["shape", "shading", "pattern"]
    assert all(kind in kinds for kind in wanted)
    assert "unchanged" not in kinds


def test_painting_the_background_of_an_old_cross_paints_both_grounds():
    cross = old("butterfly-and-flower")
    is_ground = render(cross, 64, transparent=True)[..., 3] == 0
    for name in ("background", "background 2"):
        cross = edit.paint(cross, name, "white")
    assert np.mean(render(edit.paint(cross, "background", "black"), 64)[is_ground] == 0) > 0.99


def test_faded_parts_get_shares_that_add_up():
    values = reference.node_values(old("faded"), reference.picture_inputs(24, 24))
    assert np.allclose(sum(values[paint.node] for paint in Structure(old("faded")).paints), 1)


def test_an_old_lineage_is_still_a_relative_of_its_seed():
    children = breed([old("owl-100"), seed("owl")], seed=0)
    assert {len(child.parts) for child in children} == {len(seed("owl").parts)}


def test_a_champion_answers_as_it_did_and_its_run_replays():
    champion = open_champion(OLD / "champion.json")
    answers = activity(decode(champion.individual), [[0.2, 0.9], [1, 1]])[OUTPUT]
    assert answers[0] == pytest.approx([0.99995033, 0.00507761], abs=1e-5)
    assert any(node.role is Role.DIAGONAL for node in champion.individual.genome.nodes)
    *_, last = evolve(champion.task, champion.settings, seed=champion.seed)
    assert activity(decode(last.champion), [[0.2, 0.9], [1, 1]])[OUTPUT] == pytest.approx(answers)
