"""Reading a file for whichever workspace shows its kind. Each reader is imported when needed."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ovule.app.grow.column_question import ColumnQuestion, read_table
from ovule.core.choices import Marks
from ovule.core.errors import OvuleError
from ovule.core.files import suffixes

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ovule.core.files.champions import Champion
    from ovule.core.files.opening import Opened
    from ovule.core.library.records import Archive
    from ovule.core.substrate import Problem


class Photo(NamedTuple):
    """An ordinary picture, to be traced."""

    pixels: "NDArray[np.uint8]"


Contents: TypeAlias = "Opened | Archive | Champion | Problem | ColumnQuestion | Photo"


def read_any(path: Path, marks: Marks = "auto") -> Contents:
    """What the file holds, for Breed, Draw or Grow; else `OvuleError`."""
    suffix = path.suffix.lower()
    if suffix in suffixes.SESSION:
        from ovule.core.files.sessions import open_session

        return open_session(path)
    if suffix in suffixes.TABLE:
        return read_table(path)
    if suffix in suffixes.PHOTO:
        return _photo(path)
    from ovule.core.files.embedding import NoGenomeError
    from ovule.core.files.opening import open_file

    try:
        return open_file(path, marks)
    except NoGenomeError:
        return _photo(path)
    except OvuleError:
        if suffix not in suffixes.JSON:
            raise
        from ovule.core.files.champions import is_champion, open_champion

        if not is_champion(path):
            raise
        return open_champion(path)


def _photo(path: Path) -> Photo:
    from ovule.core.files.photos import load_picture

    return Photo(load_picture(path))
