"""What sessions and parts are called, and how a long list of parts folds."""

import re
from random import Random
from threading import Event

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from ovule.app.breed import session_controller
from ovule.app.breed.parts import LOCK
from ovule.core.errors import OvuleError
from support.drawings import document
from support.window import LEFT, button_for, click, drop, pause, press, settle


def open_art(studio, path, body):
    path.write_text(document(body))
    drop(studio, path)
    return studio.breed.side.parts


def confetti(count, colour, rng):
    spots = [(rng.uniform(9, 247), rng.uniform(9, 90), rng.uniform(2, 6)) for _ in range(count)]
    return "".join(f'<circle cx="{x}" cy="{y}" r="{r}" fill="{colour}"/>' for x, y, r in spots)


def top_rows(parts):
    return [parts.topLevelItem(index) for index in range(parts.topLevelItemCount())]


def click_box(parts, row):
    parts.scrollToItem(row)
    cell = parts.visualRect(parts.indexFromItem(row, LOCK))
    click(parts.viewport(), QPoint(cell.left() + 12, cell.center().y()))


def test_a_session_is_named_after_what_it_shows(studio, tmp_path):
    spot = '<circle cx="99" cy="99" r="50" fill="teal"/>'
    open_art(studio, tmp_path / "1f535.svg", "<title>Full moon</title>" + spot)
    assert studio.windowTitle() == "Full moon – Ovule"
    open_art(studio, tmp_path / "Untitled.svg", spot)
    assert studio.windowTitle() == "teal circle – Ovule"
    press(studio, "Ctrl+R")
    names = {each.name for each in studio.breed.controller.library.sessions()}
    (random,) = names - {"Full moon", "teal circle"}
    assert re.fullmatch(r"\w+( and \w+)? networks", random)
    assert studio.windowTitle() == f"{random} – Ovule"


def test_a_long_flat_list_folds_by_colour_and_a_heading_locks_its_parts(studio, tmp_path):
    rng = Random(1)
    body = confetti(12, "blue", rng) + confetti(9, "green", rng)
    parts = open_art(studio, tmp_path / "confetti.svg", body)
    green, blue, _ = top_rows(parts)
    assert (blue.text(0), green.text(0)) == ("blue (12)", "green (9)")
    assert not blue.isExpanded()
    click_box(parts, green)
    locked = studio.breed.controller.snapshot.session.steering.lock
    assert [name.split()[0] for name in locked] == ["green"] * 9
    click_box(parts, green)
    assert studio.breed.side.steering().lock == ()


def test_clicking_a_part_unfolds_and_locks_it_and_breeding_keeps_that(studio, tmp_path):
    moon = '<circle id="moon" cx="128" cy="150" r="50" fill="white"/>'
    body = f'<g id="sky">{confetti(14, "blue", Random(1))}{moon}</g>'
    body += f'<g id="haze">{confetti(14, "grey", Random(2))}</g>'
    parts = open_art(studio, tmp_path / "night.svg", body)
    assert not parts.rows["sky"].isExpanded()
    click(studio.breed.side.portrait)
    assert studio.breed.side.steering().lock == ("moon",)
    assert parts.viewport().rect().contains(parts.visualItemRect(parts.rows["moon"]).center())
    click(studio.breed.grid.tiles[0])
    press(studio, "Return")
    assert parts.rows["sky"].isExpanded()
    assert parts.ticked(LOCK) == ("moon",)


@pytest.mark.parametrize("fails", [False, True])
def test_the_last_session_is_covered_while_another_starts(studio, monkeypatch, fails):
    click(button_for(studio, "Face"))
    press(studio, "Ctrl+0")
    released, real = Event(), session_controller.title_for

    def slowly(*details):
        released.wait(30)
        if fails:
            raise OvuleError("No.")
        return real(*details)

    def is_in_sight():
        tile = studio.breed.grid.focused_tile
        return studio.childAt(tile.mapTo(studio, tile.rect().center())) is tile

    monkeypatch.setattr(session_controller, "title_for", slowly)
    QTest.mouseClick(button_for(studio, "Fox"), LEFT)
    while not (studio.breed.controller.is_opening and studio.breed.isVisible()):
        pause(0.01)
    meanwhile = is_in_sight()
    released.set()
    settle(studio)
    assert not meanwhile
    assert studio.windowTitle() == ("face – Ovule" if fails else "fox – Ovule")
    assert is_in_sight()
