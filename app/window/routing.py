"""Reading a file for whichever workspace shows its kind. This is slow, and needs no screen."""

from pathlib import Path

from ovule.core.files.champions import Champion, is_champion, open_champion
from ovule.core.files.opening import Marks, Opened, open_file
from ovule.core.files.sessions import SUFFIX, open_session
from ovule.core.files.tables import load_task
from ovule.core.library.records import Archive
from ovule.core.substrate import Task

Contents = Opened | Archive | Champion | Task


def read_any(path: Path, marks: Marks = "auto") -> Contents:
    """A picture or session for Breed, or a champion or truth table for Grow; else `OvuleError`."""
    if path.suffix.lower() == SUFFIX:
        return open_session(path)
    if path.suffix.lower() == ".csv":
        return load_task(path)
    return open_champion(path) if is_champion(path) else open_file(path, marks)
