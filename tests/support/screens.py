"""Checks that need their own screens, and so their own process: name one as the argument."""

import json
import os
import sys
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QMenu, QScrollArea

from ovule.app.widgets.exporting.form import ExportDialog
from ovule.app.widgets.settings import settings
from ovule.app.widgets.theme import apply_theme
from ovule.app.window.studio import Studio
from support.window import button_for, click, pause, press, settle

SMALL = {"name": "small", "x": 0, "y": 0, "width": 1093, "height": 614}
DENSE = {"name": "dense", "x": 2000, "y": 0, "width": 4000, "height": 2400, "logicalDpi": 192}
TITLE_AND_TASK_BARS = 80


def opened():
    studio = Studio()
    studio.show()
    studio.activateWindow()
    settle(studio)
    return studio


def dialog_of(studio):
    (dialog,) = [each for each in studio.findChildren(QDialog) if each.isVisible()]
    return dialog


def dismiss(studio):
    dialog_of(studio).reject()
    studio.activateWindow()
    settle(studio)


def check_page(studio):
    """Nothing is squeezed or out of reach, and every menu and the sheet of keys fit."""
    page = studio.pages.currentWidget()
    needed = page.minimumSizeHint()
    assert needed.boundedTo(page.size()) == needed, (page, needed, page.size())
    for each in studio.findChildren(QAbstractButton):
        if each.isVisible() and not any(
            a.isAncestorOf(each) for a in studio.findChildren(QScrollArea)
        ):
            box = QRect(each.mapTo(studio, QPoint()), each.size())
            assert studio.rect().contains(box), (page, each.text())
            if page.toolbar.isAncestorOf(each):
                assert each.width() >= each.sizeHint().width(), (page, each.text())
    for menu in studio.findChildren(QMenu):
        assert menu.sizeHint().height() <= SMALL["height"], menu.title()
    check_dialog(studio, "F1")


def check_dialog(studio, key):
    press(studio, key)
    if isinstance(dialog := dialog_of(studio), ExportDialog):
        click(button_for(dialog, "More"))
        assert dialog.screen().geometry().contains(dialog.geometry()), dialog.geometry()
    size = dialog.size()
    assert size.width() <= SMALL["width"], (key, size)
    assert size.height() <= SMALL["height"] - TITLE_AND_TASK_BARS, (key, size)
    dismiss(studio)


def fits():
    for _ in ("at the first launch", "as it was left on a larger screen"):
        studio = opened()
        assert studio.screen().geometry().contains(studio.frameGeometry()), studio.frameGeometry()
        studio.setGeometry(100, 100, 1300, 900)
        studio.close()
        assert settings().value("geometry")
    studio = opened()
    studio.resize(SMALL["width"], SMALL["height"] - TITLE_AND_TASK_BARS)
    settle(studio)
    assert studio.height() == SMALL["height"] - TITLE_AND_TASK_BARS
    click(studio.gallery.cards[1])
    click(button_for(studio, "More"))
    studio.breed.side.no_symmetry.show()
    for key in ("Ctrl+E", "Ctrl+Shift+E"):
        check_dialog(studio, key)
    for key in ("F", "T", "Shift+F", "Shift+S", "I", "Ctrl+0", "Ctrl+1", "Ctrl+3"):
        press(studio, key)
        check_page(studio)
    press(studio, "Ctrl+1")
    assert studio.draw.canvas.width() > 450
    press(studio, "Ctrl+0")
    for card in studio.gallery.cards:
        room, wraps = card.caption_box().toRect(), Qt.TextFlag.TextWordWrap
        caption = card.fontMetrics().boundingRect(room, wraps, card.accessibleDescription())
        assert room.contains(caption), card.accessibleName()
        assert card.parentWidget().rect().contains(card.geometry())
    studio.close()


def stays_sharp():
    studio = opened()
    click(studio.gallery.cards[1])
    press(studio, "F", "I")
    breed, inspector = studio.breed, studio.inspector
    click(inspector.picture)
    pause(0.2)
    settle(studio)

    def widths():
        shown = (
            studio.gallery.cards[0], breed.grid.tiles[0], breed.side.portrait,
            breed.current_bar.picture, inspector.editor.sweep.tiles[0],
        )  # fmt: skip
        return [each.image.width() for each in shown] + [
            inspector.picture.rendering.layer[0].width()
        ]

    before, size = widths(), studio.size()
    studio.windowHandle().setScreen(QApplication.screens()[1])
    studio.setGeometry(QRect(QPoint(DENSE["x"] + 50, 50), size))
    pause(0.2)
    settle(studio)
    assert (studio.devicePixelRatioF(), studio.size()) == (2, size)
    assert all(before)
    assert widths() == [2 * width for width in before], (before, widths())
    for key, listed in (("Shift+F", breed.favourites.list), ("Shift+S", breed.sessions.list)):
        press(studio, "Ctrl+2", key)
        pause(0.1)
        settle(studio)
        assert listed.item(0).icon().availableSizes()[0].width() >= 2 * listed.iconSize().width()
    studio.close()


if __name__ == "__main__":
    Path("screens.json").write_text(
        json.dumps({"screens": [SMALL, DENSE] if sys.argv[1] == "stays_sharp" else [SMALL]})
    )
    os.environ["QT_QPA_PLATFORM"] = "offscreen:configfile=screens.json"
    apply_theme(QApplication([]), "dark")
    globals()[sys.argv[1]]()
