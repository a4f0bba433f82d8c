"""The research settings, one fold deeper than the toolbar."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFormLayout,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from ovule.app.grow.runner import RunSetup
from ovule.app.widgets.controls import add_row, label
from ovule.core import limits
from ovule.core.substrate import DataSet, Settings, Task

_COUNTS = {
    "rows": ("Sheet width", "Neurons along x in each hidden sheet", 1, limits.SHEET_SIDE),
    "columns": ("Sheet height", "Neurons along y in each hidden sheet", 1, limits.SHEET_SIDE),
    "population": ("Population", "Individuals in a generation", 2, limits.POPULATION),
    "learners": ("Learners", "Networks that learn in each generation", 2, limits.POPULATION),
    "learning_steps": (
        "Steps each",
        "Steps of gradient descent for each learner in each generation",
        1,
        limits.LEARNING_STEPS,
    ),
    "patience": (
        "Patience",
        "Generations without a gain on what is held back, after which a run stops",
        1,
        limits.GENERATIONS,
    ),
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
_NOTE = "Any change but more generations or patience restarts the run."


class SettingsForm(QWidget):
    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._settings, self._shape = Settings(), (1, 1)
        self.boxes: dict[str, QSpinBox | QDoubleSpinBox] = {}
        self.fixed = QCheckBox("Plain HyperNEAT")
        self.fixed.setToolTip("Compare with a substrate that is fixed from the start")
        self.fixed.clicked.connect(lambda: self._edit("fixed", self.fixed.isChecked()))
        self.learn = QCheckBox("Learn by gradient descent")
        self.learn.setToolTip("Tune the CPPN's weights between generations; children inherit them")
        self.learn.clicked.connect(lambda: self._edit("learn", self.learn.isChecked()))
        defaults = QPushButton("Restore defaults")
        defaults.setToolTip("Go back to the settings that suit the task")
        defaults.clicked.connect(lambda: self.edited.emit(Settings(fields=self._settings.fields)))
        self._form = form = QFormLayout(self)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        form.setVerticalSpacing(5)
        form.addRow(label("Settings", "heading"))
        form.addRow(self.learn)
        self._add_counts("learners", "learning_steps", "population", "rows", "columns")
        self._add_counts("generations", "patience")
        form.addRow(label("Chance of growth", "heading"))
        self._add_rates(_GROWTH)
        form.addRow(label("Chance in the CPPN", "heading"))
        self._add_rates(_CPPN)
        form.addRow(self.fixed)
        self._add_counts("fixed_layers", "fixed_sheets")
        form.addRow(defaults)
        form.addRow(label(_NOTE, "hint", wrap=True))

    def show_settings(self, setup: RunSetup) -> None:
        """Only those that matter to its task and method."""
        task, settings = setup.task, setup.in_force
        self._settings, self._shape = setup.settings, settings.sheet or (1, 1)
        learns, is_table = bool(settings.learn), isinstance(task, Task)
        self.learn.setChecked(learns)
        self._form.setRowVisible(self.learn, isinstance(task, Task | DataSet))
        matters = {"learners": learns, "learning_steps": learns, "population": not learns}
        matters |= dict.fromkeys(("delete_node", "delete_link"), is_table and not learns)
        matters["patience"] = not is_table
        sides = dict(zip(("rows", "columns"), self._shape, strict=True))
        self.fixed.setChecked(settings.fixed)
        for name, box in self.boxes.items():
            with QSignalBlocker(box):
                box.setValue(sides.get(name) or getattr(settings, name))
            self._form.setRowVisible(box, matters.get(name, True))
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
        add_row(self._form, label(title), box)

    def _edit(self, name: str, value: float) -> None:
        shapes = {"rows": (value, self._shape[1]), "columns": (self._shape[0], value)}
        change = {"sheet": shapes[name]} if name in shapes else {name: value}
        self.edited.emit(replace(self._settings, **change))
