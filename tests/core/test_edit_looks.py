"""Painting, patterns and adding, judged by the pixels."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import OvuleError, breed, edit, limits, load, random_genomes, render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import (
    Drawing,
    Ellipse,
    Gradient,
    Oval,
    Page,
    Paint,
    Regularity,
    Shape,
    Stop,
)
from ovule.core.drawing.outlines import Outline, Subpath
from ovule.core.edit.adding import add, add_shapes
from ovule.core.edit.looks import copy_look
from ovule.core.edit.painting import paint, paint_at, paints_of, recolour
from ovule.core.edit.patterns import patterns_of, set_pattern
from ovule.core.genome import Activation, Link
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import Pattern, Role
from ovule.core.genome.validation import validated
from ovule.core.inspection.edits import with_weight
from ovule.core.parts.structure import Structure
from ovule.core.rendering import View, prepare, sample
from tests.support.genomes import random_genome

OLD = Path(__file__).parents[1] / "fixtures" / "genomes-1"
SIDE = 96
PAGE = Page(-1, -1, 2, 2)
RED, BLUE, WHITE = Paint(1, 0, 0), Paint(0, 0, 1), Paint(1, 1, 1)


@cache
def picture(name):
    if name in ("fox", "body", "butterfly", "face"):
        return load(files("ovule.seeds") / f"{name}.svg")
    if name == "bred fox":
        genome = picture("fox")
        for seed in range(12):
            # A shadow lies beside its part, and test_styles.py has the edits of those.
            children = breed([genome], 4, seed=seed, ban=["shadow", "cut-paper"])
            genome = max(children, key=lambda each: len(each.nodes))
        return genome
    if name == "filled":
        children = breed([picture("face"), picture("network-60")], 12, seed=1)
        return max(children, key=lambda each: len(Structure(each).paints))
    if name in ("grey", "hsb", "rgb"):
        return random_genome({"grey": 3, "hsb": 5, "rgb": 5}[name], 20, name)
    return load(OLD / f"{name}.png")


DRAWN = ["body", "bred fox", "filled", "owl-100", "centipede-100", "body-and-network"]
NETWORKS = ["network-60", "grey", "hsb", "rgb"]


def pixels(genome, **options):
    assert validated(genome) == genome
    return render(genome, SIDE, **options).astype(int)


def shown(genome, name):
    return pixels(genome, part=name)[..., 3]


def largest(genome, count=3):
    names = [*Structure(genome).shapes]
    return sorted(names, key=lambda name: -shown(genome, name).sum())[:count]


def drawn(*items, background=WHITE):
    return compile_drawing(Drawing(PAGE, items, background))


def box(left, top, right, bottom, fill=RED, **more):
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return Shape(Outline((Subpath.straight(corners, closed=True),)), fill, **more)


def hat():
    tassel = Ellipse(
        Oval(0.4, -0.6, 0.12, 0.08), BLUE, regularity=Regularity(mirror="x"), name="tassel"
    )
    return drawn(box(-0.35, -0.8, 0.35, -0.4, name="hat"), tassel, background=Paint(0, 1, 0))


def anchors(genome):
    return {part.name: part.attached_to for part in genome.parts}


@pytest.mark.parametrize("name", DRAWN)
def test_a_painted_part_is_one_colour_and_the_rest_stays(name):
    genome = picture(name)
    for part in ["background", *largest(genome)]:
        painted, where = paint(genome, part, "#1e90ff"), shown(genome, part)
        after = pixels(painted, part=part)
        assert abs(after[..., 3] - where).max() <= 1
        assert (after[where > 5][:, :3] == (30, 144, 255)).all()
        assert abs(pixels(painted) - pixels(genome))[where == 0].max() <= 1
        assert not patterns_of(painted, part)
        assert len(paints_of(painted, part)) == 1


def test_painting_flattens_a_gradient_and_its_outline_and_keeps_their_opacity():
    ramp = Gradient((Stop(0, RED), Stop(1, BLUE)), (1, 0, -0.5, 0, 1, 0))
    shape = box(-0.5, -0.5, 0.5, 0.5, ramp, stroke=BLUE, stroke_width=0.2, opacity=0.6, name="a")
    cutout = pixels(paint(drawn(shape), "a", (1.0, 1.0, 0.0)), part="a")
    assert cutout[20:76, 20:76].reshape(-1, 4).tolist() == [[255, 255, 0, 153]] * 56**2


def test_a_grey_picture_gains_colour_only_from_a_colour():
    assert paint(picture("body"), "head", "gray").colour == "grey"
    assert add_shapes(picture("grey"), [box(0, 0, 1, 1, Paint(0, 0, 0))]).colour == "grey"
    assert paint(picture("body"), "head", "red").colour == "rgb"


def test_a_module_is_painted_whole_and_its_patterns_genes_go():
    genome = picture("butterfly")
    assert {p.rgb for p in paints_of(paint(genome, "wings", "#f00"), "wings")} == {(1, 0, 0)}
    owl = picture("owl-100")
    for part in owl.parts:
        owl = paint(owl, part.name, "black")
    assert not {Role.COAT, Role.PATTERN, Role.AURA} & {node.role for node in owl.nodes}


def test_what_plain_neat_has_rewired_can_be_painted_and_drawn_on():
    genome = picture("insect-paper")
    painted = paint(genome, "background", "black")
    assert not pixels(painted, part="background")[..., :3].any()
    assert abs(pixels(painted) - pixels(genome))[shown(genome, "background") == 0].max() <= 1
    for seed in range(6):
        (host,) = breed(
            breed([picture("face")], 1, seed=seed, paper=True), 1, seed=seed, paper=True
        )
        both, alpha = pixels(add(host, hat())), pixels(hat(), transparent=True)[..., 3]
        assert abs(both - pixels(hat()))[alpha == 255].max() <= 1
        assert abs(both - pixels(host))[alpha == 0].max() <= 1


@pytest.mark.parametrize("colour", ["", "#12", "reddish", "none", (1, 2, 3), (1, 1), None, 7])
def test_a_bad_colour_is_refused(colour):
    with pytest.raises(OvuleError, match="not a colour"):
        paint(picture("body"), "head", colour)


def test_recolouring_changes_one_paint_in_all_its_copies():
    petal = Ellipse(
        Oval(0, -0.3, 0.3, 0.5), RED, BLUE, 0.05, regularity=Regularity(radial=5), name="petal"
    )
    genome = drawn(petal, Ellipse(Oval(0.85, 0.85, 0.1, 0.1), RED, name="dot"))
    clicked = paint_at(genome, 0, -0.65)
    assert (clicked.part, clicked.rgb) == ("petal", (1, 0, 0))
    expected = drawn(
        replace(petal, fill=Paint(0, 1, 0)), Ellipse(Oval(0.85, 0.85, 0.1, 0.1), RED, name="dot")
    )
    assert abs(pixels(recolour(genome, clicked, "lime")) - pixels(expected)).max() <= 1
    with pytest.raises(OvuleError, match="no such paint"):
        recolour(picture("body"), clicked, "lime")


@pytest.mark.parametrize("name", NETWORKS)
@pytest.mark.parametrize("is_drawn_on", [False, True])
def test_a_networks_clicked_colour_becomes_the_chosen_one(name, is_drawn_on):
    genome = add(picture(name), hat()) if is_drawn_on else picture(name)
    for column, row in (20, 70), (48, 48), (80, 60):
        before = pixels(genome)
        clicked = paint_at(genome, (2 * column + 1) / SIDE - 1, (2 * row + 1) / SIDE - 1)
        assert abs(np.multiply(clicked.rgb, 255) - before[row, column]).max() <= 1
        genome = recolour(genome, clicked, "#20c060")
        after = pixels(genome)
        assert abs(after[row, column] - (32, 192, 96)).max() <= 1
        unlike = np.linalg.norm(before - before[row, column], axis=2) > 0.9 * 255
        if is_drawn_on:
            unlike = (unlike & (shown(genome, "background") == 255)) | (shown(genome, "hat") == 255)
        assert abs(after - before)[unlike].max(initial=0) <= 1


@pytest.mark.parametrize("name", ["owl-100", "flower-100", "bred fox"])
def test_a_pattern_fades_evenly_to_nothing(name):
    genome = picture(name)
    uses = [
        (part, use)
        for part in ["background", *largest(genome)]
        for use in patterns_of(genome, part)
    ]
    assert uses
    for part, use in uses:
        none, half, full = (set_pattern(genome, part, use.pattern, s) for s in (0, 0.5, 1))
        assert abs(pixels(none) + pixels(full) - 2 * pixels(half)).max() <= 2
        assert abs(pixels(none) - pixels(genome))[shown(genome, part) == 0].max() <= 1
        same = set_pattern(full, part, str(use.pattern), use.strength)
        assert abs(pixels(same) - pixels(genome)).max() <= 1
        assert use._replace(strength=0.5) in patterns_of(half, part)
        assert patterns_of(none, part) == [
            each for each in patterns_of(genome, part) if each != use
        ]


def test_a_missing_pattern_or_a_bad_strength_is_refused():
    owl = picture("owl-100")
    with pytest.raises(OvuleError, match="it has none"):
        set_pattern(picture("body"), "head", "dots", 1)
    for strength in (-0.1, 2, float("nan"), "1"):
        with pytest.raises(OvuleError, match="from 0 to 1"):
            set_pattern(owl, "background", patterns_of(owl, "background")[0].pattern, strength)


def reads_the_page(genome):
    structure = Structure(genome)
    read = {
        each for node in structure.with_role[Role.PATTERN] for each in structure.sources[node.id]
    }
    return bool(read & {"x", "y", "d", *structure.page})


@pytest.mark.parametrize("kind", ["ellipse", "path"])
def test_a_look_copied_to_a_twin_shows_the_same_there(kind):
    def shape(x, name, fill):
        if kind == "path":
            return box(x - 0.3, -0.7, x + 0.3, 0.6, fill, name=name)
        return Ellipse(Oval(x, 0, 0.35, 0.7), fill, name=name)

    genome = drawn(shape(-0.5, "a", RED), shape(0.5, "b", BLUE))
    seen = set()
    for seed in range(10):
        (child,) = breed([genome], 1, seed=seed, vary="a", only="colour")
        if reads_the_page(child):
            continue  # Such a pattern looks different in each place.
        genome = child
        copied = copy_look(genome, "a", "b")
        assert patterns_of(copied, "b") == patterns_of(genome, "a")
        after = pixels(copied)
        assert abs(after[:, :48] - pixels(genome)[:, :48]).max() <= 1
        assert abs(after[:, 48:] - after[:, :48]).mean() < 0.5
        seen |= {use.pattern for use in patterns_of(genome, "a")}
    assert len(seen) >= 3


@pytest.mark.parametrize("name", DRAWN[:-1])
def test_copying_a_look_touches_only_its_target(name):
    genome = picture(name)
    first, second = largest(genome, 2)
    for source, target in (first, second), ("background", first), (second, "background"):
        copied, where = copy_look(genome, source, target), shown(genome, target)
        assert abs(pixels(copied) - pixels(genome))[where == 0].max() <= 1
        assert abs(shown(copied, target) - where).max() <= 1
        assert {p.rgb for p in paints_of(copied, target)} <= {
            p.rgb for p in paints_of(genome, source)
        }


def laid_over(figure, beneath):
    alpha = figure[..., 3:] / 255
    return np.rint(figure[..., :3] * alpha + beneath * (1 - alpha))


@pytest.mark.parametrize("host", [*DRAWN, *NETWORKS, "butterfly-and-flower"])
def test_added_parts_lie_on_top_where_they_were_drawn(host):
    genome = picture(host)
    for guest in hat(), picture("owl-100"), picture("body-and-network"), hat():
        expected = laid_over(pixels(guest, transparent=True), pixels(genome))
        names, genome = [part.name for part in genome.parts], add(genome, guest)
        assert np.quantile(abs(pixels(genome) - expected), 0.999) <= 2
        now = [part.name for part in genome.parts]
        assert now[: len(names)] == names
        assert len(set(now)) == max(len(names), 1) + len(guest.parts) - 1
    assert len(breed([genome], 2, seed=1)) == 2


def test_a_name_that_clashes_finds_only_its_own_part():
    twice = add(hat(), drawn(box(0.5, 0.5, 0.9, 0.9, name="hat")))
    assert [part.name for part in twice.parts] == ["background", "hat", "tassel", "hat 2"]
    assert (shown(twice, "hat") == shown(hat(), "hat")).all()
    dots = [Ellipse(Oval(0, 0, 0.1, 0.1))]
    assert add_shapes(add_shapes(twice, dots), dots).parts[-1].name == "ellipse 2"


def test_a_move_of_the_page_takes_old_and_new_parts_alike():
    genome = add(picture("owl-100"), hat())
    page = Structure(genome).page
    narrow = with_weight(genome, ("x", page.x), 2.0)
    for name in ("hat", largest(picture("owl-100"), 1)[0]):
        squeezed = render(genome, (48, 48), part=name)[..., 3].sum() * 2
        assert shown(narrow, name).sum() == pytest.approx(squeezed, rel=0.1)


def test_new_parts_are_attached_by_where_things_now_lie():
    row = Regularity(mirror="xy")
    host = drawn(
        box(-0.8, -0.4, -0.2, 0.4, name="large"),
        box(-0.2, -0.2, 0.2, 0.2, name="small"),
        Ellipse(Oval(0.7, 0.7, 0.1, 0.1), BLUE, regularity=row, name="corner"),
    )
    new = {
        "on both": (box(-0.3, -0.05, -0.1, 0.05), "large"),
        "beside": (box(0.2, -0.05, 0.3, 0.05), "small"),
        "apart": (box(0.23, 0.1, 0.3, 0.2), ""),
        "on a copy": (box(-0.72, -0.72, -0.68, -0.68), "corner"),
        "larger than one copy": (box(0.6, 0.6, 0.85, 0.85), ""),
    }
    genome = add_shapes(host, [replace(shape, name=name) for name, (shape, _) in new.items()])
    assert anchors(genome) == anchors(host) | {name: held for name, (_, held) in new.items()}
    wide = with_weight(host, ("x", Structure(host).page.x), 0.5)
    assert anchors(add_shapes(wide, [replace(new["apart"][0], name="a")]))["a"] == "small"
    assert anchors(add(host, hat()))["tassel"] == "hat"


def test_a_network_goes_on_breeding_beneath_a_locked_part():
    (network,) = random_genomes(1, seed=4)
    genome = add(network, hat())
    children = breed([genome], 12, seed=1, lock=["hat", "tassel"], only="shape")
    on_hat = shown(genome, "hat") == 255
    for child in children:
        change = abs(pixels(child) - pixels(genome))
        assert change[on_hat].max() <= 1
        assert change.mean() > 2
    for child in breed([genome], 8, seed=1, lock="background"):
        own = (shown(genome, "background") == 255) & (shown(child, "background") == 255)
        assert abs(pixels(child) - pixels(genome))[own].max() <= 1


def test_what_cannot_be_added_is_refused(monkeypatch):
    with pytest.raises(OvuleError, match="no parts to add"):
        add(hat(), picture("network-60"))
    with pytest.raises(OvuleError, match="nothing to add"):
        add_shapes(hat(), [])
    with pytest.raises(OvuleError, match="load it first"):
        add(hat(), "hat.svg")
    guest = hat()
    monkeypatch.setattr(limits, "NODES", len(picture("owl-100").nodes) + 5)
    with pytest.raises(OvuleError, match="past the limit"):
        add(picture("owl-100"), guest)


def test_a_gradient_that_fills_the_page_is_background():
    sky = Gradient((Stop(0, BLUE), Stop(1, WHITE)), (1, 0, 0, 0, 1, 0))
    hull, cab = box(-0.5, 0, 0.5, 0.4, name="hull"), box(-0.2, -0.3, 0.2, 0.05, name="cab")
    scene, plain = drawn(box(-1, -1, 1, 1, sky, name="sky"), hull, cab), drawn(hull, cab)
    assert [part.attached_to for part in scene.parts] == ["", "", "hull"]
    assert abs(pixels(paint(scene, "background", "white")) - pixels(plain)).max() <= 1
    assert (pixels(scene, transparent=True) == pixels(plain, transparent=True))[..., 3].all()
    assert (pixels(add(picture("fox"), scene)) == pixels(add(picture("fox"), plain))).all()
    assert not add_shapes(scene, [box(0.7, 0.7, 0.9, 0.9)]).parts[-1].attached_to
    assert add_shapes(plain, [box(-1, -1, 1, 1, sky, name="sky")]).parts[-1].name == "sky"
    assert (
        pixels(paint(scene, "sky", "white")) == pixels(paint(scene, "background", "white"))
    ).all()
    # It runs from blue at x = 0 to white at x = 1, and on past the page.
    beyond = render(scene, 8, view=View(zoom=0.5))[0, :, 0]
    assert abs(beyond - 255 * np.linspace(-1.75, 1.75, 8).clip(0, 1)).max() <= 1


def test_drawings_on_gradients_cross_into_children_that_show_both():
    sky = box(-1, -1, 1, 1, Gradient((Stop(0, BLUE), Stop(1, WHITE)), (1, 0, 0, 0, 1, 0)))
    boat, kite = box(-0.6, 0.3, 0, 0.7, name="boat"), box(0.2, -0.7, 0.6, -0.2, name="kite")
    for child in breed([drawn(sky, boat), drawn(sky, kite)], 4, seed=0, only="colour"):
        assert all(pixels(child, part=name)[..., 3].max() == 255 for name in ("boat", "kite"))


def test_a_look_covers_all_of_a_mixed_background():
    mixed = add_shapes(picture("body-and-network"), [box(0.6, 0.6, 0.9, 0.9, name="tile")])
    behind = shown(mixed, "background") == 255
    for before in (mixed, paint(mixed, "background", "blue")):
        after = copy_look(before, "tile", "background")
        assert abs(pixels(after)[behind] - (255, 0, 0)).max() <= 1
        assert all(validated(child) for child in breed([after], 4, seed=1))


def test_parts_that_were_drawn_on_a_mix_can_be_reordered():
    red, blue = box(0, 0, 0.6, 0.6, name="red"), box(0.3, 0.3, 0.9, 0.9, BLUE, name="blue")
    mixed = picture("body-and-network")
    swapped = edit.reorder(add_shapes(mixed, [red, blue]), "red", 1)
    assert abs(pixels(swapped) - pixels(add_shapes(mixed, [blue, red]))).max() <= 1


def with_pattern(genome, name, pattern):
    for seed in range(60):
        for child in breed([genome], 8, seed=seed, vary=name):
            if [use.pattern for use in patterns_of(child, name)] == [pattern]:
                return child
    raise AssertionError(f"no child got {pattern}")


@pytest.mark.parametrize("strength", [0, 0.3])
def test_a_pattern_changes_alone_though_plain_neat_reads_it(strength):
    two = drawn(Ellipse(Oval(-0.5, 0, 0.4, 0.4), RED, name="a"), box(0.2, 0, 0.9, 0.7, name="b"))
    genome = with_pattern(two, "background", Pattern.HALO)
    structure, genes = Structure(genome), Builder(genome)

    dimmed = genes.add(Activation.TANH, {structure.with_role[Role.REST][0].id: 0.4})
    genes.join(Link(dimmed, "blue", 1.0))
    before = genes.genome()
    after = set_pattern(before, "background", Pattern.HALO, strength)
    wanted = set_pattern(genome, "background", Pattern.HALO, strength)
    assert (sample(prepare(after, [dimmed]), 32) == sample(prepare(before, [dimmed]), 32)).all()
    assert abs(pixels(after) - pixels(wanted))[..., :2].max() <= 1


def test_a_halo_stays_behind_until_it_is_refitted():
    ball = drawn(Ellipse(Oval(-0.4, 0, 0.2, 0.3), RED, name="ball"))
    genome = with_pattern(ball, "background", Pattern.HALO)
    moved = edit.move(genome, "ball", 0.75, 0)
    wanted = np.roll(pixels(genome), 36, axis=1)[:, 36:]
    assert abs(pixels(moved)[:, 36:] - wanted).max() > 15
    assert abs(pixels(edit.refit_halo(moved))[:, 36:] - wanted).max() <= 3
    assert edit.refit_halo(ball) == ball


def test_a_part_that_was_drawn_on_a_mix_can_be_copied():
    mixed, tile = picture("body-and-network"), box(0.2, 0.2, 0.5, 0.5, name="tile")
    tiled = add_shapes(mixed, [tile])
    beside = add_shapes(tiled, [box(0.2, 0.7, 0.5, 1)])
    assert abs(pixels(edit.duplicate(tiled, "tile", (0, 0.5))) - pixels(beside)).max() <= 1
    mirrored = edit.set_copies(tiled, "tile", mirror="x")
    opposite = add_shapes(tiled, [box(-0.5, 0.2, -0.2, 0.5)])
    assert abs(pixels(mirrored) - pixels(opposite)).mean() < 0.3
