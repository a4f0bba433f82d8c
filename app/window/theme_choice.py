"""The choice between light and dark."""

from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from ovule.app.widgets.controls import action
from ovule.app.widgets.settings import settings
from ovule.app.widgets.theme import Scheme, apply_theme

_SCHEMES: dict[Scheme, str] = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


def follow_theme(app: QApplication) -> None:
    """Apply the chosen theme, now and whenever the system's changes."""
    _apply()
    app.styleHints().colorSchemeChanged.connect(lambda: _apply())


def theme_menu(parent: QWidget) -> QAction:
    menu, group = QMenu("The&me", parent), QActionGroup(parent)
    for scheme, text in _SCHEMES.items():
        entry = action(
            menu, text, "Choose the window's colours", partial(_choose, scheme), checkable=True
        )
        entry.setChecked(scheme == _chosen())
        menu.addAction(group.addAction(entry))
    return menu.menuAction()


def _chosen() -> Scheme:
    return next((scheme for scheme in _SCHEMES if scheme == settings().value("theme")), "system")


def _choose(scheme: Scheme) -> None:
    settings().setValue("theme", scheme)
    _apply()


def _apply() -> None:
    if isinstance(app := QApplication.instance(), QApplication):
        apply_theme(app, _chosen())
