"""The actions that work on the picture and its selection."""

from functools import partial

from PySide6.QtGui import QKeySequence

from ovule.app.draw.part_actions import USUAL_RING, USUAL_ROW, PartActions, mirror_axis
from ovule.app.edit.changes import Edit, on_each, on_parts, on_picture, with_copies
from ovule.app.edit.document import PictureDocument
from ovule.app.edit.state import State
from ovule.app.widgets.controls import action
from ovule.core import edit
from ovule.core.genome import Genome
from ovule.core.genome.roles import BACKGROUND

_SYMMETRIES: dict[str, str | int] = {
    **{f"Mirror the {half} half": half for half in ("left", "right", "top", "bottom")},
    **{f"Kaleidoscope of {count}": count for count in (3, 4, 5, 6, 8, 12)},
}


class EditCommands(PartActions):
    def __init__(self, document: PictureDocument) -> None:
        self._document, self._look = document, ("", "")
        """Which picture, and which of its parts, the copied look belongs to."""
        edits = (
            Edit(self._mirrored),
            Edit(_repeated),
            Edit(_turned),
            on_parts(edit.reorder, 1),
            on_parts(edit.reorder, -1),
            on_parts(edit.duplicate),
            on_parts(edit.remove),
        )
        super().__init__(document, *(partial(self._apply, each) for each in edits))
        act = partial(action, document)
        self.copy_look = act(
            "Copy l&ook",
            "Copy this part's colours and patterns",
            partial(document.in_turn, self._copy_look),
            "Ctrl+Shift+C",
            symbol="eyedropper-variant",
        )
        self.paste_look = act(
            "Paste loo&k",
            "Give it the copied colours and patterns",
            partial(document.in_turn, self._paste_look),
            "Ctrl+Shift+V",
            symbol="format-paint",
        )
        self.select_all = act(
            "Select &all", "Select every part", self._all, QKeySequence.StandardKey.SelectAll
        )
        self.symmetries = [
            act(text, text, partial(self._apply, on_picture(edit.symmetrise, kind)))
            for text, kind in _SYMMETRIES.items()
        ]
        document.changed.connect(self._show_state)
        self._show_state()

    def _apply(self, change: Edit) -> None:
        self._document.commit(change)

    def _show_state(self) -> None:
        state, (picture, source) = self._document.state, self._look
        places = [each.location for each in state.placed.values()]
        for each in (*self.copying, *self.arranging):
            each.setEnabled(bool(places))
        self.delete.setEnabled(bool(state.selection - {BACKGROUND}))
        self.mirror.setChecked(bool(places) and all(each.mirror for each in places))
        self.repeat.setChecked(bool(places) and all(each.row != 1 for each in places))
        self.radial.setChecked(bool(places) and all(each.ring > 1 for each in places))
        self.copy_look.setEnabled(bool(state.part and state.paints))
        has_look = picture == self._document.key and state.has(source)
        self.paste_look.setEnabled(has_look and bool(state.selection - {source}))

    def _all(self) -> None:
        parts = self._document.state.genome.parts
        self._document.select({part.name for part in parts if not part.module} - {BACKGROUND})

    def _copy_look(self) -> None:
        self._look = self._document.key, self._document.state.part or ""
        self._show_state()

    def _paste_look(self) -> None:
        source = self._look[1]
        self._apply(on_each(lambda genome, name: edit.copy_look(genome, source, name)))

    def _mirrored(self, state: State) -> Genome:
        if not (frame := state.frame) or all(
            each.location.mirror for each in state.placed.values()
        ):
            return with_copies(mirror="").apply(state)
        return with_copies(mirror=mirror_axis(frame, self._document.drawing.page)).apply(state)


def _repeated(state: State) -> Genome:
    is_row = all(each.location.row != 1 for each in state.placed.values())
    return with_copies(row=1 if is_row else USUAL_ROW).apply(state)


def _turned(state: State) -> Genome:
    is_ring = all(each.location.ring > 1 for each in state.placed.values())
    return with_copies(ring=1 if is_ring else USUAL_RING).apply(state)
