"""Which menu entries a monkey has triggered, and which widgets it has had on screen."""

from collections import Counter
from functools import partial

from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

_NAME = "name in the coverage"
_LISTS = "Open recent", "Unsaved drawings", "Use a column that was left out"
"""Menus of the user's own things, each of which counts as one entry."""


class Coverage:
    def __init__(self):
        self.pages = Counter()
        """Actions in each page and dialog."""
        self.entries = Counter()
        """How often each entry was triggered, whether by its menu, its key or its button."""
        self.widgets = set()
        self._last_page = ""

    def note_action_in(self, window):
        self.pages[page := _page_of(window)] += 1
        if page != self._last_page and isinstance(window, QMainWindow):
            self.note_menus(window)
        self._last_page = page

    def note_menus(self, window):
        self._follow(window.menuBar(), [_page_of(window).removesuffix("Panel")])

    def note_widgets(self, widgets):
        self.widgets |= {_name(each) for kind in set(map(type, widgets)) for each in kind.__mro__}

    def seldom_used(self, menu, rng):
        """An entry that can be chosen now, or None. One that is seldom enabled gets its turn."""
        if isinstance(window := menu.window(), QMainWindow):
            self.note_menus(window)
        if not (entries := list(_enabled(menu))):
            return None
        weights = [(1 + self.entries[each.property(_NAME)]) ** -3 for each in entries]
        return rng.choices(entries, weights)[0]

    def _follow(self, menu, path):
        for entry in menu.actions():
            here = path if path[-1] in _LISTS else [*path, entry.iconText()]
            if entry.menu():
                self._follow(entry.menu(), here)
            elif not (entry.property(_NAME) or entry.isSeparator() or entry.text() == "&Quit"):
                entry.setProperty(_NAME, name := " > ".join(here))
                self.entries[name] += 0
                entry.triggered.connect(partial(self._count, name))

    def _count(self, name, *_):
        self.entries[name] += 1


def all_widgets(kind=QWidget):
    """The names of those of Ovule's classes that have been imported. Menus count by entries."""
    if kind is QMenu:
        return set()
    own = {_name(kind)} if kind.__module__.startswith("ovule.app") else set()
    return own.union(*map(all_widgets, kind.__subclasses__()))


def _name(kind):
    return f"{kind.__module__.removeprefix('ovule.app.')}.{kind.__name__}"


def _page_of(window):
    return type(
        window.pages.currentWidget() if isinstance(window, QMainWindow) else window
    ).__name__


def _enabled(menu):
    for entry in menu.actions():
        if entry.isEnabled() and entry.isVisible() and not entry.isSeparator():
            if entry.menu():
                yield from _enabled(entry.menu())
            elif entry.text() != "&Quit":
                yield entry
