"""Drawings that are fields: the bundled ones, and those in the user's files."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from xml.etree.ElementTree import parse

from PySide6.QtGui import QAction

from ovule.app.widgets.controls import action
from ovule.app.widgets.dialogs import ask_to_open
from ovule.app.widgets.workspace import Workspace
from ovule.core.drawing import Drawing
from ovule.core.drawing.describing import with_helpful_names
from ovule.core.files import suffixes
from ovule.core.files.fields import bundled_fields, read_field_drawing

_KINDS = {"Drawings": " ".join(suffixes.DRAWING)}
_TASKS = {"centre-surround": "boxes", "template": "find"}


def field_openers(panel: Workspace, then: Callable[[Path], object]) -> list[QAction]:
    """An entry for each bundled field, and one for a file."""
    ask = partial(ask_to_open, panel, "Open a field", _KINDS, then)
    return [
        *[
            action(panel, _text(path, "title"), _text(path, "desc"), partial(then, path))
            for path in bundled_fields().values()
        ],
        action(panel, "Open a field…", "Use an SVG drawing as the field", ask),
    ]


def open_field(path: Path) -> Drawing:
    return with_helpful_names(read_field_drawing(path))


def lesson_of(name: str, drawing: Drawing) -> str:
    """What a bundled field teaches; empty for any other, whatever its name."""
    path = bundled_fields().get(name)
    return _text(path, "desc") if path and drawing == _open_bundled(path) else ""


def task_for(path: Path) -> str:
    """The built-in task that shows a bundled field best, if one does."""
    return _TASKS.get(path.stem, "") if path in bundled_fields().values() else ""


_open_bundled = cache(open_field)


def _text(path: Path, tag: str) -> str:
    return parse(path).getroot().findtext(f"{{*}}{tag}", "")
