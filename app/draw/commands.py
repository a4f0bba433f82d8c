"""The actions that work on the selection."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtGui import QAction, QKeySequence

from ovule.app.draw.document import Document
from ovule.app.draw.part_actions import USUAL_RING, USUAL_ROW, PartActions, mirror_axis
from ovule.app.widgets.controls import Key, action
from ovule.core.drawing import Drawing, Group, Item, Repeat, Shape, editing, primitives, shading
from ovule.core.drawing.model import walk
from ovule.core.drawing.outlines import Outline
from ovule.core.drawing.regularities import usual_spacing
from ovule.core.drawing.shading import Shading
from ovule.core.drawing.shapes import frame_around
from ovule.core.errors import OvuleError

PAGE_SHAPES = {
    "Square": 1.0,
    "Landscape 4:3": 4 / 3,
    "Portrait 3:4": 3 / 4,
    "Wide 16:9": 16 / 9,
    "Tall 9:16": 9 / 16,
    "Banner 3:1": 3.0,
}

_SHADINGS: dict[Shading, tuple[str, str, str]] = {
    "linear": ("Linear &gradient", "Shade it along a line", "G"),
    "radial": ("Radial grad&ient", "Shade it from a centre", "Shift+G"),
    "flat": ("Flat &colour", "Give it one colour", ""),
}

Edit = Callable[[Drawing, frozenset[str]], Drawing]


def shaded(kind: Shading, drawing: Drawing, names: frozenset[str]) -> Drawing:
    return editing.restyled(drawing, names, lambda shape: shading.shaded(shape, kind))


class DrawCommands(PartActions):
    def __init__(self, document: Document) -> None:
        self._document = document
        keys, make = QKeySequence.StandardKey, self._action
        up, down = (partial(editing.restacked, upwards=upwards) for upwards in (True, False))
        edits = (
            self._mirrored,
            self._repeated,
            self._turned,
            up,
            down,
            self._duplicated,
            editing.removed,
        )
        super().__init__(document, *(partial(self._apply, edit) for edit in edits))
        self._needing_selection = [*self.copying, *self.arranging]
        self.link = make("&Link", "Make them change together", editing.linked, "L", "link-variant")
        self.unlink = make(
            "U&nlink", "Part a module", self._unlinked, "Shift+L", "link-variant-off"
        )
        self.shadings = [
            make(text, tip, partial(shaded, kind), key, "")
            for kind, (text, tip, key) in _SHADINGS.items()
        ]
        self.page_shapes = [
            action(
                document, name, f"Make the page {name.lower()}", partial(self._shape_page, aspect)
            )
            for name, aspect in PAGE_SHAPES.items()
        ]
        self.select_all = action(
            document, "Select &all", "Select every part", self._all, keys.SelectAll
        )
        document.changed.connect(self._show_state)
        self._show_state()

    def redraw_with_sides(self, sides: int, star: bool) -> None:
        """The polygon or star that was just drawn follows the number."""
        document = self._document

        def redrawn(shape: Shape) -> Shape:
            if not isinstance(shape.geometry, Outline):
                return shape
            return replace(shape, geometry=primitives.with_sides(shape.geometry, sides, star))

        if document.selection:
            gesture = "sides", document.selection
            document.commit(
                editing.restyled(document.drawing, document.selection, redrawn), gesture
            )

    def _apply(self, edit: Edit) -> None:
        try:
            self._document.commit(edit(self._document.drawing, self._document.selection))
        except OvuleError as error:
            self._document.refused.emit(error)

    def _action(self, text: str, tip: str, edit: Edit, key: Key, symbol: str) -> QAction:
        made = action(self._document, text, tip, partial(self._apply, edit), key, symbol=symbol)
        self._needing_selection.append(made)
        return made

    def _show_state(self) -> None:
        items = self._document.selected
        for each in self._needing_selection:
            each.setEnabled(bool(items))
        self.link.setEnabled(len(items) > 1)
        self.unlink.setEnabled(bool(self._modules()))
        self.mirror.setChecked(bool(items) and all(item.regularity.mirror for item in items))
        self.repeat.setChecked(bool(items) and all(item.regularity.repeat for item in items))
        self.radial.setChecked(bool(items) and all(item.regularity.radial > 1 for item in items))

    def _modules(self) -> list[str]:
        """The selected modules, and those that hold a selected shape."""
        document = self._document
        return [
            item.name
            for item in walk(document.drawing.items)
            if isinstance(item, Group)
            and not document.selection.isdisjoint(
                [item.name, *(e.name for e in item.items if not isinstance(e, Group))]
            )
        ]

    def _shape_page(self, aspect: float) -> None:
        self._document.commit(editing.with_aspect(self._document.drawing, aspect))

    def _all(self) -> None:
        self._document.select(item.name for item in self._document.drawing.items)

    def _mirrored(self, drawing: Drawing, names: frozenset[str]) -> Drawing:
        axis = mirror_axis(frame_around(self._document.selected), drawing.page)
        return editing.annotated(drawing, names, mirror=axis if self.mirror.isChecked() else "")

    def _turned(self, drawing: Drawing, names: frozenset[str]) -> Drawing:
        return editing.annotated(
            drawing, names, radial=USUAL_RING if self.radial.isChecked() else 1
        )

    def _repeated(self, drawing: Drawing, names: frozenset[str]) -> Drawing:
        row = Repeat("y", usual_spacing(self._document.selected, "y"), USUAL_ROW)

        def repeated(item: Item) -> Item:
            repeat = (item.regularity.repeat or row) if self.repeat.isChecked() else None
            return replace(item, regularity=replace(item.regularity, repeat=repeat))

        return editing.changed(drawing, names, repeated)

    def _unlinked(self, drawing: Drawing, _: frozenset[str]) -> Drawing:
        return editing.unlinked(drawing, self._modules())

    def _duplicated(self, drawing: Drawing, names: frozenset[str]) -> Drawing:
        return editing.duplicated(drawing, names, max(drawing.page[2:]) / 40)
