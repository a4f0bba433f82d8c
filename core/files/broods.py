"""Writing a whole brood, and contact sheets."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, Progress, blaming
from ovule.core.files.embedding import SHEET_TEXTS
from ovule.core.files.genomes import save
from ovule.core.files.strips import save_strips
from ovule.core.genome import Genome
from ovule.core.rendering import fitted_size, render
from ovule.core.rendering.pictures import Pixels

SHEET = "sheet.png"

_TILE, _GAP, _GROUND = 256, 8, 40


def save_brood(children: Sequence[Genome], folder: AnyPath) -> None:
    """Write one genome a child and a contact sheet: all of them, or none."""
    check_brood_folder(folder)
    digits = max(2, len(str(len(children))))
    with blaming(folder):
        Path(folder).mkdir(parents=True, exist_ok=True)
    with ExitStack() as undo:
        for number, child in enumerate(children, 1):
            path = Path(folder, f"child-{number:0{digits}}.json")
            save(child, path)
            undo.callback(path.unlink)
        save_sheet(children, Path(folder, SHEET))
        undo.pop_all()


def check_brood_folder(folder: AnyPath) -> None:
    if Path(folder, SHEET).exists() or any(Path(folder).glob("child-*.json")):
        raise OvuleError(f"{folder}: the folder already holds a brood; choose another")


def save_sheet(
    genomes: Sequence[Genome], path: AnyPath, progress: Progress = lambda _: None
) -> None:
    """Write the pictures in reading order, each in its own shape. Many are drawn smaller."""
    if not 1 <= len(genomes) <= limits.CONTACT_SHEET:
        raise OvuleError(
            f"{path}: a contact sheet holds from 1 picture to the limit of "
            f"{limits.CONTACT_SHEET:,}, not {len(genomes):,}"
        )
    columns = min(len(genomes), math.ceil(math.sqrt(1.5 * len(genomes))))
    side = min(_TILE, (limits.LOSSY_SIDE - _GAP) // columns - _GAP)
    sizes = [fitted_size(genome, side) for genome in genomes]
    across, down = (max(lengths) + _GAP for lengths in zip(*sizes, strict=True))
    sheet_width = columns * across + _GAP

    def ground(depth: int) -> Pixels:
        return np.full((depth, sheet_width, 3), _GROUND, np.uint8)

    def row(first: int) -> Pixels:
        strip = ground(down)
        for column, genome in enumerate(genomes[first : first + columns]):
            width, height = size = sizes[first + column]
            left, top = column * across + (across + _GAP - width) // 2, (down + _GAP - height) // 2
            strip[top : top + height, left : left + width] = render(genome, size, samples=2)
        return strip

    rows = [partial(row, first) for first in range(0, len(genomes), columns)]
    size = sheet_width, len(rows) * down + _GAP
    save_strips([*rows, partial(ground, _GAP)], path, size, progress, SHEET_TEXTS)
