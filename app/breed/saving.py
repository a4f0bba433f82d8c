"""Saving the current tile as a picture or a genome."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QKeySequence

from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action
from ovule.app.widgets.dialogs import ask_to_save
from ovule.app.widgets.workspace import Workspace
from ovule.core.files.genomes import save
from ovule.core.files.pictures import save_picture
from ovule.core.genome import Genome
from ovule.core.rendering import fitted_size

_PICTURE_SIDE = 2048


def saving_actions(
    workspace: Workspace, current: Callable[[], tuple[Genome, Genome | None] | None]
) -> list[QAction]:
    writer = workspace.new_worker()

    def ask(kinds: dict[str, str], write: Callable[[Genome, Path], None]) -> None:
        def chosen(genome: Genome, path: Path) -> None:
            saved = Notice(f"Saved {path.name}", brief=True)
            writer.run(partial(write, genome, path), lambda _: workspace.said.emit(saved))

        if tile := current():
            ask_to_save(workspace, "Save", workspace.title, kinds, partial(chosen, tile[0]))

    picture = partial(ask, {"PNG picture": ".png"}, _save_png)
    genome = partial(ask, {"Ovule genome": ".json"}, save)
    act, keys = partial(action, workspace), QKeySequence.StandardKey
    return [
        act("Save &picture…", "Save the current tile as a PNG", picture, "Ctrl+E"),
        act("Save &genome…", "Save the current tile's genome", genome, keys.Save),
    ]


def _save_png(genome: Genome, path: Path) -> None:
    save_picture(genome, path, fitted_size(genome, _PICTURE_SIDE))
