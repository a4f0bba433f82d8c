"""Fields whose values are kept between exports, and choices that rule each other out."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QLayout,
    QSlider,
    QWidget,
)

from ovule.app.widgets.settings import settings

Field = QAbstractButton | QComboBox | QDoubleSpinBox | QSlider
Row = tuple[str, QWidget | QLayout]


def tick_box(text: str, tip: str, *, ticked: bool = False) -> QCheckBox:
    made = QCheckBox(text)
    made.setAccessibleName(text)
    made.setToolTip(tip)
    made.setChecked(ticked)
    return made


def restore(group: str, fields: Iterable[Field]) -> None:
    """Give the fields, in order, the values that were kept."""
    store = settings()
    for field in fields:
        key = f"{group}/{field.accessibleName()}"
        if isinstance(field, QAbstractButton):
            field.setChecked(bool(store.value(key, field.isChecked(), bool)))
        elif isinstance(field, QComboBox):
            field.setCurrentText(str(store.value(key)))
        elif isinstance(value := store.value(key, float(field.value()), float), float):
            if isinstance(field, QSlider):
                field.setValue(round(value))
            else:
                field.setValue(value)


def keep(group: str, fields: Iterable[Field]) -> None:
    store = settings()
    for field in fields:
        key = f"{group}/{field.accessibleName()}"
        if isinstance(field, QAbstractButton):
            store.setValue(key, field.isChecked())
        elif isinstance(field, QComboBox):
            store.setValue(key, field.currentText())
        else:
            store.setValue(key, float(field.value()))


def rule_out(box: QComboBox, reasons: Mapping[Any, str]) -> None:
    """Disable the entries whose value has a reason, and leave one that is chosen for the first."""
    for index in range(box.count()):
        item, reason = (
            cast(QStandardItemModel, box.model()).item(index),
            reasons.get(box.itemData(index), ""),
        )
        item.setEnabled(not reason)
        item.setToolTip(reason)
    if reasons.get(box.currentData()):
        box.setCurrentIndex(0)
