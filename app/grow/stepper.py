"""Buttons to go back and forth, with a line that says where one is."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ovule.app.grow.fitted import ElidedHint
from ovule.app.widgets.controls import action, button, row


class Stepper(QWidget):
    stepped = Signal(int)
    """1 or −1."""

    def __init__(self, noun: str) -> None:
        super().__init__()
        self.back, self.forward = (
            action(
                self,
                f"&{word.capitalize()} {noun}",
                f"Show the {word} {noun}",
                lambda by=by: self.stepped.emit(by),  # type: ignore[misc]
                key,
                symbol=f"chevron-{side}",
            )
            for word, by, key, side in (("previous", -1, ",", "left"), ("next", 1, ".", "right"))
        )
        self.addActions([self.back, self.forward])
        self.caption = ElidedHint()
        layout = row(button(self.back), button(self.forward), self.caption, spacing=2)
        layout.setStretch(2, 1)
        self.setLayout(layout)
