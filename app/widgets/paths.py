"""Paths to and from Qt, whose strings lose each byte of a name that is not UTF-8."""

import os
from pathlib import Path
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QUrl

from ovule.core.text import printable


def path_of(url: QUrl) -> Path:
    """The local file at a URL, whose percent signs do keep such bytes."""
    if os.name == "nt" or url.host():
        return Path(url.toLocalFile())
    return Path(
        os.fsdecode(unquote_to_bytes(url.path(QUrl.ComponentFormattingOption.FullyEncoded)))
    )


def to_setting(path: Path) -> str:
    """An absolute path as text that Qt can store."""
    return str(path) if printable(str(path)) == str(path) else path.as_uri()


def from_setting(text: str) -> Path:
    return path_of(QUrl(text)) if text.startswith("file:") else Path(text)
