"""The files that were opened last."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from ovule.app.widgets.controls import plain_entry, plain_tip
from ovule.app.widgets.paths import from_setting, to_setting
from ovule.app.widgets.settings import settings
from ovule.core.text import printable

_MOST = 10


class RecentFiles(QMenu):
    def __init__(self, parent: QWidget, reopen: Callable[[Path], object]) -> None:
        super().__init__("Open r&ecent", parent)
        self.setToolTipsVisible(True)
        self._entries = [self.addAction("") for _ in range(_MOST)]
        self.triggered.connect(lambda entry: reopen(from_setting(entry.data())))
        self._show(_stored())

    def note(self, path: Path) -> None:
        names = list(dict.fromkeys([to_setting(path.absolute()), *_stored()]))[:_MOST]
        settings().setValue("recent", names)
        self._show(names)

    def _show(self, names: list[str]) -> None:
        self.menuAction().setEnabled(bool(names))
        for index, entry in enumerate(self._entries):
            name = names[index] if index < len(names) else ""
            entry.setVisible(bool(name))
            path = from_setting(name)
            entry.setText(plain_entry(printable(path.name)))
            entry.setToolTip(plain_tip(printable(str(path))))
            entry.setData(name)


def _stored() -> list[str]:
    names = settings().value("recent", [], list)
    return [str(name) for name in names] if isinstance(names, list) else []
