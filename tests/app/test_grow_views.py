from itertools import combinations
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ovule.app.grow.display_data import MARGIN, prepare_display
from ovule.app.grow.substrate_diagram import Neuron
from ovule.app.grow.substrate_layout import SubstrateLayout, sheet_boxes
from ovule.app.widgets.network.layout import NODE
from ovule.app.widgets.theme import COLOURS, apply_theme
from ovule.core.files.champions import Champion
from ovule.core.genome.mutation import mutate_weights
from ovule.core.substrate import OUTPUT, TASKS, Settings, decode, evolve
from ovule.core.substrate.growth import add_mapping
from support.window import click, press, settle


def built(sheet, layers=2, sheets=2, task="xor"):
    """A fixed substrate with a few mappings added at random."""
    settings = Settings(
        sheet=sheet, population=2, fixed=True, fixed_layers=layers, fixed_sheets=sheets
    )
    individual, rng = next(evolve(TASKS[task], settings, 0)).champion, Random(0)
    for _ in range(4):
        individual = add_mapping(individual, rng)
    individual = replace(individual, genome=mutate_weights(individual.genome, rng, 1.0), growth=())
    return Champion(individual, TASKS[task], settings, 0)


@pytest.fixture
def views_of(studio):
    def shown(champion):
        press(studio, "Ctrl+3")
        studio.grow.show_opened(champion)
        settle(studio)
        QTest.qWaitForWindowExposed(studio)
        view = studio.grow.views.substrate
        view.show_diagram(view.placed.diagram, {}, animate=False)
        return studio.grow.views

    return shown


def point_at(widget, position):
    QTest.mouseMove(widget, position.toPoint())
    QTest.qWait(1)
    widget.grab()


def test_pointing_at_a_neuron_lists_its_bias_and_every_weight(views_of):
    champion = built((1, 3))
    view, substrate = views_of(champion).substrate, decode(champion.individual)
    point_at(view, view.placed.neuron_box(Neuron("2.1", 2)).center())
    incoming = [substrate.weights[it.node][2] for it in substrate.mappings if it.target == "2.1"]
    expected = [substrate.biases["2.1"][2], *np.concatenate(incoming)]
    assert view.details.title == "2a·3"
    assert [value for _, value in view.details.numbers] == expected


def test_on_large_sheets_a_pinned_neuron_gives_any_one_weight(views_of):
    champion = built((16, 16))
    view, substrate = views_of(champion).substrate, decode(champion.individual)
    assert view.placed.heat_maps.keys() == substrate.weights.keys()
    click(view, view.placed.neuron_box(Neuron("1.2", 37)).center().toPoint())
    assert view.details.fields
    point_at(view, view.placed.neuron_box(Neuron("2.1", 200)).center())
    (node,) = [it.node for it in substrate.mappings if (it.source, it.target) == ("1.2", "2.1")]
    assert ("from 1b·38", substrate.weights[node][200, 37]) in view.details.numbers


def test_a_mapping_and_its_cppn_node_light_each_other(views_of):
    views = views_of(built((1, 1), layers=1, sheets=1))
    node = next(key for key, it in views.display.diagram.mappings.items() if it.target == OUTPUT)
    point_at(views.substrate, views.substrate.placed.paths[node][0][0].pointAtPercent(0.5))
    assert views.network.lit == {node}
    square = views.network.diagram.layout.nodes[node]
    point_at(views.network, views.network.transform().map(square.center()))
    assert views.substrate.lit == [node]
    assert not views.network.lit


def test_the_arrow_keys_walk_from_input_to_output(studio, views_of):
    view = views_of(built((1, 1))).substrate
    press(studio, "Down", "Down")
    assert view.details.title == "b"
    press(studio, "Right", "Right", "Right", "Right")
    assert view.accessibleDescription().startswith("output, bias")
    press(studio, "Esc")
    assert view.details is None


@pytest.mark.parametrize("sheet", [(1, 1), (1, 3), (2, 2), (5, 1), (16, 16)])
def test_six_layers_of_four_sheets_fit_without_overlap(sheet):
    champion = built(sheet, layers=6, sheets=4)
    diagram, area = (
        prepare_display(champion.individual, champion.task).diagram,
        QRectF(46, 36, 540, 340),
    )
    layout = SubstrateLayout(diagram, sheet_boxes(diagram, area), area)
    assert all(area.adjusted(-1, -1, 1, 1).contains(box) for box in layout.boxes.values())
    boxes = [*layout.boxes.values(), *layout.heat_maps.values()]
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
    for key, shown in diagram.sheets.items():
        neuron = Neuron(key, shown.size - 1)
        assert layout.thing_at(layout.neuron_box(neuron).center()) == neuron
    assert layout.thing_at(QPointF(0, 0)) is None


@pytest.mark.parametrize("name", ["xor", "parity3", "parity4", "sequence"])
def test_each_input_is_pictured_where_the_surface_puts_its_rows(name):
    champion = built((1, 1), task=name)
    task = champion.task
    picture = prepare_display(champion.individual, task).diagram.sheets["input"].responses
    side = picture.width()
    for row in task.rows:
        first, second, third, fourth = (*row, 0, 0)[:4]
        x = ((first + MARGIN) / (1 + 2 * MARGIN) + third) / (1 + (len(row) > 2))
        y = 1 - ((second + MARGIN) / (1 + 2 * MARGIN) + fourth) / (1 + (len(row) > 3))
        for neuron, bit in enumerate(row[-task.inputs :]):
            colour = picture.pixelColor(int(x * side), int((neuron + y) * side))
            assert (colour.blue() > colour.red()) == bool(bit)


def test_pictures_follow_the_theme(studio, views_of):
    views = views_of(built((1, 1)))
    try:
        apply_theme(QApplication.instance(), "light")
        settle(studio)
        assert views.display.diagram.sheets["input"].responses.pixelColor(0, 0) == COLOURS.negative
    finally:
        apply_theme(QApplication.instance(), "dark")


@pytest.mark.parametrize("sheet", [(1, 3), (16, 16)])
def test_on_a_small_screen_nothing_is_cut_off_or_hidden_by_the_details(studio, views_of, sheet):
    views, grow = views_of(built(sheet, sheets=4)), studio.grow
    press(studio, "Ctrl+,")
    room = grow.minimumSizeHint()
    assert room.width() <= 1093
    assert room.height() + studio.height() - grow.height() <= 614 - 70  # A title and a task bar.
    studio.setFixedSize(1093, 544)
    settle(studio)
    assert grow.form.width() <= grow.form.parentWidget().width()
    neuron = views.substrate.placed.neuron_box(Neuron("2.1", 2))
    point_at(views.substrate, neuron.center())
    assert views.details.isVisible()
    assert views.rect().contains(views.details.geometry())
    spot = QRect(views.substrate.mapTo(views, neuron.toRect().topLeft()), neuron.toRect().size())
    assert not views.details.geometry().intersects(spot)


def test_pictures_follow_the_pixel_ratio(studio, views_of, monkeypatch):
    views = views_of(built((1, 1)))
    monkeypatch.setattr(studio.grow, "devicePixelRatioF", lambda: 2.0)
    QApplication.sendEvent(studio.grow, QEvent(QEvent.Type.DevicePixelRatioChange))
    settle(studio)
    assert views.display.diagram.sheets[OUTPUT].responses.width() >= 2 * (
        views.answers.surface.width() - 20
    )
    assert all(picture.width() >= 2 * NODE for picture in views.display.patterns.values())
