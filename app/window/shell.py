"""The window's frame: menus, the top bar, the pages and the banner."""

import logging

from PySide6.QtCore import QByteArray, QMargins, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget, QToolButton, QWidget

from ovule.app.widgets.banner import Banner, Notice
from ovule.app.widgets.controls import add_entries, button, column, panel, row
from ovule.app.widgets.settings import settings
from ovule.app.widgets.workspace import Menus, Workspace
from ovule.app.window.crashes import log_path
from ovule.core.errors import OvuleError

_BAR_PADDING = 28
_USUAL_SIZE, _LEAST_SIZE = QSize(1280, 720), QSize(1040, 520)
"""The least fits a 1093 by 614 screen, with a title bar and a task bar."""
_DECORATION = QMargins(8, 36, 8, 8)
"""Room for the system's frame, whose size is not known until the window is shown."""

_log = logging.getLogger("ovule")


class Shell(QMainWindow):
    """Shows one workspace at a time. It knows nothing of what they do."""

    def __init__(self) -> None:
        super().__init__()
        self.pages = QStackedWidget()
        self.workspaces: list[Workspace] = []
        self.own_menus: Menus = {}
        self.closing_menus: Menus = {}
        """Entries and menus that come after the workspace's."""
        self._toolbars = QStackedWidget()
        self._tabs = QActionGroup(self)
        self._tab_row = row(spacing=2)
        self._tab_of: dict[QWidget, QAction] = {}
        self._menus_of: dict[QWidget, list[QMenu]] = {}
        self._shown_menus: list[QMenu] = []
        bar = panel("bar", row(self._tab_row, self._toolbars, margin=6, spacing=16))
        bar.setFixedHeight(48)
        body = QWidget()
        body.setLayout(column(bar, self.pages, spacing=0))
        self.setCentralWidget(body)
        self.banner = Banner(body)
        self.setMinimumSize(_LEAST_SIZE)
        self.resize(_USUAL_SIZE)
        if isinstance(geometry := settings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self._fit_screen()

    def add_tab(self, tab: QAction) -> None:
        tab.setCheckable(True)
        self._tabs.addAction(tab)
        self._tab_row.addWidget(button(tab, role="tab"))

    def add_workspace(self, workspace: Workspace, tab: QAction) -> None:
        self.workspaces.append(workspace)
        self._tab_of[workspace] = tab
        self.pages.addWidget(workspace)
        self._toolbars.addWidget(workspace.toolbar)
        workspace.said.connect(self.banner.tell)
        workspace.unsaid.connect(self.banner.dismiss)
        workspace.failed.connect(self.report)
        workspace.title_changed.connect(self._show_title)

    def remove_workspace(self, workspace: Workspace) -> None:
        """Let go of a workspace without shutting it down."""
        self.workspaces.remove(workspace)
        self.pages.removeWidget(workspace)
        self._toolbars.removeWidget(workspace.toolbar)
        workspace.said.disconnect(self.banner.tell)
        workspace.unsaid.disconnect(self.banner.dismiss)
        workspace.failed.disconnect(self.report)
        workspace.title_changed.disconnect(self._show_title)
        self._show_menus([])
        self.show_current()

    def show_current(self) -> None:
        """Bring the tabs, the menus and the title in line with the page that is showing."""
        if isinstance(page := self.pages.currentWidget(), Workspace):
            self.show_workspace(page)

    def show_workspace(self, workspace: Workspace) -> None:
        if (last := self.pages.currentWidget()) and last is not workspace:
            last.hide()  # Its unfinished work may turn the page, which must not happen mid-turn.
        self.pages.setCurrentWidget(workspace)
        workspace.show()
        self._toolbars.setCurrentWidget(workspace.toolbar)
        self.show_tab_of(workspace)
        if workspace not in self._menus_of:
            self._menus_of[workspace] = self._built_menus()
        self._show_menus(self._menus_of[workspace])
        self._show_title()
        self._fit_toolbar()
        self.banner.stay_above(workspace.hint_height)
        workspace.setFocus()

    def show_tab_of(self, workspace: Workspace) -> None:
        self._tab_of[workspace].setChecked(True)

    def shown_entries(self) -> Menus:
        """The window's menus merged with those of the workspace that is showing."""
        page, merged = self.pages.currentWidget(), Menus()
        for source in (
            self.own_menus,
            page.menus if isinstance(page, Workspace) else {},
            self.closing_menus,
        ):
            for title, entries in source.items():
                merged.setdefault(title, []).extend([None, *entries])
        return merged

    def report(self, error: BaseException) -> None:
        """Tell the user of a refusal; of anything else too, with the details in the log."""
        text = str(error)
        if not isinstance(error, OvuleError):
            _log.error("Unexpected error", exc_info=error)
            text = f"Something went wrong ({type(error).__name__}). Details are in {log_path()}."
        self.banner.tell(Notice(text, is_problem=True))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_toolbar()

    def closeEvent(self, event: QCloseEvent) -> None:
        settings().setValue("geometry", self.saveGeometry())
        while self.workspaces:
            self.workspaces.pop().shut_down()

    def _fit_screen(self) -> None:
        room = self.screen().availableGeometry().marginsRemoved(_DECORATION)
        is_filling = self.isMaximized() or self.isFullScreen()
        if not is_filling and self.size().boundedTo(room.size()) != self.size():
            self.resize(self.size().boundedTo(room.size()))
            self.move(self.screen().availableGeometry().topLeft())

    def _fit_toolbar(self) -> None:
        """In a narrow window, buttons that have an icon do without their text."""
        if (bar := self._toolbars.currentWidget()) is None:
            return
        style = Qt.ToolButtonStyle
        room = self.width() - self._tab_row.sizeHint().width() - _BAR_PADDING
        for each in bar.findChildren(QToolButton):
            if each.property("shrinks"):
                each.setToolButtonStyle(style.ToolButtonTextBesideIcon)
        for each in bar.findChildren(QToolButton):
            if each.property("shrinks") and (layout := bar.layout()):
                layout.invalidate()
                if layout.sizeHint().width() > room:
                    each.setToolButtonStyle(style.ToolButtonIconOnly)

    def _show_title(self) -> None:
        page = self.pages.currentWidget()
        title = page.title if isinstance(page, Workspace) else ""
        # Qt reads "[*]" in a title as its mark for unsaved changes, unless it is doubled.
        self.setWindowTitle(f"{title.replace('[*]', '[*][*]')} – Ovule" if title else "Ovule")

    def _show_menus(self, menus: list[QMenu]) -> None:
        for menu in self._shown_menus:
            self.menuBar().removeAction(menu.menuAction())
        self._shown_menus = menus
        for menu in menus:
            self.menuBar().addMenu(menu)

    def _built_menus(self) -> list[QMenu]:
        menus = []
        for title, entries in self.shown_entries().items():
            menus.append(QMenu(title, self))
            menus[-1].setToolTipsVisible(True)
            add_entries(menus[-1], entries)
        return menus
