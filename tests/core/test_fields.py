"""The neural compiler: drawings as receptive fields, checked against resvg's pictures of them."""

from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import OvuleError, breed, render
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.drawing.svg.writer import write_svg
from ovule.core.files.champions import Champion, open_champion, save_champion
from ovule.core.files.fields import bundled_fields, load_field
from ovule.core.genome.mutation import with_weights
from ovule.core.substrate import (
    TASKS,
    Settings,
    at_resolution,
    builtin,
    data_set,
    decode,
    evolve,
    step_sizes,
)
from ovule.core.substrate.encoding import Column, Encoding
from ovule.core.substrate.field_moves import Correction, corrected
from ovule.core.substrate.field_pictures import field_cells, field_picture
from ovule.core.substrate.learning import learn
from ovule.core.substrate.step_sizes import FRAMES
from ovule.core.substrate.variation import founders
from support.networks import weights_of
from support.resvg import resvg_picture

FIND = builtin.built_in("find")
L = ((1, 0, 0), (1, 0, 0), (1, 1, 1))
S = ((0, 1, 1), (0, 1, 0), (1, 1, 0))


def oval(x, y, rx, ry, fill="white", more=""):
    return f'<ellipse cx="{x}" cy="{y}" rx="{rx}" ry="{ry}" fill="{fill}" {more}/>'


def svg(body, root="", rows=11, columns=11):
    """In cells, with the neuron at the origin."""
    box = f"{-columns / 2} {-rows / 2} {columns} {rows}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" {root}>{body}</svg>'


def squares(shape):
    cells = np.argwhere(shape) - 1.5
    return "".join(f'<rect x="{x}" y="{y}" width="1" height="1" fill="#fff"/>' for y, x in cells)


T = oval(0, -1, 1.5, 0.5) + oval(0, 0, 0.5, 1.5)
LOPSIDED = oval(2, -1, 1.5, 0.5) + oval(-1, 3, 0.5, 1.4, "black") + squares(L)


@pytest.fixture
def field(tmp_path):
    def made(body, *more, **shape):
        (tmp_path / "mine.svg").write_text(svg(body, *more, **shape))
        return load_field(tmp_path / "mine.svg")

    return made


def maps(shape):
    return Encoding((Column("x"),), (Column("y"),), shape, shape, picks_cell=True)


def as_drawn(*fields, encoding=FIND.encoding):
    return founders(encoding, Settings(fields=fields, population=2), Random(0))[0]


def cells(individual, at=0):
    mapping = individual.mappings[at]
    return field_cells(decode(individual), mapping) / mapping.gain


def seen_by_resvg(body, rows=11, columns=11):
    """At the middle of each cell, from −1 for black to 1 for white."""
    page = svg(
        f'<rect x="-99" y="-99" width="200" height="200" fill="#808080"/>{body}', "", rows, columns
    )
    return 2 * resvg_picture(page, 21 * columns, 21 * rows)[10::21, 10::21, 1] - 1


def found(report, data, x, y):
    answers = data.encoding.answers(decode(report.champion), x)
    return np.mean(answers.reshape(len(x), -1).argmax(1) == y.reshape(len(y), -1).argmax(1))


@pytest.mark.parametrize(("rows", "columns"), [(11, 11), (9, 13)])
def test_every_neuron_sees_the_drawing_as_an_image_is_shown(field, rows, columns):
    individual = as_drawn(
        field(LOPSIDED, rows=rows, columns=columns), encoding=maps((rows, columns))
    )
    (mapping,) = individual.mappings
    weights = decode(individual).weights[mapping.node].reshape(rows, columns, rows, columns)
    page = np.pad(seen_by_resvg(LOPSIDED, rows, columns).round(), 20)
    for row, column in np.ndindex(rows, columns):
        top, left = 20 + rows // 2 - row, 20 + columns // 2 - column
        wanted = page[top : top + rows, left : left + columns]
        assert weights[row, column] / mapping.gain == pytest.approx(wanted, abs=0.01)
        assert np.array_equal(weights[row, column] != 0, wanted != 0)


def test_it_is_the_same_field_at_another_resolution(field):
    body = squares(S)
    finer, _ = at_resolution(as_drawn(field(body)), FIND.encoding, 33)
    wanted = np.kron(seen_by_resvg(body).round(), np.ones((3, 3)))
    assert cells(finer) == pytest.approx(wanted, abs=0.01)


@pytest.mark.parametrize(
    ("copied", "plain"),
    [
        ('data-mirror="x"', [(2, 1), (-2, 1)]),
        ('data-radial="4"', [(2, 1), (-1, 2), (-2, -1), (1, -2)]),
        ('data-repeat="y" data-spacing="3"', [(2, -5), (2, -2), (2, 1), (2, 4)]),
    ],
)
def test_copies_carry_over_and_end_with_the_page(field, copied, plain):
    individual = as_drawn(field(oval(2, 1, 0.5, 0.5, more=copied)))
    wanted = seen_by_resvg("".join(oval(x, y, 0.5, 0.5) for x, y in plain)).round()
    assert cells(individual) == pytest.approx(wanted, abs=0.01)
    (weights,) = decode(individual).weights.values()
    assert not weights.reshape(11, 11, 11, 11)[0, :, 6:].any()


def test_turns_make_sheets_that_share_the_drawings_genes(field):
    one, bank = (as_drawn(field(LOPSIDED, f'data-turns="{n}"')) for n in (1, 4))
    assert (one.layout, bank.layout) == ((), (4,))
    for turn in range(4):
        assert cells(bank, turn) == pytest.approx(np.rot90(cells(one), -turn), abs=0.01)
    for node, matrix in weights_of(bank)[0].items():
        assert decode(bank).weights[node] == pytest.approx(matrix, abs=0.01)
    frames = [[it for it in each.genome.nodes if it.role in FRAMES] for each in (one, bank)]
    assert len(frames[0]) == len(frames[1])


def test_turns_survive_saving():
    drawing = read_svg(svg(T, 'data-turns=" 6 "').encode()).drawing
    assert read_svg(write_svg(drawing)).drawing.turns == drawing.turns == 6


def test_each_field_starts_a_sheet_unless_one_alone_can_be_the_output(field):
    classes = replace(FIND.encoding, targets=(Column("y", categories=("a", "b")),), output_map=None)
    assert as_drawn(field(T), field(LOPSIDED)).layout == (2,)
    assert as_drawn(field(T), encoding=replace(classes, picks_cell=False)).layout == (1,)


@pytest.mark.parametrize(
    ("ground", "level"), [("", 0), ("gray", 0), ("#7f7f7f", 0), ("black", -1), ("white", 1)]
)
def test_only_a_painted_ground_makes_links(field, ground, level):
    rect = f'<rect x="-5.5" y="-5.5" width="11" height="11" fill="{ground}"/>' if ground else ""
    around = cells(as_drawn(field(rect + oval(0, 0, 0.5, 0.5, "#bfbfbf"))))
    assert around[5, 5] == pytest.approx(0.5, abs=0.01)
    assert np.delete(around, 60) == pytest.approx(level, abs=1e-6)


@pytest.mark.parametrize(("shape", "body"), [(builtin.T, T), (L, squares(L)), (S, squares(S))])
def test_a_template_finds_its_shape_at_once(field, shape, body):
    rng = np.random.default_rng(1)
    data = data_set(*builtin.find(500, rng, shape))
    *_, report = evolve(data, Settings(fields=(field(body),), learn=False, generations=3), 1)
    assert report.solved
    assert found(report, data, *builtin.find(1000, rng, shape)) >= 0.99


@pytest.mark.parametrize("learning", [False, True])
def test_a_drawing_in_the_wrong_place_is_put_right(field, learning):
    wrong = field(f'<g transform="translate(1)">{T}</g>')
    assert FIND.held_back_figures(decode(as_drawn(wrong)))[0] < 0.05
    *_, report = evolve(FIND, Settings(fields=(wrong,), learn=learning, generations=5), 1)
    assert found(report, FIND, *builtin.find(500, np.random.default_rng(2))) >= 0.99


@pytest.mark.parametrize(
    ("by", "transform"),
    [
        (Correction(right=1), "translate(1)"),
        (Correction(-1, 1), "translate(-1 1)"),
        (Correction(size=0.5), "scale(0.5)"),
        (Correction(degrees=90), "rotate(90)"),
    ],
)
def test_a_correction_is_the_drawing_transformed(field, by, transform):
    body = oval(2, -2, 2.6, 0.9) + oval(-2, 2, 0.9, 0.9, "black")
    wanted = seen_by_resvg(f'<g transform="{transform}">{body}</g>').round()
    assert cells(corrected(as_drawn(field(body)), by)) == pytest.approx(wanted, abs=0.05)


def test_shaky_drawings_need_a_quarter_of_a_blank_starts_evaluations(field):
    def evaluations(seed, *fields):
        *_, report = evolve(FIND, Settings(fields=fields, learn=False), seed)
        assert report.solved
        return report.evaluations

    def shaky(seed):
        off = np.random.default_rng(seed).normal(0, 0.4, 4)
        return field(oval(off[0], off[1] - 1, 1.8, 0.6) + oval(*off[2:], 0.4, 1.3))

    drawn = sum(evaluations(seed, shaky(seed)) for seed in range(3))
    assert drawn <= sum(map(evaluations, range(3))) / 4


@pytest.mark.parametrize("softness", [0, 0.5])
def test_learning_moves_a_drawn_shape_to_where_it_is_needed(field, monkeypatch, softness):
    monkeypatch.setattr(step_sizes, "_RATES", {})  # Only place and size can change.
    before = as_drawn(field(oval(0.6, 0, 1.5, 1.5, more=f'data-softness="{softness}"')))
    learnt = learn(before, builtin.built_in("boxes").examples, 200, 9, np.random.default_rng(0))
    after = replace(before, genome=with_weights(before.genome, learnt.tolist()))
    start, end = (np.average(range(-5, 6), weights=cells(it).sum(axis=0)) for it in (before, after))
    assert abs(end) < start / 2


def test_a_champion_keeps_its_fields_and_its_field_can_be_bred(field, tmp_path):
    settings = Settings(
        fields=(field(LOPSIDED, 'data-turns="4"'),), generations=1, learning_steps=5
    )
    *_, report = evolve(FIND, settings, 1)
    save_champion(Champion(report.champion, FIND, settings, 1), tmp_path / "champion.json")
    opened = open_champion(tmp_path / "champion.json")
    assert opened.settings == settings
    mapping = opened.individual.mappings[1]
    picture, weights = field_picture(opened.individual, mapping), cells(report.champion, 1)
    wanted = 127.5 + 127.5 * weights / abs(weights).max()
    assert render(picture, 11, samples=1)[..., 0] == pytest.approx(wanted, abs=3)
    assert len(breed([picture], 4, seed=1)) == 4


@pytest.mark.parametrize("name", bundled_fields())
def test_each_bundled_field_is_found_by_name_and_starts_a_run(name):
    *_, report = evolve(
        FIND, Settings(fields=(load_field(name),), generations=1, learning_steps=5), 1
    )
    assert report.champion.mappings[0].field == name


@pytest.mark.parametrize(
    ("body", "root", "task", "cause"),
    [
        (T, "", TASKS["xor"], "input is an image"),
        (T, "", builtin.built_in("moons"), "input is an image"),
        ("", "", FIND, "mine is empty"),
        (oval(0, 0, 2, 2, "gray"), "", FIND, "mine is empty"),
        (oval(0.5, 0.5, 0.2, 0.2), "", FIND, "middle of no cell"),
        (T, 'data-turns="two"', FIND, "whole number of sheets"),
        (T, 'data-turns="360"', FIND, "from 1 to 24"),
    ],
)
def test_what_cannot_start_a_network_gets_one_line(field, body, root, task, cause):
    with pytest.raises(OvuleError, match=cause) as refusal:
        next(evolve(task, Settings(fields=(field(body, root),))))
    assert "\n" not in str(refusal.value)
