"""Drawings that are fields: the bundled ones, and those in the user's files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import parse

from PySide6.QtGui import QAction

from ovule.app.widgets.controls import action
from ovule.app.widgets.dialogs import ask_to_open
from ovule.app.widgets.workspace import Workspace
from ovule.core.files import suffixes
from ovule.core.files.fields import bundled_fields

_KINDS = {"Drawings": " ".join(suffixes.DRAWING)}
_TASKS = {"centre-surround": "boxes", "template": "find"}


def field_openers(panel: Workspace, then: Callable[[Path], object]) -> list[QAction]:
    """An entry for each bundled field, and one for a file."""
    ask = partial(ask_to_open, panel, "Open a field", _KINDS, then)
    return [
        *[
            action(panel, _text(path, "title"), lesson_of(name), partial(then, path))
            for name, path in bundled_fields().items()
        ],
        action(panel, "Open a field…", "Use an SVG drawing as the field", ask),
    ]


def lesson_of(name: str) -> str:
    """What the bundled field of that name teaches; empty for any other."""
    return _text(path, "desc") if (path := bundled_fields().get(name)) else ""


def task_for(name: str) -> str:
    """The built-in task that shows the bundled field of that name best, if one does."""
    return _TASKS.get(name, "")


def _text(path: Path, tag: str) -> str:
    return parse(path).getroot().findtext(f"{{*}}{tag}", "")
