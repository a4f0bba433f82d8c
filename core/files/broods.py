"""Writing a whole brood, and contact sheets."""

import math
import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from hashlib import sha256
from io import BytesIO
from itertools import groupby
from pathlib import Path

import numpy as np

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, Progress, blaming, writing
from ovule.core.files.embedding import SHEET_TEXTS
from ovule.core.files.strips import Strip, check_export, write_strips
from ovule.core.formats.codec import to_json
from ovule.core.genome import Genome
from ovule.core.rendering import fitted_size, render_many
from ovule.core.rendering.pictures import Pixels
from ovule.core.replacing import claim, replacing

SHEET = "sheet.png"

_PLAN = ".ovule-brood.part"
"""While a brood is being written: a digest of each of its files, to tell them from the user's."""
_TILE, _GAP, _GROUND = 256, 8, 40


def save_brood(children: Sequence[Genome], folder: AnyPath) -> None:
    """Write one genome a child and a contact sheet: all of them, or none."""
    check_brood_folder(folder)
    with blaming(folder):
        strips, size = _sheet_strips(children)
        write_strips(strips, sheet := BytesIO(), ".png", size, lambda _: None, SHEET_TEXTS)
    digits = max(2, len(str(len(children))))

    def files() -> Iterator[tuple[str, bytes]]:
        for number, child in enumerate(children, 1):
            yield f"child-{number:0{digits}}.json", to_json(child)
        yield SHEET, sheet.getvalue()  # Last, and so the sign of a whole brood.

    with blaming(folder), _planned(Path(folder), [_digest(*each) for each in files()]):
        for name, data in files():
            with replacing(Path(folder, name)) as file:
                file.write(data)


def check_brood_folder(folder: AnyPath) -> None:
    """Refuse a folder with a brood's files, unless a killed run left them and none has changed."""
    plan = []
    with suppress(OSError):
        plan = Path(folder, _PLAN).read_bytes().split()
    with blaming(folder):
        _check_free(Path(folder), plan)


def save_sheet(
    genomes: Sequence[Genome], path: AnyPath, progress: Progress = lambda _: None
) -> None:
    """Write the pictures in reading order, each in its own shape. Many are drawn smaller."""
    with blaming(path):
        strips, size = _sheet_strips(genomes)
    suffix = check_export(path, size)
    with writing(path) as file:
        write_strips(strips, file, suffix, size, progress, SHEET_TEXTS)


@contextmanager
def _planned(folder: Path, plan: list[bytes]) -> Iterator[None]:
    """Have the folder to oneself, cleared of any half brood before and after."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / _PLAN).open("ab+") as file:
        file.seek(0)
        if not claim(file):
            raise OvuleError("another brood is being written there; choose another folder")
        _check_free(folder, earlier := file.read().split())
        _remove_children(folder, earlier)
        file.truncate(0)
        file.write(b"\n".join(plan))
        file.flush()
        try:
            yield
        finally:
            if not (folder / SHEET).exists():
                _remove_children(folder, plan)
            file.close()  # Windows removes no open file.
            (folder / _PLAN).unlink(missing_ok=True)


def _check_free(folder: Path, plan: Collection[bytes]) -> None:
    if (folder / SHEET).exists() or not all(_is_planned(each, plan) for each in _children(folder)):
        raise OvuleError("the folder already holds a brood; choose another")


def _remove_children(folder: Path, plan: Collection[bytes]) -> None:
    for path in _children(folder):
        if _is_planned(path, plan):
            path.unlink()


def _children(folder: Path) -> list[Path]:
    return list(folder.glob("child-*.json"))


def _is_planned(path: Path, plan: Collection[bytes]) -> bool:
    return bool(plan) and path.is_file() and _digest(path.name, path.read_bytes()) in plan


def _digest(name: str, data: bytes) -> bytes:
    return sha256(os.fsencode(name) + data).hexdigest().encode()


def _sheet_strips(genomes: Sequence[Genome]) -> tuple[list[Strip], tuple[int, int]]:
    if not 1 <= len(genomes) <= limits.CONTACT_SHEET:
        raise OvuleError(
            "a contact sheet holds from 1 picture to the limit of "
            f"{limits.CONTACT_SHEET:,}, not {len(genomes):,}"
        )
    columns = min(len(genomes), math.ceil(math.sqrt(1.5 * len(genomes))))
    side = min(_TILE, (limits.LOSSY_SIDE - _GAP) // columns - _GAP)
    size_of = partial(fitted_size, longer_side=side)
    across, down = (max(lengths) + _GAP for lengths in zip(*map(size_of, genomes), strict=True))
    sheet_width = columns * across + _GAP

    def ground(depth: int) -> Pixels:
        return np.full((depth, sheet_width, 3), _GROUND, np.uint8)

    def row(first: int) -> Pixels:
        strip, pictures = ground(down), []
        for size, alike in groupby(genomes[first : first + columns], size_of):
            pictures += render_many(alike, size, samples=2)
        for column, picture in enumerate(pictures):
            height, width, _ = picture.shape
            left, top = column * across + (across + _GAP - width) // 2, (down + _GAP - height) // 2
            strip[top : top + height, left : left + width] = picture
        return strip

    rows = [partial(row, first) for first in range(0, len(genomes), columns)]
    return [*rows, partial(ground, _GAP)], (sheet_width, len(rows) * down + _GAP)
