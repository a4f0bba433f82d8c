"""Reading a file for whichever workspace shows its kind. This is slow, and needs no screen."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.files.champions import Champion, is_champion, open_champion
from ovule.core.files.embedding import NoGenomeError
from ovule.core.files.opening import Marks, Opened, open_file
from ovule.core.files.photos import load_picture
from ovule.core.files.sessions import SUFFIX, open_session
from ovule.core.files.tables import load_task
from ovule.core.library.records import Archive
from ovule.core.substrate import Task


class Photo(NamedTuple):
    """An ordinary picture, to be traced."""

    pixels: NDArray[np.uint8]


Contents = Opened | Archive | Champion | Task | Photo


def read_any(path: Path, marks: Marks = "auto") -> Contents:
    """What the file holds, for Breed, Draw or Grow; else `OvuleError`."""
    if path.suffix.lower() == SUFFIX:
        return open_session(path)
    if path.suffix.lower() == ".csv":
        return load_task(path)
    if path.suffix.lower() in (".jpg", ".jpeg", ".webp"):
        return Photo(load_picture(path))
    try:
        return open_champion(path) if is_champion(path) else open_file(path, marks)
    except NoGenomeError:
        return Photo(load_picture(path))
