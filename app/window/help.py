"""The Help menu: the sheet of keys, the desktop entry, and what Ovule is."""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from operator import itemgetter
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QLayout, QMenu, QPushButton

from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action, column, label, row
from ovule.app.widgets.settings import data_folder
from ovule.app.widgets.theme import RESOURCES
from ovule.app.window.shell import Shell

_ROWS, _MOST_ROWS = 19, 21
_SPELT_OUT = {",": "Comma", ".": "Full stop"}
_GESTURES = {
    "Next control": "Tab",
    "Move, pan or nudge": "Arrows",
    "Pick or press": "Space",
    "Zoom": "+  −  wheel",
    "Show all of a view": "0",
}


def help_entries(window: Shell) -> list[QAction | None]:
    act = partial(action, window)
    entries: list[QAction | None] = [
        act("&Keys", "List this workspace's keys", partial(_show_keys, window), "F1"),
        act("&About Ovule", "The version and the papers", partial(_about, window)),
    ]
    if sys.platform == "linux":
        install = partial(_add_to_desktop, window)
        entries.append(act("Add to the applications &menu", "Give Ovule a launcher", install))
    return entries


def _keys(window: Shell) -> Iterator[tuple[str, str]]:
    """Headings and keys, read from the menus so that they cannot disagree."""
    for title, entries in window.shown_entries().items():
        yield from _keys_in(title, [each for each in entries if each])
    yield "Anywhere", ""
    yield from _GESTURES.items()


def _keys_in(title: str, entries: list[QAction]) -> Iterator[tuple[str, str]]:
    """A menu's keys, and then those of the menus within it."""
    if keyed := [each for each in entries if not each.shortcut().isEmpty()]:
        yield title.replace("&", ""), ""
        for each in keyed:
            name = each.text().replace("&", "").removesuffix("…")
            key = each.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            yield name, _SPELT_OUT.get(key, key)
    for each in entries:
        if isinstance(menu := each.menu(), QMenu):
            yield from _keys_in(each.text(), menu.actions())


def _show_keys(window: Shell) -> None:
    dialog, grid = QDialog(window), QGridLayout()
    dialog.setWindowTitle("Keys")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    grid.setHorizontalSpacing(18)
    line = pillar = 0
    lines = list(_keys(window))
    for at, (name, key) in enumerate(lines):
        below = len(list(takewhile(itemgetter(1), lines[at + 1 :])))
        if not key and line and (line > _ROWS - 7 or line + below >= _MOST_ROWS):
            line, pillar = 0, pillar + 3
            grid.setColumnMinimumWidth(pillar - 1, 14)
        elif not key and line:
            grid.setRowMinimumHeight(line, 4)
            line += 1
        grid.addWidget(label(name, "" if key else "heading"), line, pillar)
        grid.addWidget(label(key, "hint"), line, pillar + 1)
        line += 1
    close = QPushButton("Close")
    close.clicked.connect(dialog.close)
    layout = column(grid, row(None, close), margin=20)
    layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
    dialog.setLayout(layout)
    dialog.open()


def _about(window: Shell) -> None:
    from importlib.metadata import version

    window.banner.tell(
        Notice(
            f"Ovule {version('ovule')}, under the MIT licence. It implements Sebastian Risi's "
            "CPPN-Compiler, and Felix Sosa and Kenneth Stanley's Deep HyperNEAT. "
            f"Your work is kept in {data_folder()}."
        )
    )


def _add_to_desktop(window: Shell) -> None:
    from ovule.core.files.disk import blaming, writing

    # A string's backslashes are read twice: once as an escape, and once inside the quotes.
    program = "".join(
        {"\\": "\\\\\\\\", "%": "%%"}.get(c, "\\\\" * (c in '"`$') + c) for c in sys.executable
    )
    entry = (RESOURCES / "ovule.desktop").read_text("utf-8")
    entry = entry.replace("Exec=ovule", f'Exec="{program}" -m ovule.app')
    entry = entry.replace("Icon=ovule", f"Icon={RESOURCES / 'icon.svg'}")
    path = Path(data_folder().parent, "applications", "ovule.desktop")
    with blaming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path) as file:
        file.write(entry.encode())
    window.banner.tell(Notice("Ovule is now in the applications menu.", brief=True))
