"""The research settings, one fold deeper than the toolbar."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFormLayout,
    QPushButton,
    QSpinBox,
    QWidget,
)

from ovule.app.widgets.controls import label
from ovule.core import limits
from ovule.core.substrate import Settings, Task

_COUNTS = {
    "rows": ("Sheet width", "Neurons along x in each hidden sheet", 1, limits.SHEET_SIDE),
    "columns": ("Sheet height", "Neurons along y in each hidden sheet", 1, limits.SHEET_SIDE),
    "population": ("Population", "Individuals in a generation", 2, limits.POPULATION),
    "generations": ("Generations", "When a run gives up", 1, limits.GENERATIONS),
    "fixed_layers": ("Layers", "Hidden layers of the fixed substrate", 1, limits.LAYERS),
    "fixed_sheets": ("Sheets in each", "Sheets in each fixed layer", 1, limits.SHEETS_IN_LAYER),
}
_GROWTH = {"depth": "New layer", "breadth": "New sheet", "mapping": "New mapping"}
_CPPN = {
    "add_node": "Add node",
    "delete_node": "Delete node",
    "add_link": "Add link",
    "delete_link": "Delete link",
}


class SettingsForm(QWidget):
    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._settings, self._shape = Settings(), (1, 1)
        self.boxes: dict[str, QSpinBox | QDoubleSpinBox] = {}
        self.fixed = QCheckBox("Plain HyperNEAT")
        self.fixed.setToolTip("Compare with a substrate that is fixed from the start")
        self.fixed.clicked.connect(lambda: self._edit("fixed", self.fixed.isChecked()))
        defaults = QPushButton("Restore defaults")
        defaults.setToolTip("Go back to the paper's settings")
        defaults.clicked.connect(lambda: self.edited.emit(Settings()))
        self._form = form = QFormLayout(self)
        form.setVerticalSpacing(5)
        form.addRow(label("Settings", "heading"))
        self._add_counts("rows", "columns", "population", "generations")
        form.addRow(label("Chance of growth", "heading"))
        self._add_rates(_GROWTH)
        form.addRow(label("Chance in the CPPN", "heading"))
        self._add_rates(_CPPN)
        form.addRow(self.fixed)
        self._add_counts("fixed_layers", "fixed_sheets")
        form.addRow(defaults)
        form.addRow(label("A change restarts the run.", "hint"))

    def show_settings(self, settings: Settings, task: Task) -> None:
        self._settings, self._shape = settings, settings.sheet or (1, task.inputs)
        sides = dict(zip(("rows", "columns"), self._shape, strict=True))
        self.fixed.setChecked(settings.fixed)
        for name, box in self.boxes.items():
            with QSignalBlocker(box):
                box.setValue(sides.get(name) or getattr(settings, name))
            if name in _GROWTH or name.startswith("fixed"):
                box.setEnabled(settings.fixed != (name in _GROWTH))

    def _add_counts(self, *names: str) -> None:
        for name in names:
            title, tip, least, most = _COUNTS[name]
            self._add(name, title, tip, QSpinBox(minimum=least, maximum=most))

    def _add_rates(self, titles: dict[str, str]) -> None:
        for name, title in titles.items():
            tip = "The chance that a child undergoes this mutation"
            self._add(name, title, tip, QDoubleSpinBox(maximum=1, singleStep=0.05))

    def _add(self, name: str, title: str, tip: str, box: QSpinBox | QDoubleSpinBox) -> None:
        box.setAccessibleName(title)
        box.setToolTip(tip)
        box.setKeyboardTracking(False)
        box.setMinimumWidth(70)
        box.valueChanged.connect(partial(self._edit, name))
        self.boxes[name] = box
        self._form.addRow(title, box)

    def _edit(self, name: str, value: float) -> None:
        shapes = {"rows": (value, self._shape[1]), "columns": (self._shape[0], value)}
        change = {"sheet": shapes[name]} if name in shapes else {name: value}
        self.edited.emit(replace(self._settings, **change))
