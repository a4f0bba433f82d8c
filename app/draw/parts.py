"""The list of a drawing's parts, in which they can be renamed."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QTreeWidgetItem

from ovule.app.draw.document import Document
from ovule.app.draw.part_list import NAME, Entry, PartList
from ovule.core.drawing import Group, Item
from ovule.core.drawing.editing import changed, names_in
from ovule.core.drawing.naming import with_unique_names
from ovule.core.drawing.shapes import mean_paint
from ovule.core.errors import OvuleError


class ShapeList(PartList):
    item_flags = PartList.item_flags | Qt.ItemFlag.ItemIsEditable

    def __init__(self, document: Document) -> None:
        super().__init__(document, lambda: _entries(document.drawing.items))
        self.setToolTip("Double-click a part, or press F2, to rename it")
        self.itemChanged.connect(self._rename)

    def _rename(self, row: QTreeWidgetItem) -> None:
        # Later, because the list cannot be rebuilt from within its own signal.
        names = row.data(0, NAME), " ".join(row.text(0).split())
        QTimer.singleShot(0, self, partial(self._give_name, *names))

    def _give_name(self, old: str, new: str) -> None:
        drawing, self._listed = self._document.drawing, None
        if new in names_in(drawing) - {old}:
            self._document.refused.emit(OvuleError(f"Another part is already called {new}."))
        elif new:
            renamed = changed(drawing, [old], lambda item: replace(item, name=new))
            self._document.commit(with_unique_names(renamed))
        self._fill()


def _entries(items: tuple[Item, ...]) -> list[Entry]:
    return [
        Entry(item.name, _copies(item), None, _entries(item.items))
        if isinstance(item, Group)
        else Entry(item.name, _copies(item), mean_paint(item.fill or item.stroke), [])
        for item in reversed(items)
    ]


def _copies(item: Item) -> str:
    regularity, repeat = item.regularity, item.regularity.repeat
    words = [
        repeat and f"row of {repeat.count or 'many'}",
        regularity.mirror and "mirrored",
        regularity.radial > 1 and f"{regularity.radial} around",
    ]
    return ", ".join(word for word in words if word)
