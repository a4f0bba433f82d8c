"""What the export dialogs share: a preview beside a form whose answers are remembered."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QLayout,
    QPushButton,
    QWidget,
)

from ovule.app.widgets.controls import column, label, panel, row
from ovule.app.widgets.exporting.subject import Subject
from ovule.app.widgets.settings import settings
from ovule.app.widgets.tiles import PictureBox
from ovule.app.widgets.worker import Worker

Field = QCheckBox | QComboBox | QDoubleSpinBox

_PREVIEW_SIDE, _FORM_WIDTH, _MARGIN = 380, 350, 16


class ExportDialog(QDialog):
    """Shown with `open()`. It deletes itself, and stops its `painter`, when it closes."""

    def __init__(self, parent: QWidget, title: str, subject: Subject, painter: Worker) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.painter = painter
        self.preview = PictureBox("Preview", "Drawing the preview…")
        self.preview.setFixedSize(_PREVIEW_SIDE, _PREVIEW_SIDE)
        words = " · ".join(filter(None, (subject.label, subject.name)))
        self.caption = label(role="heading")
        self.caption.ensurePolished()
        fitting = self.caption.fontMetrics().elidedText
        self.caption.setText(fitting(words, Qt.TextElideMode.ElideRight, _PREVIEW_SIDE))
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.summary = label(role="hint", wrap=True)
        self._remembered: dict[str, Field] = {}
        self._form = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.finished.connect(painter.drop)
        self.finished.connect(self.deleteLater)

    def lay_out(self, *rows: tuple[str, QWidget | QLayout]) -> None:
        for text, field in rows:
            self._form.addRow(label(text), field)
        cancel, export = QPushButton("Cancel"), QPushButton("Export…")
        cancel.setAutoDefault(False)
        cancel.clicked.connect(self.reject)
        export.clicked.connect(self.accept)
        buttons = row(None, cancel, export)
        side = panel("side", column(self._form, self.summary, None, buttons, margin=_MARGIN))
        side.setFixedWidth(_FORM_WIDTH)
        layout = row(column(self.preview, self.caption, margin=_MARGIN), side, spacing=0)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        export.setDefault(True)

    def show_row(self, field: QWidget | QLayout, is_shown: bool) -> None:
        self._form.setRowVisible(field, is_shown)

    def remember(self, *fields: Field) -> None:
        """Give the fields, in order, the values they had at the last export."""
        for field in fields:
            key = f"{self.windowTitle()}/{field.accessibleName()}"
            self._remembered[key] = field
            if isinstance(field, QCheckBox):
                field.setChecked(bool(settings().value(key, field.isChecked(), bool)))
            elif isinstance(field, QComboBox):
                field.setCurrentText(str(settings().value(key)))
            elif isinstance(value := settings().value(key, field.value(), float), float):
                field.setValue(value)

    def accept(self) -> None:
        store = settings()
        for key, field in self._remembered.items():
            if isinstance(field, QCheckBox):
                store.setValue(key, field.isChecked())
            elif isinstance(field, QComboBox):
                store.setValue(key, field.currentText())
            else:
                field.interpretText()
                store.setValue(key, field.value())
        super().accept()


def tick_box(text: str, tip: str) -> QCheckBox:
    """Ticked to begin with."""
    made = QCheckBox(text)
    made.setAccessibleName(text)
    made.setToolTip(tip)
    made.setCheckState(Qt.CheckState.Checked)
    return made
