from itertools import combinations

import pytest
from PySide6.QtTest import QTest

from ovule.app.gallery import bundled_seeds
from ovule.app.widgets.network import NetworkView
from ovule.app.widgets.network.layout import lay_out
from ovule.core import load
from support.genomes import random_genome
from support.window import click


@pytest.fixture
def view(qtbot):
    view = NetworkView()
    qtbot.addWidget(view)
    view.resize(1000, 700)
    view.set_genome(load(bundled_seeds()[1]))
    view.show()
    return view


@pytest.mark.parametrize("seed", range(5))
def test_links_run_left_to_right_and_no_nodes_overlap(seed):
    genome = random_genome(seed, nodes=40)
    squares = lay_out(genome, ()).nodes
    assert not any(a.intersects(b) for a, b in combinations(squares.values(), 2))
    hidden = [link for link in genome.links if link.enabled and link.source not in genome.outputs]
    assert all(squares[link.source].right() < squares[link.target].left() for link in hidden)


def test_each_parts_nodes_lie_in_its_box(view):
    layout = view.diagram.layout
    for name, part in view.diagram.part_of.items():
        assert layout.open_parts[part].contains(layout.nodes[name])


def test_pointing_and_clicking_find_nodes_and_links(view, qtbot):
    with qtbot.waitSignal(view.pointed) as pointed:
        QTest.mouseMove(view, view.to_widget(view.diagram.layout.nodes["ink"].center()).toPoint())
    assert pointed.args == ["ink"]
    middle = view.diagram.curve(("head:u", "head:gaussian")).pointAtPercent(0.5)
    with qtbot.waitSignal(view.chosen) as chosen:
        click(view, view.to_widget(middle).toPoint())
    assert tuple(chosen.args[0]) == ("head:u", "head:gaussian")


def test_a_click_on_its_name_folds_a_part_and_another_unfolds_it(view):
    box = view.diagram.layout.open_parts["arm"].adjusted(20, 8, 0, 0)
    click(view, view.to_widget(box.topLeft()).toPoint())
    assert view.diagram.layout.nodes["arm:u"] == view.diagram.layout.nodes["arm:mask"]
    click(view, view.to_widget(view.diagram.layout.folded_parts["arm"].center()).toPoint())
    assert "arm" in view.diagram.layout.open_parts


def test_the_background_comes_after_the_shapes_that_cover_it():
    genome = load(bundled_seeds()[0])
    boxes = lay_out(genome, {part.name for part in genome.parts} | {"page"}).folded_parts
    assert max(boxes, key=lambda part: boxes[part].left()) == "background"
