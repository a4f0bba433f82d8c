"""What a monkey knows of each workspace, so that it gets further than blind clicks would."""

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QCheckBox, QComboBox, QMenu

from ovule.app.breed.chooser import Chooser
from ovule.app.draw.tool_canvas import ToolCanvas
from ovule.app.grow.answer_view import AnswerView
from ovule.app.grow.plane_view import PlaneView
from ovule.app.grow.task_list import TaskList
from ovule.app.inspector.panel import InspectorPanel
from ovule.app.widgets.exporting.form import ExportDialog
from ovule.app.widgets.exporting.queue import ExportQueue

from .monkey_hands import HELD, Hands, shown
from .window import LEFT, NO_KEYS, let_go, pause


class Habits(Hands):
    def draw(self, window):
        commands = "K Ins Del G Shift+G M A Ctrl+A Ctrl+A L Shift+L"
        self._use_tools(window, "draw", "Ctrl+1", "BPPNNNEUYSV", commands)

    def edit(self, window):
        commands = "Del M R A Ctrl+D Ctrl+Up Ctrl+Down Ctrl+Shift+C Ctrl+Shift+V Ctrl+A Left Esc"
        self._use_tools(window, "edit", "Ctrl+2 E", "VVVVVBPEUYSKW", commands)

    def inspect(self, window):
        """Open the inspector, or pick a gene there and change it."""
        if not (panels := shown(window, InspectorPanel)):
            self._go(window, "Ctrl+2 I")
            return
        for _ in range(self.rng.randint(1, 4)):
            part = self.rng.choice([panels[0].genes, panels[0].network, panels[0].editor])
            spot = part.mapTo(window, self._spot_in(part))
            QTest.mouseClick(window.windowHandle(), LEFT, NO_KEYS, spot)
        self.menu(window)

    def cancel(self, window):
        """Stop an export that holds others up, as one of a billion pixels would."""
        for queue in shown(window, ExportQueue):
            if len(queue.unfinished()) > 1:
                queue.findChild(QAbstractButton).click()

    def steer(self, window):
        """Open one of Breed's choosers, or press a few of the buttons in the one that is open."""
        if not (choosers := shown(window, Chooser)):
            self._go(window, "Ctrl+2 " + self.rng.choice(["Shift+P", "Shift+Y", "Shift+Y"]))
            return
        for _ in range(self.rng.randint(1, 4)):
            buttons = shown(choosers[0], QAbstractButton)
            if buttons and not QApplication.activeModalWidget():
                spot = self.rng.choice(buttons).mapTo(window, QPoint(7, 7))
                QTest.mouseClick(window.windowHandle(), LEFT, NO_KEYS, spot)

    def grow(self, window):
        """Choose a task or open data, paint on its plane, use its answers or run it."""
        self._go(window, "Ctrl+3")
        if QApplication.activeModalWidget() or not (lists := shown(window, TaskList)):
            return
        planes = shown(window, PlaneView)
        views = shown(window, AnswerView)
        if self.rng.random() < 0.15:
            path = self.rng.choice(sorted(self.folder.glob("data *")))
            self._note(path.name)
            let_go(window, path)
            pause(0.2)
        elif self.rng.random() < 0.4:
            index = self.rng.randrange(lists[0].count())
            self._note(lists[0].itemText(index))
            if lists[0].model().item(index).isEnabled():
                lists[0].activated.emit(index)
                pause(0.2)
        elif views and views[0].actions() and self.rng.random() < 0.7:
            self._use_answers(window, views[0])
        elif planes and self.rng.random() < 0.6:
            self.rng.choice(planes[0].brushes.actions()).trigger()
            canvas, handle = planes[0].canvas, window.windowHandle()
            spots = [canvas.mapTo(window, self._spot_in(canvas)) for _ in range(2)]
            QTest.mousePress(handle, LEFT, NO_KEYS, spots[0])
            QTest.mouseMove(handle, spots[1])
            if self.rng.random() < 0.1:
                self.undo(window)
            QTest.mouseRelease(handle, LEFT, NO_KEYS, spots[1])
        else:
            self._press(window, self.rng.choice(["Ctrl+Return", "Ctrl+Right"]))

    def field(self, window):
        """Draw a field, grow it or race it, or use one of the menus' entries for fields."""
        menus = [it for it in window.findChildren(QMenu) if it.title() in ("&Field", "New fie&ld")]
        if menus and self.rng.random() < 0.5:
            self._choose_from(self.rng.choice(menus))
        else:
            ways = "Ctrl+1 Shift+F", "Ctrl+1 Ctrl+Shift+E Ctrl+G", "Ctrl+3 Ctrl+Shift+R"
            self._go(window, self.rng.choice(ways))

    def trace(self, window):
        """Open a photo or a drawing with two readings; or crop, trace again, stop or hide."""
        if self.rng.random() < 0.4:
            let_go(window, self.folder / self.rng.choice(["photo.jpg", "photo.png", "marked.svg"]))
        else:
            self._go(window, "Ctrl+1 " + self.rng.choice(["Shift+T", "T", "T Ctrl+.", "O"]))

    def export(self, window):
        """Open an export dialog, or change a few of the choices in the one that is open."""
        if not isinstance(window, ExportDialog):
            opener = self.rng.choice(["Ctrl+E", "Ctrl+E", "Ctrl+Shift+E", "Space Shift+E"])
            self._go(window, f"Ctrl+2 {opener}")
            return
        window.more.setChecked(True)
        if self.rng.random() < 0.5:
            window.format.setCurrentIndex(self.rng.randrange(window.format.count()))
        for _ in range(self.rng.randint(1, 5)):
            field = self.rng.choice([*shown(window, QComboBox), *shown(window, QCheckBox)])
            self._note(field.accessibleName())
            keys = [Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_End]
            QTest.keyClick(field, self.rng.choice(keys) if isinstance(field, QComboBox) else " ")
        window.options().check(window.suffix if window.is_still else None)

    def _use_answers(self, window, view):
        """Step, draw, try a row or replay, by the view's own actions and by drags across it."""
        self.coverage.note_widgets([view])
        for _ in range(self.rng.randint(1, 4)):
            entry = self.rng.choice(view.actions())
            self._note(entry.text())
            entry.trigger()
            start, end = (view.mapTo(window, self._spot_in(view)) for _ in range(2))
            which = self.rng.choice([LEFT, LEFT, Qt.MouseButton.RightButton])
            QTest.mousePress(window.windowHandle(), which, NO_KEYS, start)
            QTest.mouseMove(window.windowHandle(), end)
            QTest.mouseRelease(window.windowHandle(), which, NO_KEYS, end)

    def _use_tools(self, window, workspace, opener, tools, commands):
        """Take a tool, and use it a few times on the canvas or on a handle there."""
        canvases = shown(window, ToolCanvas)
        if not any(f".{workspace}." in type(each).__module__ for each in canvases):
            self._go(window, opener)
            return
        (canvas,), handle = canvases, window.windowHandle()
        canvas.setFocus()
        self._press(window, self.rng.choice(tools))
        for _ in range(self.rng.randint(1, 5)):
            at = QPointF(*(self.rng.triangular(0, side) for side in canvas.size().toTuple()))
            if canvas.handles and self.rng.random() < 0.6:
                grip = canvas.to_widget(QPointF(*self.rng.choice(canvas.handles).at))
                at = grip if QRectF(canvas.rect()).contains(grip) else at
            spot, held = canvas.mapTo(window, at.toPoint()), self.rng.choice(HELD)
            QTest.mousePress(handle, LEFT, held, spot)
            for _ in range(self.rng.choice([0, 1, 6])):
                spot += QPoint(self.rng.randint(-40, 40), self.rng.randint(-40, 40))
                QTest.mouseMove(handle, spot)
            QTest.mouseRelease(handle, LEFT, held, spot)
            if self.rng.random() < 0.3:
                self._press(window, self.rng.choice(commands.split()))
        if not QApplication.activeModalWidget() and self.rng.random() < 0.5:
            self.menu(window)  # Some entries are enabled only now, as with a point selected.

    def _go(self, window, keys):
        """Press keys that each need the page that the last one brought."""
        for each in keys.split():
            self._press(window, each)
            pause(0.02)
