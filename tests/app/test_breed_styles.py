"""Body, styles and bans in the side panel."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QCheckBox, QMenu

from ovule.app.breed.parts import LOCK
from ovule.app.gallery import bundled_seeds
from ovule.core import random_genomes, save
from ovule.core.library import orders
from support.window import (
    button_for,
    choose_from,
    click,
    double_click,
    drop,
    parent_of,
    press,
    settle,
)

SEED = next(path for path in bundled_seeds() if path.stem == "fish")


@pytest.fixture
def asked(monkeypatch):
    """The options of each brood for the grid."""
    seen, brood = [], orders.one_by_one

    def noting(parents, options, *rest, **more):
        seen.append(options)
        return brood(parents, options, *rest, **more)

    monkeypatch.setattr(orders, "one_by_one", noting)
    return seen


@pytest.fixture
def side(studio):
    drop(studio, SEED)
    studio.breed.side.count.setCurrentText("12 pictures")
    return studio.breed.side


def tick(side, text):
    (box,) = [each for each in side.styles.findChildren(QCheckBox) if each.text() == text]
    assert box.isVisible()
    click(box, QPoint(6, box.height() // 2))


def names_of(genome):
    return {part.name for part in genome.parts}


def test_a_grown_part_is_listed_and_keeps_its_lock_as_it_goes_and_comes(studio, side, asked):
    known = names_of(parent_of(studio))
    click(button_for(studio, "Body"))
    press(studio, "Shift+R")
    assert asked[-1].only == "body"
    index = next(i for i, each in enumerate(studio.breed.shown()) if names_of(each) - known)
    double_click(studio.breed.grid.tiles[index])
    parts = side.parts
    new = min(names_of(parent_of(studio)) - known)
    parts.scrollToItem(parts.rows[new])
    box = parts.visualRect(parts.indexFromItem(parts.rows[new], LOCK))
    click(parts.viewport(), QPoint(box.left() + 10, box.center().y()))
    press(studio, "Shift+R")
    assert asked[-1].lock == (new,)
    assert all(new in names_of(each) for each in studio.breed.shown())
    press(studio, "Ctrl+Z", "Ctrl+Z")
    assert new not in parts.rows
    press(studio, "Ctrl+Shift+Z")
    assert parts.ticked(LOCK) == (new,)


def test_body_is_off_for_a_network_and_does_not_stop_one_that_is_brought_in(studio, side, tmp_path):
    body, (network,) = button_for(studio, "Body"), random_genomes(1, seed=3)
    click(body)
    studio.breed.favourites.wanted.emit([network], False)
    settle(studio)
    assert parent_of(studio) == network
    assert (body.isEnabled(), side.steering().only) == (False, None)
    press(studio, "Ctrl+Z")
    assert body.isEnabled()
    save(network, path := tmp_path / "network.json")
    drop(studio, path)
    assert not body.isEnabled()
    press(studio, "Shift+Y")
    assert (side.styles.note.isVisible(), side.styles.cards["ink"].isVisible()) == (True, False)


def test_a_style_and_bans_show_at_once_and_last_through_a_restart(studio, side, asked, open_studio):
    click(button_for(studio, "Style"))
    click(button_for(studio, "Woodcut"))
    assert asked[-1].style == "woodcut"
    click(button_for(studio, "Ban"))
    tick(side, "Stripes")
    tick(side, "Rays")
    assert (asked[-1].style, asked[-1].ban) == ("woodcut", ("stripes", "rays"))
    press(studio, "Esc")
    assert side.styles.row.isVisible()
    assert side.styles.row.words == "Woodcut, 2 bans"
    studio.close()

    again = open_studio()
    press(again, "Ctrl+2", "Shift+R")
    assert (asked[-1].style, asked[-1].ban) == ("woodcut", ("stripes", "rays"))
    drop(again, bundled_seeds()[0])
    assert (asked[-1].style, asked[-1].ban) == (None, ("stripes", "rays"))
    assert again.breed.side.styles.row.words == "2 bans"


def test_a_style_is_never_both_asked_for_and_banned(studio, side, asked):
    press(studio, "Shift+Y")
    click(button_for(studio, "Ink"))
    click(button_for(studio, "Ban"))
    tick(side, "Ink")
    tick(side, "Dots")
    assert (asked[-1].style, asked[-1].ban) == (None, ("dots", "ink"))
    menu = next(each for each in side.findChildren(QMenu) if each.title() == "Breed in a style")
    menu.popup(QPoint())
    choose_from(menu, "Ink")
    settle(studio)
    assert (asked[-1].style, asked[-1].ban) == ("ink", ("dots",))
    click(button_for(studio, "Lift all bans"))
    assert (asked[-1].style, asked[-1].ban) == ("ink", ())
    assert not any(each.isChecked() for each in side.styles.findChildren(QCheckBox))


def test_the_cards_show_the_parent_and_follow_it_but_cost_nothing_while_closed(studio, side):
    def images():
        return [card.image for card in side.styles.cards.values()]

    assert all(each.isNull() for each in images())
    press(studio, "Shift+Y")
    first = images()
    assert not any(each.isNull() for each in first)
    drop(studio, SEED.with_stem("owl"))  # A child may differ only in what a style paints over.
    assert not any(each.isNull() for each in images())
    assert all(old != new for old, new in zip(first, images(), strict=True))


def test_one_chooser_is_open_at_a_time_and_paper_mode_closes_it(studio, side):
    press(studio, "Shift+P", "Shift+Y")
    assert [each.isVisible() for each in (*side.choosers, side.parts)] == [False, True, False]
    next(each for each in side.entries if each and each.text() == "Paper mode").trigger()
    assert [each.isVisible() for each in (*side.choosers, side.parts)] == [False, False, True]
    assert not side.styles.row.isEnabled()
