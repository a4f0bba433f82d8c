"""One picture in a loop, judged by its frames."""

from functools import cache
from importlib.resources import files
from random import Random

import numpy as np
import pytest
import shapely
from contourpy import contour_generator
from msgspec.structs import replace

from ovule.core import breed, edit, load, render
from ovule.core.animation import sway
from ovule.core.animation.swaying import at_time, with_clock
from ovule.core.breeding import BreedOptions, random_genomes
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.moves.pattern_builder import PatternBuilder
from ovule.core.breeding.moves.patterns import PATTERNS
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.probing import Probe
from ovule.core.errors import OvuleError
from ovule.core.genome.graph import prune
from ovule.core.genome.roles import Pattern
from ovule.core.genome.validation import validated
from ovule.core.parts.coats import add_coat
from ovule.core.parts.masks import part_mask
from ovule.core.styles import STYLES

SEEDS = sorted(p.name[:-4] for p in files("ovule.seeds").iterdir() if p.name.endswith(".svg"))
BODY = '<ellipse id="body" cx="50" cy="50" rx="14" ry="20" fill="#c33"/>'


@cache
def subject(name):
    if name == "undrawn":
        return random_genomes(1, seed=2)[0]
    if name == "edited":
        return edit.move(edit.turn(subject("body"), "arm", 25), "torso", 0.05, 0.0)
    if name in STYLES:
        return breed([subject("owl")], count=1, seed=1, style=name)[0]
    genome = load(files("ovule.seeds") / f"{name.removeprefix('grown ')}.svg")
    for generation in range(4 * name.startswith("grown")):
        genome = breed([genome], count=1, seed=generation, only="body")[0]
    return genome


@pytest.fixture
def drawn(tmp_path):
    def compiled(shapes):
        path = tmp_path / "drawing.svg"
        path.write_text(
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{shapes}</svg>'
        )
        return load(path)

    return compiled


def pictures(film):
    return np.array([render(each, 96, 2) for each in film]) / 255


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def spots(genome, part, side=200):
    """Where a part shows, as x + iy in pixels."""
    rows, columns = np.nonzero(part_mask(genome, [part], side) > 0.5)
    return columns + 1j * rows


def pieces(genome):
    """How many pieces of any size the figure is in."""
    alpha = np.pad(render(genome, 300, 2, transparent=True)[..., 3], 1)
    rings = [
        shapely.Polygon(ring) for ring in contour_generator(z=alpha).lines(60) if len(ring) > 3
    ]
    parts = shapely.get_parts(shapely.union_all(shapely.buffer(rings, 1)))
    return sum(part.area > 30 for part in parts)


@pytest.mark.parametrize("name", [*SEEDS, "undrawn", "edited", "grown fish", *STYLES])
def test_a_loop_moves_and_has_no_seam(name):
    genome = subject(name)
    shown, moving = pictures(sway(genome, 24)), with_clock(genome)
    steps = [rms(step) for step in shown - np.roll(shown, 1, axis=0)]
    spread = rms(shown[0] - shown[0].mean(axis=(0, 1)))
    assert sway(genome, 24)[0] is genome
    assert abs(pictures([at_time(moving, 0.0), at_time(moving, 1.0)]) - shown[0]).mean() < 1e-4
    assert max(steps[:2]) < 1.25 * max(steps[2:])
    assert 0.25 < max(rms(each - shown[0]) for each in shown) / spread < 1.1


@pytest.mark.parametrize(
    ("name", "image"), [("owl", np.fliplr), ("butterfly", np.fliplr), ("flower", np.rot90)]
)
def test_a_loop_keeps_symmetry(name, image):
    errors = [rms(each - image(each)) for each in pictures(sway(subject(name), 8))]
    assert max(errors) < errors[0] + 0.01


@pytest.mark.parametrize(
    "name",
    ["body", "butterfly", "centipede", "fox", "snowflake", "edited", "grown body", "grown owl"],
)
def test_nothing_comes_apart_even_at_the_greatest_amount(name):
    first, *others = map(pieces, sway(subject(name), 11, 2.0))
    assert max(others) <= first


def test_a_limb_turns_about_its_joint_and_what_it_holds_lags(drawn):
    leg = '<ellipse id="leg" cx="70" cy="50" rx="11" ry="3" fill="#33c"/>'
    foot = '<ellipse id="foot" cx="85" cy="50" rx="6" ry="2.5" fill="#3c3"/>'
    angles = []
    for frame in sway(drawn(BODY + leg + foot), 32):
        body, leg, foot = (spots(frame, part) for part in ("body", "leg", "foot"))
        assert abs(leg[:, None] - body).min() < 1.5
        assert abs(foot[:, None] - leg).min() < 1.5
        angles.append([np.angle(((each - each.mean()) ** 2).sum()) / 2 for each in (leg, foot)])
    assert np.degrees(np.ptp(angles, axis=0)).min() > 20
    leg, foot = np.fft.rfft(angles, axis=0)[2]
    assert 0.2 < np.angle(leg / foot) < 2


def test_legs_in_a_row_ripple_out_of_phase():
    heights = []
    for frame in sway(subject("centipede"), 16):
        shoes = np.sort(spots(frame, "shoe").imag)
        gaps = np.flatnonzero(np.diff(shoes) > 1) + 1
        heights.append([each.mean() for each in np.split(shoes, gaps)])
    beats = np.fft.rfft(heights, axis=0)[2]
    assert abs(beats).min() > 8
    assert np.angle(beats[:-1] / beats[1:]).min() > 0.6


def test_a_silhouette_swings_what_sticks_out_of_it(drawn):
    cat = drawn('<path id="cat" d="M20 35H55V48H88V53H55V70H20Z"/>')
    slants = []
    for frame in sway(cat, 16):
        shape = spots(frame, "cat")
        slants.append(shape[shape.real > shape.real.max() - 6].mean().imag)
    assert abs(np.fft.rfft(slants)[2]) / 8 > 3


def test_line_art_stays_on_its_fill(drawn):
    paw = "M60 44H88V56H60"
    line = f'<path id="line" d="{paw}" fill="none" stroke="#000" stroke-width="2.5"/>'
    for frame in sway(drawn(f'<path id="paw" d="{paw}Z" fill="#33c"/>{BODY}{line}'), 9):
        alpha = part_mask(frame, ["paw"], 200) > 0.5
        ground = part_mask(frame, ["background"], 200) > 0.5
        assert not any((alpha & np.roll(ground, step, 0)).any() for step in (-1, 1))


@pytest.mark.parametrize("part", ["head", "background"])
@pytest.mark.parametrize("pattern", [Pattern.STRIPES, Pattern.SCALES])
def test_half_way_round_a_patterns_crests_are_where_its_troughs_were(part, pattern):
    parent = Parent(Draft(subject("face")), BreedOptions(), Probe())
    draft, shapes = parent.draft.copy(), parent.structure.shapes | parent.structure.grounds
    (surface,) = shapes[part].surfaces
    (mask,) = PATTERNS[pattern](PatternBuilder(draft, parent, surface, part, pattern, Random(1)))
    draft.slopes[add_coat(draft, part, surface.node, mask, pattern, (0.5, 0.5, 0.5))] = 1.0
    film = sway(draft.settled(1.0).genome(), 2, 0.5)
    shows = np.all([part_mask(each, [part], 200) > 0.99 for each in film], axis=0)
    assert np.corrcoef([render(each, 200)[shows, 0] for each in film])[0, 1] < 0.1


def test_the_amount_sets_how_far_things_move():
    films = [pictures(sway(subject("body"), 6, amount)) for amount in (0, 0.25, 1, 2)]
    changes = [abs(film - film[0]).mean() for film in films]
    assert changes[0] == 0
    assert 2.5 * changes[1] < changes[2] < changes[3] / 1.4


@pytest.mark.parametrize("amount", [-0.1, 2.1, float("nan"), "1"])
def test_a_bad_amount_is_refused(amount):
    with pytest.raises(OvuleError, match="from 0 to 2"):
        sway(subject("body"), 6, amount)


def test_a_frame_is_a_sound_genome_that_can_loop_in_its_turn():
    frame = validated(sway(subject("fish"), 8)[3])
    again = at_time(with_clock(frame), 0.0)
    assert abs(pictures([again]) - pictures([frame])).mean() < 1e-4


@pytest.mark.parametrize(
    "shapes", ['<circle cx="50" cy="50" r="0.1"/>', '<circle cx="500" r="9"/>']
)
def test_next_to_nothing_still_makes_a_loop(drawn, shapes):
    assert len(pictures(sway(drawn(shapes), 3))) == 3


def test_spines_drawn_as_one_path_stay_on_their_arm(drawn):
    arm = '<path id="arm" d="M60 45H90V55H60Z" fill="#3a3"/>'
    spines = '<path id="spines" d="M50 33v-9M78 48v-9M86 48v-9" stroke="#000" stroke-width="2"/>'
    first, *others = map(pieces, sway(drawn(BODY + arm + spines), 9, 2.0))
    assert max(others) <= first


def test_a_flag_waves_and_still_fills_its_page(drawn):
    stripes = '<path d="M0 0H50V100H0Z" fill="#00f"/><path d="M50 0H100V100H50Z" fill="#f00"/>'
    shown = pictures(sway(drawn(stripes), 6))
    assert abs(shown - shown[0]).mean(axis=(1, 2, 3)).max() > 0.01
    assert shown[..., 1].max() < 0.1


def test_a_drawing_whose_ground_was_removed_sways():
    owl = load(files("ovule.seeds") / "owl.svg")
    links = tuple(link for link in owl.links if link.part != "background")
    first, second = (render(frame, 64) for frame in sway(prune(replace(owl, links=links)), 4)[:2])
    assert (first != second).any()
