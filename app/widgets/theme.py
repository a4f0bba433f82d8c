"""Colours, icons and the style sheet, in light and dark."""

from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Literal, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

Scheme = Literal["system", "light", "dark"]


class Colours(NamedTuple):
    ground: QColor
    panel: QColor
    raised: QColor
    hover: QColor
    chosen: QColor
    line: QColor
    text: QColor
    muted: QColor
    faint: QColor
    accent: QColor
    on_accent: QColor
    problem: QColor
    positive: QColor
    negative: QColor
    changed: QColor


_DARK_AND_LIGHT = {
    "ground": ("#1b1b1f", "#e9e9ec"),
    "panel": ("#232328", "#f7f7f9"),
    "raised": ("#2e2e35", "#ffffff"),
    "hover": ("#383841", "#e4e4ea"),
    "chosen": ("#3a3d66", "#d9dcfb"),
    "line": ("#3a3a42", "#d2d2d9"),
    "text": ("#ececf1", "#1f1f25"),
    "muted": ("#a3a3b0", "#5f5f6c"),
    "faint": ("#666672", "#a4a4af"),
    "accent": ("#8f9bff", "#4d57d9"),
    "on_accent": ("#14142b", "#ffffff"),
    "problem": ("#ff7a70", "#c9352b"),
    "positive": ("#6cb6ff", "#1f6fd0"),
    "negative": ("#ff9457", "#d9620f"),
    "changed": ("#5fd6a0", "#13935a"),
}

COLOURS = Colours(**{name: QColor(dark) for name, (dark, _) in _DARK_AND_LIGHT.items()})
"""Changed in place with the theme, so icons and painters that hold one stay current."""

RESOURCES = Path(str(files("ovule.resources")))

_Role = QPalette.ColorRole
_PALETTE = {
    "panel": (_Role.Window,),
    "raised": (_Role.Base, _Role.Button, _Role.ToolTipBase),
    "hover": (_Role.AlternateBase,),
    "chosen": (_Role.Highlight,),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.HighlightedText),
    "muted": (_Role.PlaceholderText,),
    "accent": (_Role.Accent, _Role.Link),
}


def apply_theme(app: QApplication, scheme: Scheme) -> None:
    system_is_light = app.styleHints().colorScheme() == Qt.ColorScheme.Light
    is_light = scheme == "light" or (scheme == "system" and system_is_light)
    for name, colour in COLOURS._asdict().items():
        colour.setRgb(QColor(_DARK_AND_LIGHT[name][is_light]).rgb())
    palette = QPalette(COLOURS.raised, COLOURS.panel)
    for name, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, getattr(COLOURS, name))
    for role in _PALETTE["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, COLOURS.faint)
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setPalette(palette)
    sheet = Template((RESOURCES / "style.qss").read_text("utf-8"))
    names = {name: colour.name() for name, colour in COLOURS._asdict().items()}
    app.setStyleSheet(sheet.safe_substitute(names, folder=RESOURCES.as_posix()))


def icon(name: str, colour: QColor = COLOURS.text) -> QIcon:
    """An icon from the Material Design set."""
    import qtawesome  # It loads all its fonts, which the first screen need not wait for.

    return QIcon(qtawesome.icon(f"mdi6.{name}", color=colour, color_disabled=COLOURS.faint))


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icon.svg"))


def faded(colour: QColor, alpha: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * alpha))
