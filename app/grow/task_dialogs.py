"""Asking what to predict, and which environment to control. The window stays live meanwhile."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QInputDialog,
    QListWidget,
    QWidget,
)

from ovule.app.widgets.controls import choice, column, label

_SUGGESTED = "MountainCar-v0", "MountainCarContinuous-v0", "LunarLander-v3"
_KINDS = {
    "Tell classes from amounts for me": "",
    "Its numbers name classes": ":class",
    "Its numbers are amounts": ":value",
}
_Button = QDialogButtonBox.StandardButton


def ask_for_environment(parent: QWidget, then: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("Another environment")
    dialog.setLabelText("The id of a Gymnasium environment that observes a list of numbers:")
    dialog.setComboBoxItems(_SUGGESTED)
    dialog.setComboBoxEditable(True)
    dialog.textValueSelected.connect(lambda text: then(text.strip().removeprefix("gym:")))
    dialog.finished.connect(dialog.deleteLater)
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
    buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
    accept = buttons.button(_Button.Ok)
    accept.setEnabled(False)
    names.itemSelectionChanged.connect(lambda: accept.setEnabled(bool(names.selectedItems())))
    names.itemDoubleClicked.connect(accept.click)
    for at in [at for at, name in enumerate(columns) if name in current]:
        names.setCurrentRow(at, names.selectionModel().SelectionFlag.Select)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.accepted.connect(lambda: then(chosen()))
    dialog.finished.connect(dialog.deleteLater)
    hint = "Choose a column, or several with Ctrl or Shift. The others become the inputs."
    cells = label(hint, "hint", wrap=True), names, kinds, buttons
    dialog.setLayout(column(*cells, margin=14, spacing=8))
    dialog.resize(340, 420)
    dialog.open()
