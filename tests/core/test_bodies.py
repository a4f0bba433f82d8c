"""Bodies that gain, multiply and lose parts, and stay in one piece."""

from functools import cache
from importlib.resources import files
from itertools import pairwise
from random import Random

import numpy as np
import pytest
import shapely

from ovule.core import OvuleError, breed, edit, load, render, save
from ovule.core.animation import morph
from ovule.core.breeding import BreedOptions, brood
from ovule.core.breeding.body.carrying import carry
from ovule.core.breeding.body.growing import NewPart, add_part, site_at
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.moves import copies, shape
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.probing import Probe
from ovule.core.breeding.wholeness import pieces_in
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing, Ellipse, Oval, Page, Paint, Regularity, Repeat
from ovule.core.genome.graph import prune
from ovule.core.genome.validation import validated
from ovule.core.inspection.edits import with_new_link, with_weight
from ovule.core.parts.masks import part_mask
from ovule.core.parts.structure import Structure

SIDE = 160
MIRRORED = Regularity(mirror="x")


def drawn(*shapes):
    return compile_drawing(Drawing(Page(-1, -1, 2, 2), shapes, Paint(0.95, 0.92, 0.85)))


def blob(name, *oval, paint=(0.8, 0.35, 0.2), **more):
    return Ellipse(Oval(*oval), Paint(*paint), name=name, **more)


EGG = drawn(blob("body", 0, 0, 0.28, 0.38))
BEAR = drawn(
    blob("arm", 0.38, 0.1, 0.25, 0.06, 20, regularity=MIRRORED),
    blob("body", 0, 0.2, 0.25, 0.38),
    blob("ear", 0.17, -0.52, 0.06, 0.09, 30, regularity=MIRRORED),
    blob("head", 0, -0.33, 0.22, 0.2, paint=(0.9, 0.6, 0.3)),
    blob("eye", 0.09, -0.36, 0.04, 0.04, paint=(0, 0, 0.1), regularity=MIRRORED),
)


def seed(name):
    return load(files("ovule.seeds") / f"{name}.svg")


def names(genome):
    return {part.name for part in genome.parts}


def pieces(figure, least=1):
    """By shapely, from a square round each pixel."""
    squares = shapely.buffer(shapely.points(np.argwhere(figure)), 0.6, cap_style="square")
    return int((shapely.area(shapely.get_parts(shapely.union_all(squares))) > least).sum())


def figure_of(genome):
    return render(genome, SIDE, transparent=True)[..., 3] > 127


@cache
def lineage(number, generations=20):
    genome, rng = BEAR, Random(number)
    for _ in range(generations):
        genome = rng.choice(breed([genome], 2, seed=rng.getrandbits(32)))
    return genome


def test_pieces_are_counted_as_shapely_counts_them():
    rng = np.random.default_rng(0)
    for share in (0.1, 0.3, 0.45):
        figure = rng.random((24, 31)) < share
        assert pieces_in(figure) == pieces(figure)


@pytest.mark.parametrize("number", range(6))
def test_a_blind_lineage_keeps_what_was_drawn_in_one_piece(number):
    genome = lineage(number)
    assert pieces(figure_of(genome), least=12) == 1
    assert names(genome) >= names(BEAR)
    eye, beneath = part_mask(genome, ["eye"], SIDE), edit.remove(genome, "eye")
    others = {part.name for part in beneath.parts if part.attached_to == "head"}
    assert np.minimum(eye, part_mask(beneath, {"head", *others}, SIDE)).sum() >= 0.6 * eye.sum()


def test_blind_lineages_grow_parts_that_show():
    shown = [
        part_mask(each, names(each) - names(BEAR), SIDE).mean() for each in map(lineage, range(6))
    ]
    assert sum(share > 0.003 for share in shown) >= 5


def test_one_ellipse_buds_many_kinds_of_part_in_pairs_or_on_its_axis():
    children = breed([EGG], 23, seed=1, only="body")
    assert len({name for child in children for name in names(child)}) >= 12
    for child in children:
        new = [part for part in child.parts if part.grown]
        assert new
        assert all(part.attached_to in names(child) for part in new)
        assert validated(child) == child == prune(child)
        picture = render(child, SIDE).astype(int)
        assert (abs(picture - picture[:, ::-1]).max(axis=2) > 60).mean() < 0.002
        assert pieces(figure_of(child), least=12) == 1
        # What was there is as it was, wherever it still shows.
        kept = part_mask(child, ["body"], SIDE) > 0.999
        assert abs(picture - render(EGG, SIDE))[kept].max() <= 1


def test_every_body_move_turns_up():
    words = " ".join(
        child.kind
        for name in ("centipede", "body", "flower")
        for child in brood([seed(name)], BreedOptions(only="body"), 40, 2)
    )
    for word in ("new lower ", " branch", " 2", "count of", "graded", "lost", "new eye"):
        assert word in words


@pytest.mark.parametrize("only", ["shape", "colour"])
def test_shape_and_colour_leave_the_parts_as_they_are(only):
    assert all(child.parts == BEAR.parts for child in breed([BEAR], 12, seed=3, only=only))


def test_what_grows_on_a_row_or_ring_is_in_that_row_or_ring():
    found = set()
    for name in ("centipede", "sun"):
        for child in breed([seed(name)], 30, seed=4, only="body"):
            for part in [each for each in child.parts if each.grown]:
                own, holders = (edit.locate(child, each) for each in (part.name, part.attached_to))
                if (holders.row, holders.ring) != (1, 1):
                    assert (own.row, own.ring) == (holders.row, holders.ring)
                    found.add(name)
    assert len(found) == 2


def moved(genome, move, number):
    parent = Parent(Draft(genome), BreedOptions(), Probe())
    draft = parent.draft.settled()
    return (move(draft, parent, Random(number)) or draft).settled(1.0).genome()


def test_a_graded_row_has_copies_of_different_sizes():
    row = drawn(blob("bead", 0, -0.6, 0.3, 0.1, regularity=Regularity(Repeat("y", 0.3, 5))))
    areas = figure_of(moved(row, copies.grade, 0))[20:140].reshape(5, -1).sum(axis=1)
    assert len(set(areas.tolist())) >= 3
    assert areas.max() == pytest.approx(figure_of(row).sum() / 5, rel=0.05)
    assert 0.4 * areas.max() < areas.min() < 0.7 * areas.max()


@pytest.mark.parametrize(
    "way", [shape.resize, shape.swing, shape.sculpt, shape.dent, shape.outgrow]
)
def test_any_change_of_shape_carries_its_limbs_and_features_before_any_check(way):
    def reshape(draft, parent, rng):
        shape.reshape(draft, parent, rng, [way])

    children = [moved(BEAR, reshape, number) for number in range(16)]
    assert sum(pieces(figure_of(child), least=12) == 1 for child in children) >= 15
    assert sum(part_mask(child, ["eye"], SIDE).sum() > 15 for child in children) >= 15


def test_a_grown_part_is_locked_edited_saved_crossed_and_morphed(tmp_path):
    first, second = (
        next(c for c in breed([EGG], 24, seed=5, only="body") if name in names(c))
        for name in ("leg", "eye")
    )
    save(first, tmp_path / "first.json")
    assert load(tmp_path / "first.json") == first
    inside = part_mask(first, ["leg"], SIDE) > 0.999
    for child in breed([first], 12, seed=6, lock="leg"):
        assert abs(render(child, SIDE).astype(int) - render(first, SIDE))[inside].mean() < 2
    assert "leg" not in names(edit.remove(first, "leg"))
    crosses = [names(child) for child in breed([first, second], 16, seed=7, only="colour")]
    assert {"leg", "eye", "body"} <= max(crosses, key=len)
    assert all("body 2" not in each for each in crosses)
    frames = [render(each, 64).astype(int) for each in morph([first, second], 12)]
    assert abs(frames[0] - render(first, 64)).max() <= 2
    assert max(abs(a - b).mean() for a, b in pairwise(frames)) < 6


def test_a_head_is_carried_by_a_neck_that_is_smaller():
    goose = drawn(
        blob("body", 0, 0.4, 0.4, 0.25),
        blob("neck", 0.25, 0.0, 0.04, 0.3, 10),
        blob("head", 0.32, -0.44, 0.17, 0.17),
    )

    def swing_neck(draft, parent, rng):
        shape.swing(draft, parent, parent.structure.shapes["neck"].frames, rng)
        carry(draft, parent, "neck")

    for number in range(4):
        assert pieces(figure_of(moved(goose, swing_neck, number))) == 1


def test_no_crack_opens_between_parts_that_only_abut(tmp_path):
    boxes = (65, 80, 70, 70), (82, 40, 36, 40), (135, 90, 40, 12), (76, 150, 14, 35)
    rects = "".join('<rect x="{}" y="{}" width="{}" height="{}"/>'.format(*box) for box in boxes)
    (tmp_path / "robot.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 200">{rects}</svg>'
    )
    robot = load(tmp_path / "robot.svg")
    for child in breed([robot], 40, seed=1, only="shape", lock=robot.parts[2].name):
        figure = render(child, 400, transparent=True)[..., 3] > 127
        assert pieces_in(figure) == 1 or pieces(figure, least=12) == 1


def test_a_drawn_part_may_not_be_buried():
    def is_allowed(size):
        parent = Parent(Draft(BEAR), BreedOptions(), Probe())
        draft = parent.draft.settled()
        site = site_at(parent, "body", np.array((0.1, 0.1)))
        add_part(draft, site, NewPart("shell", Oval(0, 0.2, size, 0.3), (0, 0, 0)))
        return parent.holds_together(draft, draft.moved)

    assert is_allowed(0.3)
    assert not is_allowed(0.7)


def test_a_cross_leaves_a_pupil_on_its_eye():
    first, second = (
        drawn(
            blob("body", 0, 0, 0.6, 0.4, paint=paint),
            blob("eye", x, 0, 0.15, 0.15, paint=(1, 1, 1)),
            blob("pupil", x, 0, 0.08, 0.08, paint=(0, 0, 0)),
        )
        for x, paint in ((-0.3, (0.8, 0.3, 0.2)), (0.3, (0.2, 0.3, 0.8)))
    )
    for child in breed([first, second], 12, seed=1, only="colour"):
        pupil = part_mask(child, ["pupil"], SIDE) > 0.5
        assert part_mask(edit.remove(child, "pupil"), ["eye"], SIDE)[pupil].mean() > 0.9


def test_a_body_stops_growing():
    genome = EGG
    for generation in range(40):
        genome = breed([genome], 1, seed=generation, only="body")[0]
        assert sum(part.grown for part in genome.parts) <= 12
    assert len(genome.nodes) < 400


def test_a_drawing_whose_page_was_rewired_breeds_without_growing_a_body():
    genome = load(files("ovule.seeds") / "insect.svg")
    link = Structure(genome).page[:2]
    sheared = with_weight(with_new_link(genome, *link), link, 0.2)
    assert {child.parts for child in breed([sheared], 48, seed=0)} == {genome.parts}
    with pytest.raises(OvuleError, match="no body can grow"):
        breed([sheared], only="body")
