"""Edits of where parts lie, against the same edits of the drawing or of its pixels."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from random import Random

import numpy as np
import pytest

from ovule.core import OvuleError, breed, edit, load, render, save
from ovule.core.drawing.geometry import rotation, translation
from ovule.core.edit.blanks import relaid
from ovule.core.edit.placement import placement_of
from ovule.core.genome import BIAS, Activation, Link, Node
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import Pattern, Role
from ovule.core.genome.validation import validated
from ovule.core.inspection.edits import with_new_link, with_weight
from ovule.core.parts.coats import add_coat
from ovule.core.parts.frames import has_plain_page
from ovule.core.parts.masks import part_mask
from ovule.core.parts.structure import Structure
from ovule.core.rendering import View

SIDE = 200
OLD = Path(__file__).parents[1] / "fixtures" / "genomes-1"
SEEDS = "butterfly", "centipede", "flower", "fox", "jellyfish", "snowflake"

BODY = '<ellipse id="body" cy="30" rx="34" ry="42" fill="#c64"/>'
HEADS = {
    "ellipse": '<ellipse id="head" cy="-32" rx="27" ry="25" fill="#fc8"/>',
    "path": '<path id="head" d="M-27-45Q0-70 27-45L20-14H-20Z" fill="#fc8" stroke="#420"/>',
}
EYE = '<circle id="eye" cx="10" cy="-36" r="5" fill="#125" data-mirror="x"/>'
STAR = '<circle id="star" cx="-75" cy="-75" r="9" fill="#4cf"/>'


@pytest.fixture
def drawn(tmp_path):
    def compiled(*shapes):
        path = tmp_path / "drawing.svg"
        path.write_text(
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-100 -100 200 200">'
            f'<rect x="-100" y="-100" width="200" height="200" fill="#123"/>{"".join(shapes)}</svg>'
        )
        return load(path)

    return compiled


def bred(genome, generations, seed=0, **options):
    for generation in range(generations):
        (genome,) = breed([genome], 1, seed=seed + generation, **options)
    return genome


@cache
def bred_seed(name, generations=12):
    return bred(load(files("ovule.seeds") / f"{name}.svg"), generations)


def pixels(genome):
    return render(genome, SIDE).astype(int)


def mask(genome, *names):
    return part_mask(genome, names, SIDE)


def middle(share):
    rows, columns = np.indices(share.shape)
    return np.array([(share * columns).sum(), (share * rows).sum()]) / share.sum()


def assert_alike(first, second):
    assert (abs(pixels(first) - pixels(second)).max(axis=2) > 40).sum() <= 12


def assert_others_kept(before, after, name):
    names = Structure(before).with_attached([name]) | {
        part.name for part in after.parts[len(before.parts) :]
    }
    untouched = mask(before, *names) + mask(after, *names) < 1e-3
    assert abs(pixels(after) - pixels(before))[untouched].max(initial=0) <= 1
    assert validated(after) == after


def attachments(genome):
    return {part.name: part.attached_to for part in genome.parts if part.attached_to}


@pytest.mark.parametrize("generations", [0, 40])
@pytest.mark.parametrize("head", HEADS)
def test_a_head_moves_with_its_eyes_patterns_and_bends(drawn, head, generations):
    genome = bred(drawn(STAR, BODY, HEADS[head], EYE), generations, only=None)
    moved = edit.move(genome, "head", 0.2, -0.1)
    names = Structure(genome).with_attached(["head"])
    assert "eye" in names
    assert_others_kept(genome, moved, "head")
    # It is on top, so all of it is the same pixels, 20 across and 10 up.
    for name in ("head", "eye"):
        before, after = np.roll(mask(genome, name), (-10, 20), (0, 1)), mask(moved, name)
        assert abs(before - after)[12:-12, 22:].mean() < 2e-4
    solid = (after > 0.999) & (before > 0.999)
    assert abs(np.roll(pixels(genome), (-10, 20), (0, 1)) - pixels(moved))[solid].mean() < 0.5


def test_a_head_bred_with_the_first_release_moves_its_eyes():
    genome = load(OLD / "centipede-100.png")
    moved = edit.move(genome, "head", 0.1, 0.2)
    assert middle(mask(moved, "pupil")) - middle(mask(genome, "pupil")) == pytest.approx(
        (10, 20), abs=0.1
    )
    assert_others_kept(genome, moved, "head")


def wing(x=45, y=-20, rx=30, ry=12, angle=-20, copies='data-mirror="x"', spot=True):
    place = f'transform="translate({x} {y}) rotate({angle})"'
    spots = f'<circle id="spot" cx="{rx / 3}" r="{ry / 3}" fill="#125" {place} {copies}/>'
    return f'<ellipse id="wing" rx="{rx}" ry="{ry}" fill="#fc8" {place} {copies}/>' + spots * spot


@pytest.mark.parametrize(
    "copies",
    [
        "",
        'data-mirror="x"',
        'data-mirror="xy"',
        'data-radial="5"',
        'data-repeat="y" data-spacing="30" data-count="3"',
        'data-repeat="y" data-spacing="30" data-count="3" data-mirror="x"',
        'data-repeat="y" data-spacing="8" data-count="2" data-mirror="x"',
        'data-repeat="y" data-spacing="60"',
    ],
)
def test_copies_follow_the_drawn_one_as_they_do_in_the_drawing(drawn, copies):
    def figure(**changes):
        return drawn(STAR, wing(copies=copies, **changes))

    def assert_same_shapes(edited, wanted):
        for names in (["wing", "spot"], ["spot"])[: 2 - ('"8"' in copies)]:
            assert (abs(mask(edited, *names) - mask(wanted, *names)) > 0.6).sum() <= 25

    genome = figure()
    assert_same_shapes(edit.move(genome, "wing", 0.1, -0.15), figure(x=55, y=-35))
    assert_same_shapes(edit.move(genome, "wing", -0.9, 0), figure(x=-45))
    assert_same_shapes(edit.scale(genome, "wing", 1.2), figure(rx=36, ry=14.4))
    assert_same_shapes(edit.turn(genome, "wing", 15), figure(angle=-5))


def test_a_part_that_outgrows_its_band_is_not_cut(drawn):
    row = 'data-repeat="y" data-spacing="30" data-count="3"'
    genome = drawn(wing(copies=row, spot=False))
    assert_alike(edit.turn(genome, "wing", 70), drawn(wing(angle=50, copies=row, spot=False)))


def test_a_row_on_one_wing_turns_with_it(drawn):
    def figure(angle, dots):
        return drawn(wing(y=0, angle=angle, ry=16, spot=False), dots)

    dot = '<circle id="dot" r="3" fill="#125" data-mirror="x" data-spacing="15" data-count="3"'
    across = figure(0, f'{dot} cx="30" data-repeat="x"/>')
    down = figure(90, f'{dot} cx="45" cy="-15" data-repeat="y"/>')
    assert_alike(edit.turn(across, "wing", 90), down)


def test_what_both_wings_hold_follows_only_what_they_do_alike(drawn):
    body = '<ellipse id="body" cy="{}" rx="20" ry="8" fill="#c64"/>'
    genome = drawn(wing(angle=0), body.format(-20))
    assert attachments(genome)["body"] == "wing"
    assert_alike(
        edit.move(genome, "wing", 0.1, 0.1), drawn(wing(55, -10, angle=0), body.format(-10))
    )


def test_a_lone_spot_follows_the_copy_that_it_is_on(drawn):
    spot = '<circle id="spot" cx="{}" cy="-20" r="4" fill="#125"/>'
    genome = drawn(wing(spot=False), spot.format(-45))
    assert_alike(edit.move(genome, "wing", 0.2, 0), drawn(wing(65, spot=False), spot.format(-65)))


@pytest.mark.parametrize("seed", range(3))
def test_a_mirrored_part_on_a_bent_page_goes_where_it_is_put(drawn, seed):
    options = {"only": "shape", "keep_symmetry": True}
    lineages = (
        bred(drawn(wing(x=55, rx=20)), 20, 1000 * seed + 100 * n, **options) for n in range(9)
    )
    # Copies that overlap have no middles of their own.
    genome = next(each for each in lineages if not mask(each, "wing", "spot")[:, 97:103].any())
    moved = edit.move(genome, "wing", 0.06, 0.1)
    wide = {"size": SIDE, "view": View(zoom=0.5)}
    for names in (["wing", "spot"], ["spot"]):
        before, after = (part_mask(each, names, **wide)[:, SIDE // 2 :] for each in (genome, moved))
        assert middle(after) - middle(before) == pytest.approx((3, 5), abs=0.3)


@pytest.mark.parametrize(
    ("change", "before", "after"),
    [
        ({"mirror": "x"}, "", 'data-mirror="x"'),
        ({"mirror": ""}, 'data-mirror="x"', ""),
        ({"mirror": "xy"}, 'data-mirror="y"', 'data-mirror="xy"'),
        ({"ring": 7}, 'data-radial="4"', 'data-radial="7"'),
        ({"ring": 3}, "", 'data-radial="3"'),
        ({"ring": 1}, 'data-radial="4"', ""),
        *[
            ({"row": new}, f'{row} data-count="3"', f'{row} data-count="{new}"')
            for wave in ("saw", "sine")
            for row in [f'data-mirror="x" data-repeat="y" data-spacing="36" data-wave="{wave}"']
            for new in (2, 4)
        ],
    ],
)
def test_copies_change_as_they_do_in_the_drawing(drawn, change, before, after):
    edited = edit.set_copies(drawn(wing(copies=before)), "wing", **change)
    assert_alike(edited, drawn(wing(copies=after)))
    location = edit.locate(edited, "wing")
    assert {key: getattr(location, key) for key in change} == change


def test_a_part_is_found_where_it_was_drawn(drawn):
    box, copies, *_ = edit.locate(drawn(wing()), "wing")
    assert box == pytest.approx((0.45, -0.2, 0.3, 0.12, -20), abs=0.006)
    assert copies == pytest.approx(np.array([np.eye(3), np.diag([-1, 1, 1])]))


def test_removing_a_part_removes_what_hangs_from_it(drawn):
    genome = edit.remove(drawn(STAR, BODY, HEADS["path"], EYE), "head")
    wanted = drawn(STAR, BODY)
    assert abs(pixels(genome) - pixels(wanted)).max() <= 1
    assert [part.name for part in genome.parts] == [part.name for part in wanted.parts]


def test_a_duplicate_lies_on_top_with_its_own_attachments(drawn):
    genome = edit.duplicate(drawn(BODY, HEADS["ellipse"], EYE), "head")
    assert attachments(genome) == {
        "head": "body",
        "eye": "head",
        "head 2": "body",
        "eye 2": "head 2",
    }
    assert middle(mask(genome, "eye 2")) == pytest.approx((105.5, 69.5), abs=0.2)
    assert_alike(edit.remove(genome, "head 2"), drawn(BODY, HEADS["ellipse"], EYE))
    alone = edit.move(edit.remove(genome, "head"), "head 2", -0.06, -0.06)
    assert_alike(
        edit.move(alone, "eye 2", 0.05, 0), drawn(BODY, HEADS["ellipse"], EYE.replace("10", "15"))
    )


def test_a_part_changes_places_with_what_lies_on_it(drawn):
    head = HEADS["ellipse"]
    behind = edit.reorder(drawn(BODY, head, EYE), "head", -1)
    assert abs(pixels(behind) - pixels(drawn(head, EYE, BODY))).max() <= 1
    assert abs(pixels(edit.reorder(behind, "head", 9)) - pixels(drawn(BODY, head, EYE))).max() <= 1


def test_a_faded_group_is_passed_whole_and_keeps_its_members(drawn):
    head, group = HEADS["ellipse"], '<g id="ghost" opacity="0.5">{}{}</g>'
    blot = '<ellipse id="blot" cx="20" cy="-10" rx="40" ry="41" fill="#4cf"/>'
    genome = drawn(blot, group.format(BODY, head))
    for edited, wanted in (
        (edit.reorder(genome, "blot", 1), drawn(group.format(BODY, head), blot)),
        (edit.reorder(genome, "head", -5), drawn(blot, group.format(head, BODY))),
        (edit.remove(drawn(STAR, group.format(BODY, head)), "ghost"), drawn(STAR)),
    ):
        assert abs(pixels(edited) - pixels(wanted)).max() <= 1
        assert Structure(edited).stack


def test_a_pattern_that_reads_the_angle_and_the_distance_moves_too(drawn):
    genes = Builder(drawn('<circle id="hub" r="50" fill="#fc8"/>'))
    genes.adopt(
        [Node("swirl", Activation.GAUSSIAN, part="hub", role=Role.PATTERN)],
        [Link("angle", "swirl", 0.6), Link("d", "swirl", 2), Link(BIAS, "swirl", -0.3)],
    )
    surface = Structure(genes.base).shapes["hub"].surfaces[0].node
    strength = add_coat(genes, "hub", surface, "swirl", Pattern.RAYS, (0, 0, 1))
    genes.feed(genes.links[strength].target, {"swirl": 1.0})
    genome = genes.genome()
    moved = edit.transform(genome, "hub", translation(0.2, 0.1) @ rotation(90, (0, 0)))
    assert abs(pixels(moved) - np.roll(np.rot90(pixels(genome), -1), (10, 20), (0, 1))).max() <= 2


def test_moving_a_part_again_adds_no_genes():
    genome = edit.move(bred_seed("owl", 20), "head", 0.1, 0)
    again = edit.turn(edit.move(genome, "head", 0, 0.1), "head", 10)
    assert len(again.nodes) == len(genome.nodes)


def test_the_page_still_bends_as_one_after_an_edit(drawn):
    genome = edit.move(bred(drawn(BODY, HEADS["ellipse"]), 20, only="shape"), "head", 0.1, 0)
    structure = Structure(genome)
    genes = Builder(genome)
    genes.feed(structure.page.y, {BIAS: 0.1})
    for name in ("body", "head"):
        shift = middle(mask(genes.genome(), name)) - middle(mask(genome, name))
        assert shift == pytest.approx((0, -10), abs=3)  # Ripples stay round the page's centre.


@pytest.mark.parametrize("name", [*SEEDS, "faded", "owl-100", "flower-100", "body-and-network"])
def test_any_run_of_edits_keeps_other_parts_and_breeds_on(name, tmp_path):
    genome = bred_seed(name) if name in SEEDS else load(OLD / f"{name}.png")
    rng = Random(name)
    edits = [
        lambda part: edit.move(genome, part, rng.uniform(-0.2, 0.2), rng.uniform(-0.2, 0.2)),
        lambda part: edit.scale(genome, part, rng.uniform(0.6, 1.4)),
        lambda part: edit.turn(genome, part, rng.uniform(-90, 90)),
        lambda part: edit.set_copies(genome, part, mirror=rng.choice(["", "x", "y"])),
        lambda part: edit.set_copies(genome, part, row=rng.randint(1, 3)),
        lambda part: edit.duplicate(genome, part),
        lambda part: edit.reorder(genome, part, rng.choice((-2, 2))),
        lambda part: edit.remove(genome, part),
    ]
    for change in [*rng.sample(edits[:-1], len(edits) - 1), edits[-1]]:
        part = rng.choice([*Structure(genome).shapes])
        edited = change(part)
        assert_others_kept(genome, edited, part)
        assert Structure(edited).stacks
        genome = edited
    save(genome, tmp_path / "edited.json")
    assert load(tmp_path / "edited.json") == genome
    assert len(breed([genome, bred_seed(name if name in SEEDS else "fox")], 2, seed=1)) == 2


def test_a_name_from_the_first_release_still_finds_its_part(drawn):
    eyes = [
        f'<circle id="{n} eye" cx="{x}" cy="-36" r="5"/>' for n, x in (("left", -9), ("right", 9))
    ]
    genome = drawn(HEADS["ellipse"], *eyes)
    moved = edit.move(genome, "right eye", 0, 0.1)
    assert middle(mask(moved, "left eye")) == pytest.approx((99.5, 73.5), abs=0.2)


def test_nothing_is_attached_through_the_part_that_it_lies_on(drawn):
    low_eye = EYE.replace("-36", "-18")
    tall_body = BODY.replace('ry="42"', 'ry="60"')
    assert attachments(drawn(tall_body, HEADS["ellipse"], low_eye)) == {
        "head": "body",
        "eye": "head",
    }


def test_a_glow_holds_nothing_and_wings_do_not_hold_their_body():
    for name, loose in (("rocket", "hull"), ("jellyfish", "bell"), ("butterfly", "body")):
        assert loose not in attachments(load(files("ovule.seeds") / f"{name}.svg"))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda g: edit.move(g, "tail", 0, 0.1), "no part called 'tail'; the parts are .*wing"),
        (lambda g: edit.remove(g, None), "no part called"),
        (lambda g: edit.remove(g, "background"), "is the ground"),
        (lambda g: edit.move(g, "wing", float("nan"), 0), "finite"),
        (lambda g: edit.move(g, "wing", "left", 0), "finite"),
        (lambda g: edit.move(g, "wing", 1e30, 0), "at most"),
        (lambda g: edit.scale(g, "wing", 0), "above 0"),
        (lambda g: edit.scale(g, "wing", 1e-9), "at most"),
        (lambda g: edit.set_copies(g, "wing", ring=0), "from 1 to"),
        (lambda g: edit.set_copies(g, "wing", ring=900), "limit"),
        (lambda g: edit.set_copies(g, "wing", mirror="z"), "a mirror is"),
        (lambda g: edit.reorder(g, "wing", 0.5), "whole number"),
    ],
)
def test_a_bad_edit_gets_one_line(drawn, change, words):
    with pytest.raises(OvuleError, match=words) as caught:
        change(drawn(wing()))
    assert "\n" not in str(caught.value)


def test_several_parts_are_edited_as_a_module_of_them_would_be(drawn):
    head = HEADS["ellipse"]
    loose, grouped = drawn(BODY, STAR, head, EYE), drawn(BODY, f'<g id="g">{STAR}{head}</g>', EYE)
    names = ["star", "head", "background"]
    assert edit.locate(loose, names).box == pytest.approx(edit.locate(grouped, "g").box, abs=0.01)
    for change, *how in (
        (edit.move, 0.2, 0.1),
        (edit.turn, 20),
        (edit.scale, 0.7),
        (edit.remove,),
        (edit.duplicate,),
        (edit.reorder, -1),
    ):
        changed = change(loose, iter(names), *how)
        assert_alike(changed, change(grouped, "g", *how))
        assert (pixels(changed) != pixels(loose)).any()
        assert "background" in [part.name for part in changed.parts]
    boxes = {name: each.box for name, each in edit.locate_each(loose, names).items()}
    assert boxes == {name: edit.locate(loose, name).box for name in ("head", "star")}


@pytest.mark.parametrize("names", [[], ["head", "tail"], ["head", ["eye"]], None, 3])
def test_a_bad_list_of_names_is_refused(drawn, names):
    with pytest.raises(OvuleError, match="part"):
        edit.remove(drawn(BODY, HEADS["path"], EYE), names)


@pytest.mark.parametrize("matrix", [np.eye(2), "turn", None, np.ones((3, 3))])
def test_only_an_affine_map_transforms(drawn, matrix):
    with pytest.raises(OvuleError, match="3 × 3"):
        edit.transform(drawn(BODY), "body", matrix)


def test_removing_and_reordering_add_no_genes():
    genome = bred_seed("fox", 30)
    assert not has_plain_page(Structure(genome))
    for edited in (edit.remove(genome, "ear"), edit.reorder(genome, "ear", 3)):
        assert {node.id for node in edited.nodes} <= {node.id for node in genome.nodes}


def test_a_drag_gives_what_single_edits_give():
    genome = bred_seed("butterfly")
    dragged = [edit.turn(genome, "forewing", degrees) for degrees in (5, 6, 70, 7)]
    for degrees, step in zip((5, 6, 70, 7), dragged, strict=True):
        relaid.cache_clear()
        assert step == edit.turn(genome, "forewing", degrees) == validated(step)


@pytest.mark.parametrize(("shift", "factor"), [(5, 1), (0, 20)])
def test_a_part_is_found_far_beyond_the_page(drawn, shift, factor):
    genome = edit.scale(edit.move(drawn(STAR), "star", shift, 0), "star", factor * 2)
    wanted = shift - 0.75, -0.75, 0.18 * factor, 0.18 * factor, 0
    assert edit.locate(genome, "star").box == pytest.approx(wanted, rel=0.03, abs=0.005)


def test_turning_again_adds_no_genes():
    genome = edit.turn(bred_seed("butterfly", 30), "forewing", 9)
    # A part's reach is sampled, so one that grazes a seam may still gain an instance.
    settled = edit.turn(genome, "forewing", 0.01)
    assert len(settled.nodes) <= 1.05 * len(genome.nodes)
    assert len(edit.turn(settled, "forewing", 0.01).nodes) <= len(settled.nodes)


def test_a_part_that_the_inspector_has_creased_with_a_mirror_moves_as_it_is(drawn):
    genome = drawn(STAR, EYE)
    (fold,) = [node.id for node in genome.nodes if node.role is Role.MIRROR]
    link = fold, Structure(genome).shapes["star"].frames[0].y
    creased = with_weight(with_new_link(genome, *link), link, -6.0)
    assert len(edit.locate(creased, "star").copies) == 1
    before, after = (
        render(each, SIDE, part="star")[..., 3].astype(int)
        for each in (creased, edit.move(creased, "star", 0.1, 0))
    )
    assert before.any()
    assert abs(np.roll(before, SIDE // 20, axis=1) - after).max() <= 1


def test_a_row_that_the_inspector_has_made_far_too_dense_has_no_list_of_copies(drawn):
    genome = drawn('<circle id="dot" r="5" fill="#fff" data-repeat="x" data-spacing="20"/>')
    assert len(edit.locate(genome, "dot").copies) > 10
    phases = {node.id for node in genome.nodes if node.role is Role.PHASE}
    for link in [each for each in genome.links if each.target in phases]:
        genome = with_weight(genome, link.key, 1e5 * link.weight)
    assert len(edit.locate(genome, "dot").copies) == 1


@pytest.mark.parametrize("name", ["snowflake", "flower", "butterfly"])
def test_whatever_plain_neat_leaves_of_a_fold_is_a_true_copying_or_none(name):
    for run in range(8):
        genome = bred(load(files("ovule.seeds") / f"{name}.svg"), 6, 100 * run, paper=True)
        found = edit.locate_each(genome, [part.name for part in genome.parts])
        for part, location in found.items():
            assert abs(np.linalg.det(location.copies)) == pytest.approx(1)
            assert np.linalg.cond(location.copies).max() < 1e4
            assert validated(edit.scale(genome, part, 1.3))


def test_a_frame_whose_axes_run_the_same_way_has_no_placement(drawn):
    genome = drawn('<ellipse id="leaf" rx="40" ry="13" fill="#fff" transform="rotate(31)"/>')
    structure = Structure(genome)
    assert placement_of(structure, "leaf")
    u, v, _ = structure.shapes["leaf"].frames[0]
    for source, weight in structure.inputs(u).items():
        genome = with_weight(genome, (source, v), weight / 3)
    assert placement_of(Structure(genome), "leaf") is None
