"""Writing a whole brood, and contact sheets."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, blaming, writing
from ovule.core.files.genomes import save
from ovule.core.files.png import write_png
from ovule.core.genome import Genome
from ovule.core.rendering import fitted_size, render_many
from ovule.core.rendering.pictures import Pixels

SHEET = "sheet.png"

_TILE, _GAP, _GROUND = 256, 8, 40


def save_brood(children: Sequence[Genome], folder: AnyPath) -> None:
    """Write one genome a child and a contact sheet: all of them, or none."""
    check_brood_folder(folder)
    digits = max(2, len(str(len(children))))
    sheet = contact_sheet(children)
    with blaming(folder):
        Path(folder).mkdir(parents=True, exist_ok=True)
    with ExitStack() as undo:
        for number, child in enumerate(children, 1):
            path = Path(folder, f"child-{number:0{digits}}.json")
            save(child, path)
            undo.callback(path.unlink)
        with writing(Path(folder, SHEET)) as file:
            write_png(file, (sheet.shape[1], sheet.shape[0]), [sheet])
        undo.pop_all()


def check_brood_folder(folder: AnyPath) -> None:
    if Path(folder, SHEET).exists() or any(Path(folder).glob("child-*.json")):
        raise OvuleError(f"{folder}: the folder already holds a brood; choose another")


def contact_sheet(genomes: Sequence[Genome]) -> Pixels:
    """The pictures in rows, in reading order."""
    width, height = fitted_size(genomes[0], _TILE)
    columns = min(len(genomes), math.ceil(math.sqrt(1.5 * len(genomes))))
    rows = math.ceil(len(genomes) / columns)
    shape = rows * (height + _GAP) + _GAP, columns * (width + _GAP) + _GAP, 3
    sheet = np.full(shape, _GROUND, np.uint8)
    for index, tile in enumerate(render_many(genomes, (width, height), samples=2)):
        row, column = divmod(index, columns)
        top, left = _GAP + row * (height + _GAP), _GAP + column * (width + _GAP)
        sheet[top : top + height, left : left + width] = tile
    return sheet
