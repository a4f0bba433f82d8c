"""Small builders that keep actions, labels and layouts alike across the panels."""

import html
from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ovule.app.widgets.theme import COLOURS, icon

Key = str | QKeySequence.StandardKey
Cell = QWidget | QLayout | None
"""None stands for stretch."""

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}

_Layout = TypeVar("_Layout", bound=QBoxLayout)


def action(
    parent: QObject,
    text: str,
    tip: str,
    slot: Callable[[], object] | None = None,
    *keys: Key,
    symbol: str = "",
    checkable: bool = False,
) -> QAction:
    """An action whose tooltip names its first key."""
    made = QAction(text, parent)
    made.setShortcuts(
        [
            binding
            for key in keys
            for binding in ([QKeySequence(key)] if isinstance(key, str) else _bindings(key))
        ]
    )
    key_name = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(f"{tip} ({key_name})" if key_name else tip)
    made.setCheckable(checkable)
    if symbol:
        made.setIcon(icon(symbol))
        made.setIconVisibleInMenu(False)
        made.setProperty("symbol", symbol)
    if slot:
        made.triggered.connect(lambda: slot())
    return made


def _bindings(key: QKeySequence.StandardKey) -> list[QKeySequence]:
    bindings = QKeySequence.keyBindings(key)
    # Linux desktops disagree about redo, and people bring the habit of either.
    extra = ["Ctrl+Shift+Z", "Ctrl+Y"] if key == QKeySequence.StandardKey.Redo else []
    return bindings + [QKeySequence(name) for name in extra if QKeySequence(name) not in bindings]


def add_entries(menu: QMenu, entries: list[QAction | None]) -> None:
    """None is a separator."""
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        else:
            menu.addAction(entry)


def separator(parent: QObject) -> QAction:
    made = QAction(parent)
    made.setSeparator(True)
    return made


def show_context_menu(widget: QWidget, at: QPoint) -> None:
    """Offer the widget's actions at a point of the screen."""
    menu = QMenu(widget)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.setToolTipsVisible(True)
    menu.addActions(widget.actions())
    menu.popup(at)


def changes_pixel_ratio(event: QEvent) -> bool:
    """As when the window moves to another screen. No resize event comes with it."""
    return event.type() == QEvent.Type.DevicePixelRatioChange


def button(source: QAction, *, text: bool = False, role: str = "") -> QToolButton:
    """A button for an action: its icon, with or without its text. A role is styled in the sheet."""
    made = QToolButton()
    if role == "primary" and source.property("symbol"):
        source.setIcon(icon(source.property("symbol"), COLOURS.on_accent))
    made.setDefaultAction(source)
    made.setAccessibleName(source.iconText())
    made.setProperty("role", role)
    made.setIconSize(QSize(18, 18))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if source.icon().isNull():
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
    elif text or role:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        made.setProperty("shrinks", not role)
    return made


def with_menu(opener: QToolButton, menu: QMenu) -> QToolButton:
    """Makes a click on the button open the menu."""
    opener.setMenu(menu)
    opener.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    menu.setToolTipsVisible(True)
    return opener


def dialog_buttons(dialog: QDialog, verb: str) -> tuple[QDialogButtonBox, QPushButton]:
    """Cancel and `verb`, and the second by itself. The dialog is deleted once it closes."""
    buttons, roles = QDialogButtonBox(), QDialogButtonBox.ButtonRole
    accept = buttons.addButton(verb, roles.AcceptRole)
    buttons.addButton("Cancel", roles.RejectRole).setAutoDefault(False)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.finished.connect(dialog.deleteLater)
    return buttons, accept


def check_box(source: QAction) -> QCheckBox:
    """A box for a checkable action."""
    box = QCheckBox(source.text())
    box.setToolTip(source.toolTip())
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.clicked.connect(source.trigger)
    source.toggled.connect(box.setChecked)
    source.enabledChanged.connect(box.setEnabled)
    return box


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """A label that shows any text as typed. Its role, such as "hint", is styled in the sheet."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


def plain_tip(text: str) -> str:
    """A tooltip that shows `text` as typed; Qt would read anything like a tag as HTML."""
    return f"<p style='white-space:pre'>{html.escape(text)}</p>"


def plain_entry(text: str) -> str:
    """A menu's or button's text that shows as typed; Qt gives & and tabs a meaning there."""
    return " ".join(text.replace("&", "&&").split())


def slider(name: str, tip: str, low: int, high: int, value: int) -> QSlider:
    made = QSlider(Qt.Orientation.Horizontal)
    made.setRange(low, high)
    made.setValue(value)
    made.setAccessibleName(name)
    made.setToolTip(tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


def choice(name: str, options: Mapping[str, object]) -> QComboBox:
    """Each option's value is the box's `currentData()`."""
    made = QComboBox()
    made.setAccessibleName(name)
    made.setToolTip(name)
    for text, value in options.items():
        made.addItem(text, value)
    return made


def number(
    name: str, low: float, high: float, decimals: int = 0, suffix: str = ""
) -> QDoubleSpinBox:
    """A field that reports a typed value only once it is complete."""
    made = QDoubleSpinBox()
    made.setAccessibleName(name)
    made.setToolTip(name)
    made.setDecimals(decimals)
    made.setRange(low, high)
    made.setSuffix(suffix)
    made.setKeyboardTracking(False)
    made.setMinimumWidth(60)
    return made


def row(*cells: Cell, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    return _filled(QHBoxLayout(), cells, margin, spacing)


def column(*cells: Cell, margin: int = 0, spacing: int = 6) -> QVBoxLayout:
    return _filled(QVBoxLayout(), cells, margin, spacing)


def panel(role: str, layout: QLayout) -> QFrame:
    """A "bar", "side", "foot" or "card" around a layout."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def holding(layout: QLayout) -> QWidget:
    """A plain widget around a layout, so that it can be hidden or sized as one."""
    made = QWidget()
    made.setLayout(layout)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    """Up and down only."""
    made = QScrollArea(widgetResizable=True)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setWidget(content)
    return made


def add_row(form: QFormLayout, caption: QLabel, field: QWidget | QLayout) -> None:
    """Left to itself, a form puts a caption level with the top of a tall field."""
    caption.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.MinimumExpanding)
    form.addRow(caption, field)


def section(title: str, **rows: QWidget | QLayout) -> QWidget:
    """Captioned fields, under a heading if there is a `title`."""
    form = QFormLayout()
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(5)
    if title:
        form.addRow(label(title, "heading"))
    for name, field in rows.items():
        caption = label(name, "hint")
        caption.setMinimumWidth(58)
        add_row(form, caption, field)
    made = holding(form)
    made.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return made


def _filled(layout: _Layout, cells: tuple[Cell, ...], margin: int, spacing: int) -> _Layout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for cell in cells:
        if cell is None:
            layout.addStretch()
        elif isinstance(cell, QLayout):
            layout.addLayout(cell)
        else:
            layout.addWidget(cell)
    return layout
