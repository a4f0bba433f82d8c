"""Lifting a workspace into a window of its own, and putting it back."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QCloseEvent

from ovule.app.widgets.controls import action, button
from ovule.app.widgets.workspace import Workspace
from ovule.app.window.shell import Shell


class FloatingWindow(Shell):
    """Borrows a workspace from `home`. Closing this window hands it back, still running."""

    def __init__(self, home: Shell, workspace: Workspace, tab: QAction) -> None:
        super().__init__()
        self._home, self._workspace, self._tab = home, workspace, tab
        self._own_tab = QAction(tab.text(), self)
        self.toggle = action(
            workspace,
            "In its own &window",
            "Float in a window of its own, or go back",
            self._toggle,
            "Ctrl+Shift+W",
            symbol="open-in-new",
            checkable=True,
        )
        workspace.menus.setdefault("&View", []).append(self.toggle)
        if bar := workspace.toolbar.layout():
            bar.addWidget(button(self.toggle))
        home.destroyed.connect(self.deleteLater)

    def present(self) -> None:
        """Come to the front, leaving `home` on the page that it shows."""
        self._home.show_current()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.workspaces:
            self.remove_workspace(self._workspace)
            self._home.add_workspace(self._workspace, self._tab)
            self.toggle.setChecked(False)

    def _toggle(self) -> None:
        if self.workspaces:
            self.close()
            self._home.show_workspace(self._workspace)
            self._home.activateWindow()
        else:
            self._home.remove_workspace(self._workspace)
            self.add_workspace(self._workspace, self._own_tab)
            self.show_workspace(self._workspace)
            self.resize(self._home.size())
            self.present()
