"""Slow grids that come in instalments, grids bred ahead, and the first launch's kernels."""

from contextlib import closing
from threading import Semaphore

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from ovule.app.breed import instalments
from ovule.app.breed.instalments import Instalments
from ovule.app.gallery import bundled_seeds
from ovule.app.widgets.settings import data_folder
from ovule.core.errors import OvuleError
from ovule.core.library import Library, Session, orders
from support.window import (
    LEFT,
    button_for,
    click,
    double_click,
    drop,
    parent_of,
    pause,
    press,
    settle,
    until,
)

SIZE = 6


class Nursery:
    """Notes every brood. Once `slow`, it gives up a child only when it is let to."""

    def __init__(self, real):
        self.real, self.broods, self.permits, self.fault = real, [], None, None

    def __call__(self, *order, **more):
        self.broods.append(born := [])
        permits = self.permits
        for child in self.real(*order, **more):
            assert not permits or permits.acquire(timeout=30)
            if self.fault:
                raise self.fault
            born.append(child.genome)
            yield child

    def slow(self):
        self.permits = Semaphore(0)

    def hurry(self):
        permits, self.permits = self.permits, None
        if permits:
            permits.release(100)


@pytest.fixture
def nursery(studio, monkeypatch):
    studio.breed.side.count.setCurrentText(f"{SIZE} pictures")
    drop(studio, bundled_seeds()[0])
    monkeypatch.setattr(orders, "one_by_one", made := Nursery(orders.one_by_one))
    monkeypatch.setattr(instalments, "INTERVAL", 0)
    monkeypatch.setattr(instalments, "monotonic", lambda: 0)
    yield made
    made.hurry()


def key(studio, code, held=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(studio.focusWidget(), code, held)


def half_full(studio, nursery, born=2):
    nursery.slow()
    key(studio, Qt.Key.Key_Return)
    let_come(studio, nursery, born, SIZE - born - len(studio.breed.grid.pinned()))
    return studio.breed.shown()


def let_come(studio, nursery, count, gaps):
    nursery.permits.release(count)
    until(lambda: len(studio.breed.grid.empty_cells) == gaps)


def stored():
    """The grid that a launch after a kill would show."""
    library = Library(data_folder())
    session = Session.reopened(library, library.sessions()[0].id)
    grid = session.go_to(session.place.step)
    library.close()
    return [tile.genome for tile in grid.tiles], grid.step.pins


def test_tiles_are_stored_as_they_come_and_stay_put_with_their_picks_and_pins(studio, nursery):
    grid = studio.breed.grid
    grid.tiles[4].setFocus()
    press(studio, "P", "Left")
    pinned, cells = studio.breed.shown()[4], [tile.geometry() for tile in grid.tiles]
    early = half_full(studio, nursery)
    assert early == [*nursery.broods[-1], pinned]
    assert stored() == (early, {2})
    assert [tile.geometry() for tile in grid.tiles] == [cells[0], cells[1], cells[4]]
    QTest.mouseClick(grid.tiles[1], LEFT)
    key(studio, Qt.Key.Key_P)
    key(studio, Qt.Key.Key_Down)
    let_come(studio, nursery, 1, 2)
    assert stored()[0] == studio.breed.shown()
    nursery.hurry()
    settle(studio)
    shown = studio.breed.shown()
    assert (shown[:2], shown[4], grid.current) == (early[:2], pinned, 4)
    assert [tile.geometry() for tile in grid.tiles] == cells
    assert [each.genome for each in grid.picked()] == [early[1]]
    assert [each.genome for each in grid.pinned()] == [early[1], pinned]
    assert stored() == (shown, {1, 4})


def kept(read):
    """What a launch after a kill would find."""
    with closing(Library(data_folder())) as library:
        return read(library)


def test_a_star_and_a_pin_are_stored_and_shown_while_the_grid_fills(studio, nursery):
    early, grid = half_full(studio, nursery), studio.breed.grid
    QTest.mouseClick(grid.tiles[1], LEFT)
    key(studio, Qt.Key.Key_P)
    key(studio, Qt.Key.Key_F)
    until(lambda: not studio.breed.current._reader.is_busy)
    for gaps in (3, 2, 1):
        let_come(studio, nursery, 1, gaps)
    assert stored()[1] == {1}
    assert kept(lambda it: [it.favourite_genome(ref) for ref in it.favourite_refs()]) == [early[1]]
    assert grid.tiles[1].is_favourite


def test_an_edit_is_noted_while_the_children_of_the_last_come(studio, nursery):
    breed, (first, second) = studio.breed, studio.breed.shown()[:2]
    session = breed.controller.snapshot.session
    breed.current.use(breed.edits.begin)
    settle(studio)
    breed.note_edit(first)
    nursery.slow()
    breed.keep_edit(first)
    let_come(studio, nursery, 1, SIZE - 1)
    assert not kept(lambda it: it.edits(session.id))  # Or a kill would put it in the tree twice.
    breed.note_edit(second)
    let_come(studio, nursery, 1, SIZE - 2)
    assert [*kept(lambda it: it.edits(session.id)).values()] == [second]
    nursery.hurry()
    settle(studio)
    assert [*kept(lambda it: it.edits(session.id)).values()] == [second]


def test_a_session_that_is_deleted_while_its_grid_fills_leaves_nothing(studio, nursery):
    half_full(studio, nursery)
    session = studio.breed.controller.snapshot.session
    studio.breed.controller.delete(session.id)
    nursery.hurry()
    settle(studio)
    assert (studio.breed.shown(), kept(lambda it: it.steps(session.id))) == ([], [])


def test_a_tile_of_a_half_full_grid_is_bred_at_once_and_undo_finds_its_siblings(studio, nursery):
    early = half_full(studio, nursery)
    QTest.mouseDClick(studio.breed.grid.tiles[1], LEFT)
    nursery.hurry()
    settle(studio)
    assert (parent_of(studio), len(studio.breed.shown())) == (early[1], SIZE)
    assert len(nursery.broods[0]) <= 3  # The one that was on its way, and no more.
    press(studio, "Ctrl+Z")
    assert studio.breed.shown() == early
    press(studio, "Shift+R")
    assert len(studio.breed.shown()) == SIZE


def test_undo_leaves_a_half_full_grid_for_redo(studio, nursery):
    before, early = studio.breed.shown(), half_full(studio, nursery)
    key(studio, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    nursery.hurry()
    settle(studio)
    assert studio.breed.shown() == before
    studio.breed.commands.forward.trigger()
    settle(studio)
    assert (studio.breed.shown(), studio.breed.grid.empty_cells) == (early, [])


def test_quitting_keeps_the_tiles_on_show_and_breeds_no_others(studio, nursery, monkeypatch):
    early, worker = half_full(studio, nursery), studio.breed.controller.worker
    close = worker.close
    monkeypatch.setattr(worker, "close", lambda **how: (nursery.hurry(), close(**how)))
    studio.close()
    assert stored()[0] == early
    assert len(nursery.broods[0]) <= 3


def test_a_grid_that_was_cut_short_offers_to_be_filled(studio, nursery, monkeypatch, open_studio):
    early, worker = half_full(studio, nursery), studio.breed.controller.worker
    assert not studio.breed.commands.top_up.isEnabled()
    close = worker.close
    monkeypatch.setattr(worker, "close", lambda **how: (nursery.hurry(), close(**how)))
    studio.close()
    later = open_studio()
    press(later, "Ctrl+2", "P")
    click(filler := button_for(later, "Fill the grid"))
    shown = later.breed.shown()
    assert (shown[:2], len(shown), stored()) == (early, SIZE, (shown, {0}))
    assert later.breed.controller.snapshot.grid.step.generation == 2
    assert not filler.isVisible()


def test_a_failure_halfway_is_told_and_closes_the_gaps(studio, nursery):
    early = half_full(studio, nursery)
    nursery.fault = OvuleError("too large")
    nursery.hurry()
    settle(studio)
    assert "too large" in studio.banner.notice.text.lower()
    assert (studio.breed.shown(), studio.breed.grid.empty_cells) == (early, [])


@pytest.mark.parametrize(("seconds", "showings"), [(0.1, 0), (0.4, 0), (2.4, 10)])
def test_only_a_slow_grid_comes_in_instalments(seconds, showings, monkeypatch):
    born, seen = 0, []
    monkeypatch.setattr(instalments, "INTERVAL", 0.15)
    monkeypatch.setattr(instalments, "monotonic", lambda: seconds * born / 24)
    watcher = Instalments(lambda *_: seen.append(born), lambda: True)
    for born in range(1, 24):
        if watcher.is_due(born, 24 - born):
            watcher.see(None, frozenset())
    assert len(seen) == showings


def rest_on(studio, nursery, index):
    count, tile = len(nursery.broods), studio.breed.grid.tiles[index]
    QTest.mouseMove(tile, tile.rect().center() / 2)
    QTest.mouseMove(tile, tile.rect().center())
    until(lambda: len(nursery.broods) > count)


def test_a_rest_on_a_tile_breeds_it_once_and_stores_nothing_until_the_click(studio, nursery):
    before = stored()
    rest_on(studio, nursery, 2)
    settle(studio)
    QTest.mouseMove(studio.breed.grid.tiles[2], studio.breed.grid.tiles[2].rect().center() / 2)
    pause(0.15)
    assert stored() == before
    double_click(studio.breed.grid.tiles[2])
    pause(0.15)
    assert nursery.broods == [studio.breed.shown()] == [stored()[0]]
    assert parent_of(studio) == before[0][2]


def test_a_click_takes_over_a_brood_that_is_half_bred_ahead(studio, nursery):
    nursery.slow()
    key(studio, Qt.Key.Key_Right)
    nursery.permits.release(2)
    until(lambda: nursery.broods and len(nursery.broods[0]) == 2)
    key(studio, Qt.Key.Key_Return)
    nursery.hurry()
    settle(studio)
    assert nursery.broods == [studio.breed.shown()]
    assert len(nursery.broods[0]) == SIZE


@pytest.mark.parametrize("change", ["tile", "strength", "pin"])
def test_what_was_bred_ahead_is_not_used_after_a_change(studio, nursery, change):
    grid = studio.breed.grid
    rest_on(studio, nursery, 2)
    settle(studio)
    if change == "strength":
        studio.breed.side.change.setValue(90)
    elif change == "pin":
        press(studio, "P")
    double_click(grid.tiles[3 if change == "tile" else 2])
    assert not any(child in nursery.broods[0] for child in studio.breed.shown())


def test_a_click_does_not_wait_for_another_tiles_brood(studio, nursery):
    nursery.slow()
    rest_on(studio, nursery, 2)
    stuck, nursery.permits = nursery.permits, None
    wanted = studio.breed.shown()[3]
    QTest.mouseDClick(studio.breed.grid.tiles[3], LEFT)
    until(lambda: parent_of(studio) == wanted and len(studio.breed.shown()) == SIZE)
    stuck.release(100)
    settle(studio)
    assert len(nursery.broods[0]) == 1
