"""Change is judged where the subject is, and symmetry as the eye judges it."""

import logging
from functools import cache
from importlib.resources import files

import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import breed, load, random_genomes, render
from ovule.core.breeding import BreedOptions, brood, measures
from ovule.core.breeding.measures import looks_symmetric
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing, Ellipse, Oval, Page, Paint, Regularity
from ovule.core.edit.stacking import remove_parts, without_lost_parts
from ovule.core.genome import Link
from ovule.core.genome.builder import Builder
from ovule.core.parts.structure import Structure
from ovule.core.rendering import fitted_size
from support.likeness import change, is_symmetric, small, spread

WHITE, TEAL, GOLD = Paint(1, 1, 1), Paint(0, 0.5, 0.5), Paint(1, 0.7, 0)


def drawn(width, height, *ellipses):
    return compile_drawing(Drawing(Page(0, 0, width, height), ellipses, WHITE))


def dots(width, height, *circles):
    shapes = [Ellipse(Oval(x, y, r, r), (TEAL, GOLD)[i % 2]) for i, (x, y, r) in enumerate(circles)]
    return drawn(width, height, *shapes)


def mirror_error(genome):
    picture = small(genome)
    return 255 * abs(picture - picture[:, ::-1]).mean()


@pytest.mark.parametrize(
    "parent",
    [
        dots(210, 297, (40, 40, 6), (48, 40, 3)),
        dots(2000, 100, (200, 50, 40), (1000, 50, 40), (1800, 50, 40)),
        dots(40, 1000, (20, 300, 15), (20, 330, 12)),
        dots(210, 297, (20, 20, 5), (180, 270, 4)),
    ],
    ids=["small", "wide", "tall", "far apart"],
)
def test_every_child_of_a_small_subject_differs_visibly_on_its_own_page(parent):
    size = fitted_size(parent, 768)
    before = render(parent, size).astype(int)
    subject = np.count_nonzero(before.min(axis=2) < 200)
    for child in breed([parent], seed=0):
        changed = np.count_nonzero(abs(render(child, size) - before).max(axis=2) > 12)
        assert changed > 0.1 * subject


@cache
def nearly_symmetric_networks():
    """Symmetric networks, each leaning by 3 to 4.5 levels of 255."""
    found = []
    for genome in random_genomes(24, seed=2):
        leanings = (
            replace(genome, links=(*genome.links, Link("x", "ink", weight)))
            for weight in np.geomspace(0.005, 1, 40).tolist()
        )
        if mirror_error(genome) < 0.1:
            found += [each for each in leanings if 3 < mirror_error(each) < 4.5][-1:]
    return [each for each in found if not is_symmetric(small(each))]


def test_a_network_that_looks_symmetric_has_only_symmetric_children():
    assert len(nearly_symmetric_networks()) >= 3
    for parent in nearly_symmetric_networks():
        assert looks_symmetric(parent)
        children = breed([parent], 12, 0.8, seed=0, keep_symmetry=True)
        assert all(is_symmetric(small(child)) for child in children)


def test_a_symmetric_network_takes_after_a_lopsided_one_and_stays_symmetric():
    networks = random_genomes(12, seed=2)
    even, lopsided = min(networks, key=mirror_error), max(networks, key=mirror_error)
    children = [small(each) for each in breed([even, lopsided], seed=0, keep_symmetry=True)]
    assert all(map(is_symmetric, children))
    gaps = [change(small(lopsided), picture) for picture in children]
    assert np.median(gaps) < 0.9 * change(small(lopsided), small(even))


def test_a_drawing_that_looks_symmetric_keeps_its_odd_detail_and_leans_no_further():
    eyes = Ellipse(Oval(62, 40, 6, 6), WHITE, regularity=Regularity(mirror="x"))
    spot = Ellipse(Oval(64, 62, 4, 4), GOLD, name="spot")
    genome = drawn(100, 100, Ellipse(Oval(50, 50, 34, 40), TEAL), eyes, spot)
    assert not is_symmetric(small(genome))
    for generation in range(5):
        assert looks_symmetric(genome)
        children = breed([genome], 12, seed=generation, keep_symmetry=True)
        assert all(mirror_error(child) < 5 for child in children)
        assert all(change(small(genome), small(child)) >= 0.15 for child in children)
        genome = max(children, key=mirror_error)
    assert mirror_error(genome) > 0.1


def test_symmetry_is_kept_top_to_bottom_and_off_the_middle_of_the_page():
    fins = Ellipse(Oval(40, 30, 8, 16, -30), GOLD, regularity=Regularity(mirror="y"))
    fish = drawn(100, 100, fins, Ellipse(Oval(55, 50, 30, 16), TEAL))
    for child in breed([fish], seed=0, keep_symmetry=True):
        assert is_symmetric(small(child).transpose(1, 0, 2))

    ears = Ellipse(Oval(42, 30, 6, 14, 20), GOLD, regularity=Regularity(None, "x", 1, (30, 50)))
    hare = drawn(100, 100, ears, Ellipse(Oval(30, 55, 18, 22), TEAL))
    assert looks_symmetric(hare)
    for child in breed([hare], seed=0, keep_symmetry=True):
        assert is_symmetric(render(child, 100)[:, 5:55] / 255)


def test_a_lopsided_parent_is_said_to_have_no_symmetry_to_keep(caplog):
    lopsided = dots(100, 100, (30, 30, 20), (52, 40, 12))
    assert not looks_symmetric(lopsided)
    assert not looks_symmetric(dots(210, 297, (40, 40, 6), (48, 44, 3)))
    with caplog.at_level(logging.WARNING, "ovule"):
        breed([load(files("ovule.seeds") / "owl.svg")], 1, keep_symmetry=True)
        assert not caplog.text
        breed([lopsided], 1, keep_symmetry=True)
    assert "none to keep" in caplog.text


@pytest.mark.parametrize("stranger", ["flower", "centipede", "insect"])
def test_a_name_still_locks_all_its_namesakes_after_a_cross(stranger):
    legs = [Ellipse(Oval(x, 60, 8, 30), TEAL, name="leg") for x in (12, 88)]
    parent = drawn(100, 100, Ellipse(Oval(45, 20, 15, 15), GOLD), *legs)
    crosses = breed([parent, load(files("ovule.seeds") / f"{stranger}.svg")], seed=0, only="colour")
    right_leg = np.s_[45:75, 85:91]

    def shows_the_leg(genome):
        picture = render(genome, 100).astype(int)
        return abs(picture[right_leg].mean(axis=(0, 1)) - (0, 128, 128)).max() < 8

    cross = next(filter(shows_the_leg, crosses))
    before = render(cross, 100)[right_leg].astype(int)
    for child in breed([cross], seed=1, lock="leg"):
        assert abs(render(child, 100)[right_leg] - before).mean() <= 3


def test_a_name_finds_its_namesakes_when_the_first_of_them_is_gone():
    legs = [Ellipse(Oval(x, 60, 8, ry), TEAL, name="leg") for x, ry in ((12, 30), (70, 20))]
    genome = drawn(100, 100, *legs)
    genes = Builder(genome)
    remove_parts(genes, Structure(genome), {"leg"})
    lame = without_lost_parts(genes)
    assert [part.name for part in lame.parts] == ["background", "leg 2"]
    assert render(lame, 100, part="leg")[60, 70, 3] == 255


@pytest.mark.parametrize("shape", [(64, 64), (7, 9), (1, 3)])
def test_the_breeders_measures_are_the_documented_ones(shape):
    colour, grey = (np.random.default_rng(n).random((n, *shape), np.float32) for n in (3, 1))
    assert measures.spread(colour) == pytest.approx(spread(colour.transpose(1, 2, 0)), 1e-4)
    assert measures.distance(colour, grey) == pytest.approx(
        np.sqrt(((colour - grey) ** 2).mean()), 1e-4
    )


@pytest.mark.parametrize("upright", [False, True])
def test_a_long_thin_figure_changes_its_proportions_visibly(upright):
    bars = [(x, 100, 4, 18) for x in range(30, 180, 20)]
    ovals = [Oval(y, x, ry, rx) if upright else Oval(x, y, rx, ry) for x, y, rx, ry in bars]
    parent = drawn(200, 200, *(Ellipse(oval, TEAL) for oval in ovals))

    def ends(genome):
        """Where the figure begins and ends across its length."""
        ink = render(genome, 200)[..., 0] < 128
        return np.flatnonzero(ink.any(axis=0 if upright else 1))[[0, -1]]

    children = brood([parent], BreedOptions(), 96, seed=1)
    moved = [abs(ends(g) - ends(parent)).max() for g, kind, _ in children if kind == "proportions"]
    assert len(moved) >= 3
    assert np.percentile(moved, 25) >= 3


@pytest.mark.parametrize("wrap", ["{}", '<g id="layer">{}<circle cx="50" cy="50" r="3"/></g>'])
@pytest.mark.parametrize("left", [20, 30], ids=["symmetric", "lopsided"])
def test_a_fill_stays_within_its_line(tmp_path, wrap, left):
    corners = f'points="50 22 {left} 45 35 78 65 78 80 45"'
    fill = wrap.format(f'<polygon {corners} fill="red"/>')
    line = f'<polygon {corners} fill="none" stroke="black" stroke-width="3"/>'
    path = tmp_path / "gem.svg"
    path.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{fill}{line}</svg>'
    )
    for child in breed([load(path)], only="shape", seed=1):
        picture = render(child, 300)
        white = picture[..., 1] > 127
        red = (picture[..., 0] > 127) & ~white
        assert red.any()
        assert not any((np.roll(red, 1, axis) & white).any() for axis in (0, 1))
