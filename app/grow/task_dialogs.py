"""Asking what to predict, and which environment to control. The window stays live meanwhile."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QListWidget,
    QWidget,
)

from ovule.app.widgets.controls import choice, column, dialog_buttons, label

_SUGGESTED = "MountainCar-v0", "MountainCarContinuous-v0"
_KINDS = {
    "Tell classes from amounts for me": "",
    "Its numbers name classes": ":class",
    "Its numbers are amounts": ":value",
}


def ask_for_environment(parent: QWidget, then: Callable[[str], object]) -> None:
    dialog, name = QDialog(parent), QComboBox(editable=True)
    dialog.setWindowTitle("Another environment")
    name.setAccessibleName("Gymnasium id")
    name.addItems(_SUGGESTED)
    dialog.accepted.connect(lambda: then(name.currentText().strip().removeprefix("gym:")))
    hint = label("The id of a Gymnasium environment that observes a list of numbers", "hint")
    dialog.setLayout(column(hint, name, dialog_buttons(dialog, "Open")[0], margin=14, spacing=8))
    dialog.open()


def ask_for_targets(
    parent: QWidget,
    columns: Sequence[str],
    current: Collection[str],
    then: Callable[[list[str]], object],
) -> None:
    def chosen() -> list[str]:
        kind = kinds.currentData()
        return [name + kind for at, name in enumerate(columns) if names.item(at).isSelected()]

    dialog, names = QDialog(parent), QListWidget()
    dialog.setWindowTitle("What to predict")
    names.setAccessibleName("Columns")
    names.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
    names.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    names.addItems(columns)
    kinds = choice("What its numbers are", _KINDS)
    buttons, accept = dialog_buttons(dialog, "Predict")
    accept.setEnabled(False)
    names.itemSelectionChanged.connect(lambda: accept.setEnabled(bool(names.selectedItems())))
    names.itemDoubleClicked.connect(accept.click)
    for at in [at for at, name in enumerate(columns) if name in current]:
        names.setCurrentRow(at, names.selectionModel().SelectionFlag.Select)
    dialog.accepted.connect(lambda: then(chosen()))
    hint = "Choose a column, or several with Ctrl or Shift. The others become the inputs."
    cells = label(hint, "hint", wrap=True), names, kinds, buttons
    dialog.setLayout(column(*cells, margin=14, spacing=8))
    dialog.resize(340, 420)
    dialog.open()
