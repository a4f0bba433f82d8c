"""Making a palette by hand."""

from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QMenu, QScrollArea, QToolButton, QWidget

from ovule.app.widgets.colour_picker import Chip, ColourPicker
from ovule.app.widgets.controls import action, button

_CHIP, _SCROLL_BAR, _MOST_ROWS = 30, 10, 2


class PaletteChips(QScrollArea):
    """A chip for each colour, which opens a picker, and a button that adds one."""

    edited = Signal(object)
    """A tuple of colours, not checked yet."""
    refused = Signal(Exception)

    def __init__(self) -> None:
        super().__init__()
        self.chips: list[Chip] = []
        self._colours: tuple[str, ...] = ()
        self._add = button(action(self, "Add a colour", "Add a colour", self._ask, symbol="plus"))
        self._add.setFixedSize(_CHIP, _CHIP)
        self._grid = QGridLayout()
        self._grid.setSpacing(0)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        holder = QWidget()
        holder.setLayout(self._grid)
        self.setWidget(holder)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(_CHIP)

    def show_colours(self, colours: tuple[str, ...]) -> None:
        self._colours = colours
        while len(self.chips) > len(colours):
            self._grid.removeWidget(chip := self.chips.pop())
            chip.hide()
            chip.deleteLater()
        while len(self.chips) < len(colours):
            chip = Chip(f"Colour {len(self.chips) + 1}")
            chip.setFixedSize(_CHIP, _CHIP)
            chip.clicked.connect(partial(self._ask, len(self.chips)))
            self.chips.append(chip)
        for chip, colour in zip(self.chips, colours, strict=True):
            chip.show_colour(QColor(colour))
            chip.setToolTip(f"{colour}. Click to change or remove it.")
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        columns = max(1, (self.width() - _SCROLL_BAR) // _CHIP)
        cells: list[QToolButton] = [*self.chips, self._add]
        for index, cell in enumerate(cells):
            self._grid.addWidget(cell, *divmod(index, columns))
            if index:
                QWidget.setTabOrder(cells[index - 1], cell)
        self.setMaximumHeight(_CHIP * min(len(self.chips) // columns + 1, _MOST_ROWS))

    def _ask(self, index: int | None = None) -> None:
        """Change the colour at `index`, or add one."""
        colours, at = self._colours, len(self._colours) if index is None else index
        before, after = colours[:at], colours[at + 1 :]
        menu, picker = QMenu(self), ColourPicker()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        picker.show_colour(QColor((*colours[at:], *colours[-1:], "white")[0]))
        picker.chosen.connect(lambda colour: self.edited.emit((*before, colour.name(), *after)))
        picker.refused.connect(self.refused)
        picker.refused.connect(menu.close)
        picker.join(menu)
        if index is not None:
            remove = partial(self.edited.emit, before + after)
            menu.addAction(action(menu, "&Remove", "Take this colour out of the palette", remove))
        # Above the chips: there is seldom room below, and they should stay in view.
        menu.setMinimumWidth(self.width())
        menu.popup(self.mapToGlobal(QPoint(0, -menu.sizeHint().height() - 2)))


class HexField(QLineEdit):
    """Enter is its own here, and does not breed."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Hex codes")
        self.setPlaceholderText("Paste colours: #0b132b, #f4d35e")
        self.setToolTip("Type or paste hex codes or colour names, then press Enter")
        self.setAcceptDrops(False)  # A file that is dropped here is for the chooser.

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        ):
            event.accept()
            return True
        return super().event(event)
