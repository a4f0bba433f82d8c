"""A seeded monkey that uses the whole window at random, and does not wait for it.

The seed fixes its dice, but not how far background work has got, so no two runs are quite alike.
"""

import random

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMainWindow, QMessageBox

from ovule.app.widgets.exporting.form import ExportDialog
from ovule.app.widgets.settings import settings
from ovule.app.window.studio import Studio

from . import junk
from .memory import Memory
from .monkey_coverage import Coverage
from .monkey_habits import Habits
from .monkey_hands import shown
from .monkey_watch import Watch
from .window import pause

MEMORY_EVERY, QUIT_EVERY = 100, 1000
"""Actions."""

_ANYWHERE = {
    "click": 23, "context_menu": 4, "double_click": 5, "drag": 14, "wheel": 5, "key": 12,
    "type": 5, "undo": 5, "resize": 1, "rest": 1,
}  # fmt: skip
_IN_A_MAIN_WINDOW = _ANYWHERE | {
    "menu": 24, "switch": 3, "drop": 1.5, "paste": 0.5, "draw": 5, "edit": 6, "steer": 3,
    "export": 3, "grow": 5, "field": 3, "trace": 1.5, "inspect": 3, "cancel": 1,
}  # fmt: skip
_IN_A_DIALOG = _ANYWHERE | {"answer": 25}
_IN_AN_EXPORT = _ANYWHERE | {"answer": 40, "export": 40}


class Monkey:
    """Every file that it reads or writes is in `folder`. The data folder is the caller's to set."""

    def __init__(self, folder, seed):
        self._rng, self.coverage = random.Random(seed), Coverage()
        self._habits = Habits(folder, self._rng, self.coverage)
        self._watch = Watch(self._habits.trail)
        self.faults = self._watch.faults
        self.memory = []
        """A `Memory` for every `MEMORY_EVERY` actions."""
        self.memory_left = []
        """And one for each closed window, which shows a leak apart from the work in hand."""
        self._studio = None
        junk.fill(folder, self._rng)
        settings().setValue("folder", str(folder))

    def run(self, actions):
        # Some menus run an event loop of their own, so only a timer can answer them.
        answerer = QTimer(interval=10, timeout=self._habits.answer_popup)
        with self._watch.watching():
            answerer.start()
            try:
                self._open()
                for number in range(1, actions + 1):
                    self._watch.expect_progress()
                    self._act()
                    pause(0.001)
                    if number % MEMORY_EVERY == 0:
                        self.memory.append(Memory.now())
                    if number % QUIT_EVERY == 0 and number < actions:
                        self._close()
                        self._open()
            finally:
                self._close()
                answerer.stop()
                QApplication.clipboard().clear()

    def _act(self):
        while self._habits.answer_popup():
            pause(0.001)
        if not self._studio.isVisible():
            self._close()
            self._open()
        window = self._any_window()
        if not window.isActiveWindow():
            window.activateWindow()
            pause(0)
        self._watch.check_one_page_shows(self._studio)
        self.coverage.note_action_in(window)
        habits = _habits_in(window)
        self._habits.do(*self._rng.choices(list(habits), list(habits.values())), window)

    def _any_window(self):
        windows = [each for each in QApplication.topLevelWidgets() if each.isVisible()]
        return (
            next((each for each in windows if isinstance(each, QFileDialog)), None)
            or QApplication.activeModalWidget()
            or self._rng.choice([it for it in windows if isinstance(it, QMainWindow | QDialog)])
        )

    def _open(self):
        self._studio = Studio()
        self._studio.show()
        self.coverage.note_menus(self._studio)  # Those that all pages share count as the gallery's.
        self._studio.resume()
        self._studio.warm_up()

    def _close(self):
        while not self._studio.close():
            for box in shown(self._studio, QMessageBox):
                for each in box.buttons():
                    if each.text() == "Discard and quit":
                        each.click()
            pause(0.01)
        self._studio.deleteLater()
        self._studio = None
        self._watch.check_nothing_is_left()
        self.memory_left.append(Memory.now())


def _habits_in(window):
    if isinstance(window, QFileDialog):
        return {"file": 1}  # Never at random: a file dialog can wander off, rename and delete.
    if isinstance(window, ExportDialog):
        return _IN_AN_EXPORT
    return _IN_A_DIALOG if isinstance(window, QDialog) else _IN_A_MAIN_WINDOW
