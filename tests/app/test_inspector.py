import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ovule.app.widgets.images import to_image
from ovule.core import render
from ovule.core.genome.naming import find
from support.window import NO_KEYS, button_for, click, drag, parent_of, press, settle

WIDTH = "head:u", "head:gaussian"


@pytest.fixture
def inspector(studio):
    click(studio.gallery.cards[0])
    press(studio, "Left", "I")
    return studio.inspector


def choose(inspector, name):
    genes = inspector.genes
    genes.search.clear()
    QTest.keyClicks(genes.search, name)
    click(genes.list.viewport(), genes.list.visualRect(genes.rows.index(0)).center())


def widen(inspector, midway=lambda: None):
    choose(inspector, "head: width")
    slider = inspector.editor.slider
    drag(slider, slider.rect().center(), slider.rect().center() - QPoint(120, 0), midway=midway)


def test_the_view_ends_up_sharp_at_any_magnification(studio, inspector):
    view = inspector.picture
    at = QPointF(view.rect().center() + QPoint(60, 0))
    turn = QPoint(), QPoint(0, 1200), Qt.MouseButton.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(view, QWheelEvent(at, at, *turn, False))
    settle(studio)
    assert view.view().zoom > 5
    size = view.width(), view.height()
    assert view.rendering.layer[0] == to_image(render(inspector.genome, size, 3, view.view()))
    assert inspector.subject().view == view.view()


def test_clicking_the_picture_finds_a_parts_genes_and_pointing_shows_where_one_acts(
    studio, inspector
):
    click(inspector.picture, inspector.picture.to_widget(QPointF(-0.97, -0.97)).toPoint())
    names = inspector.genes.rows.names
    assert all(names[gene].startswith("background: ") for gene in inspector.genes.rows.genes)
    assert inspector.network.lit == set(inspector.genes.rows.genes) != set()
    paints = "head: ink", "head: red"  # A child of the grey seed may have colour.
    inspector.genes.pointed.emit(next(gene for gene in names if names[gene] in paints))
    settle(studio)
    spotlight = inspector.picture.spotlight[0]
    size = spotlight.width(), spotlight.height()
    shade = np.asarray(spotlight.constBits()).reshape(*size[::-1], 4)[..., 3]
    is_lit = shade < shade[2, 2] - 20
    head = render(inspector.genome, size, view=inspector.picture.view(), part="head")[..., 3]
    assert is_lit.any()  # Ornament may cover much of the paint.
    assert head[is_lit].all()


def test_the_picture_follows_a_dragged_weight_and_the_drag_is_one_step(studio, inspector):
    before, shown = inspector.genome, []
    resting = inspector.picture.rendering.layer[0]
    widen(
        inspector,
        midway=lambda: (settle(studio), shown.append(inspector.picture.rendering.layer[0])),
    )
    assert shown[0] != resting
    assert find(inspector.genome, WIDTH).weight < 0.2
    assert WIDTH in inspector.network.marked
    sweep = [tile.image for tile in inspector.editor.sweep.tiles]
    assert sweep[0] != sweep[4] != sweep[8]
    press(studio, "Ctrl+Z")
    assert inspector.genome == before


def test_links_and_activations_can_be_changed(studio, inspector):
    choose(inspector, "nose: u (node)")
    QTest.keyClick(inspector.editor.activation, Qt.Key.Key_Down)
    assert find(inspector.genome, "nose:u").activation == "abs"
    click(button_for(studio, "Add a link"))
    choose(inspector, "mouth: v (node)")
    assert find(inspector.genome, ("nose:u", "mouth:v")).weight == 0
    click(button_for(studio, "Remove"))
    assert find(inspector.genome, ("nose:u", "mouth:v")) is None
    choose(inspector, "nose: mask (node)")
    click(button_for(studio, "Add a link"))
    choose(inspector, "nose: u (node)")
    assert "loop" in studio.banner.text.text()


def test_an_edited_picture_can_be_bred(studio, inspector):
    widen(inspector)
    edited = inspector.genome
    click(button_for(studio, "Breed this"))
    assert studio.pages.currentWidget() is studio.breed
    assert parent_of(studio) == edited


def test_an_edit_left_behind_joins_the_family_tree(studio, inspector):
    grid = studio.breed.shown()
    widen(inspector)
    edited = inspector.genome
    press(studio, "Esc")
    snapshot = studio.breed.controller.snapshot
    assert studio.breed.shown() == grid
    assert edited in [snapshot.session.picture(ref).genome for ref in snapshot.family]
    assert not np.array_equal(render(edited, 32), render(grid[0], 32))


def test_the_search_does_not_follow_into_another_picture(studio, inspector):
    choose(inspector, "nose")
    press(studio, "Esc", "Right", "I")
    assert inspector.genes.search.text() == ""
    assert len(inspector.genes.rows.genes) == len(inspector.genes.rows.names) > 0


def after_a_crash(open_studio):
    """Another window, while the first has had no chance to tidy up."""
    studio = open_studio()
    studio.resume()
    settle(studio)
    snapshot = studio.breed.controller.snapshot
    return studio, [snapshot.session.picture(ref).genome for ref in snapshot.family]


def test_an_edit_survives_a_crash_and_is_recovered_once(studio, inspector, open_studio):
    grid = studio.breed.shown()
    widen(inspector)
    second, family = after_a_crash(open_studio)
    assert (family[1:], second.breed.shown()) == ([grid[0], inspector.genome], grid)
    assert "you were editing" in second.banner.text.text()
    assert second.banner.notice.brief  # Or it would follow the user into other sessions.
    assert after_a_crash(open_studio)[1] == family


def test_an_undone_edit_is_not_recovered(studio, inspector, open_studio):
    widen(inspector)
    press(studio, "Ctrl+Z")
    assert after_a_crash(open_studio)[1] == [parent_of(studio)]


def test_an_edited_favourite_is_at_once_a_new_one_and_can_be_bred(studio, inspector):
    original, library = inspector.genome, studio.breed.controller.library
    press(studio, "Esc", "F", "Shift+F", "I")
    widen(inspector)
    kept = [library.favourite_genome(each.ref) for each in library.favourites()]
    assert kept == [inspector.genome, original]
    click(button_for(studio, "Breed this"))
    assert (parent_of(studio), studio.breed.grid.isVisible()) == (kept[0], True)


def test_the_edges_of_outlines_do_not_bury_the_other_genes(studio):
    click(button_for(studio, "Fox"))
    press(studio, "Left", "I")
    rows = studio.inspector.genes.rows
    names = [rows.names[gene] for gene in rows.genes]
    first_edges = next(at for at, name in enumerate(names) if name.endswith(": edge 10"))
    assert first_edges > max(at for at, name in enumerate(names) if name.endswith(": red"))
