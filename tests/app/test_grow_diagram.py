from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from ovule.app.grow.details import neuron_details
from ovule.app.grow.display_data import prepare_display
from ovule.app.grow.projection import projection_of, shown_rows
from ovule.app.grow.sheet_pictures import on_example
from ovule.app.grow.substrate_diagram import Neuron
from ovule.app.grow.substrate_layout import SubstrateLayout, sheet_boxes
from ovule.app.widgets.theme import COLOURS
from ovule.core.substrate import INPUT, OUTPUT, data_set
from ovule.core.substrate.builtin import built_in
from support.grown import classic, untaught

AREA = QRectF(46, 36, 500, 340)


def noise(*shape):
    return np.random.default_rng(len(shape)).normal(size=shape)


PROBLEMS = {
    "iris": lambda: classic("iris"),
    "digits": lambda: classic("digits"),
    "boxes": lambda: built_in("boxes"),
    "101 columns, 37 classes": lambda: data_set(noise(370, 101), np.arange(370) % 37),
    "oblong maps": lambda: data_set(noise(30, 5, 9), noise(30, 5, 9)),
}


def displayed(task, **growth):
    return prepare_display(untaught(task, **growth).individual, task)


@pytest.mark.parametrize("name", PROBLEMS)
def test_any_sheets_fit_and_every_neuron_can_be_pointed_at(name):
    diagram = displayed(PROBLEMS[name](), layers=3, more_sheets=3, sheet=(8, 8)).diagram
    layout = SubstrateLayout(diagram, sheet_boxes(diagram, AREA), AREA)
    assert all(AREA.adjusted(-1, -1, 1, 1).contains(box) for box in layout.boxes.values())
    boxes = [*layout.boxes.values(), *layout.heat_maps.values()]
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
    for key, sheet in diagram.sheets.items():
        for neuron in (Neuron(key, number) for number in range(sheet.size)):
            assert layout.thing_at(layout.neuron_box(neuron).center()) == neuron


def test_an_image_and_a_neurons_weights_over_it_are_the_right_way_up():
    display = displayed(PROBLEMS["oblong maps"](), layers=0)
    image = np.zeros((5, 9))
    image[1, 7] = 9
    picture = on_example(display.diagram.sheets, display.network, image.ravel())[INPUT].snapshot
    assert (picture.width(), picture.height()) == (9, 5)
    assert picture.pixelColor(7, 1) == COLOURS.positive
    ((_, field),) = neuron_details(display.diagram, Neuron(OUTPUT, 1 * 9 + 7), None).fields
    (weights,) = display.network.weights.values()
    weights = weights[1 * 9 + 7].reshape(5, 9)
    for (row, column), weight in np.ndenumerate(weights):
        if abs(weight) > 0.3 * np.abs(weights).max():
            colour = field.pixelColor(column, row)
            assert (colour.blue() > colour.red()) == (weight > 0)


def test_inputs_and_classes_have_their_names():
    sheets = displayed(classic("iris")).diagram.sheets
    assert sheets[INPUT].neuron_name(2) == "petal length (cm)"
    assert sheets[OUTPUT].labels == ("setosa", "versicolor", "virginica")


def test_a_large_mapping_is_drawn_by_its_strongest_links():
    display = displayed(classic("wine"), layers=2)
    layout = SubstrateLayout(display.diagram, sheet_boxes(display.diagram, AREA), AREA)
    node = next(
        it.node
        for it in display.network.mappings
        if it.source == "1.1" != it.target and it.kind == "forward"
    )
    drawn = [weight for _, weight in layout.paths[node]]
    assert len(drawn) > 10
    assert drawn == sorted(display.network.weights[node].ravel(), key=abs)[-len(drawn) :]


def test_thousands_of_genes_are_drawn_as_a_few_nodes_that_keep_every_output():
    display = displayed(classic("digits"), layers=3, sheet=(8, 8))
    genome, drawn = display.individual.genome, display.cppn
    assert len(genome.links) > 2000
    assert {node.id for node in drawn.nodes} >= set(genome.outputs)
    assert len(drawn.nodes) <= len(genome.outputs) + 3
    assert {node.id for node in drawn.nodes} <= display.titles.keys() & display.patterns.keys()
    counts = [int(title.split()[0]) for title in display.titles.values() if "wave" in title]
    assert sum(counts) == sum(node.role == "wave" for node in genome.nodes)


def test_the_best_mix_is_fishers_discriminant():
    data = classic("wine")
    trained = ~data.held_back
    fisher = LinearDiscriminantAnalysis().fit(data.x[trained], data.y[trained, 0])
    places = projection_of(data, None, None, 0).places(data.encoding.scaled(data.x))
    for ours, theirs in zip(places.T, fisher.transform(data.x).T, strict=True):
        assert abs(np.corrcoef(ours, theirs)[0, 1]) > 0.98


@pytest.mark.parametrize("axes", [(None, None), (2, None), (None, 0), (3, 1)])
def test_each_pixel_asks_about_a_row_that_would_be_plotted_there(axes):
    plane = projection_of(classic("iris"), *axes, 0)
    middles = [0.125, 0.375, 0.625, 0.875]
    expected = [(x, y) for y in middles[::-1] for x in middles]
    assert plane.places(plane.probes(4)) == pytest.approx(np.array(expected))


def test_one_wild_row_does_not_squeeze_the_rest():
    x = noise(200, 3)
    x[5] = 1e6
    data = data_set(x, np.arange(200) % 2)
    places = projection_of(data, 0, 1, 0).places(data.encoding.scaled(x[shown_rows(data)]))
    assert (places.std(axis=0) > 0.05).all()
