"""What counts as a fault: an error, a warning from Qt, a hang, or what a closed window leaves."""

import faulthandler
import gc
import logging
import multiprocessing
import sys
import threading
import traceback
from collections import Counter
from contextlib import contextmanager

import loky
from PySide6.QtCore import Qt, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from .window import pause

_HANG_SECONDS = 120
_HARMLESS = "This plugin does not support", "Mouse event at", "OpenType support missing"


class Watch(logging.Handler):
    def __init__(self, trail):
        """A new fault is printed at once, after `trail`, the actions that led to it."""
        super().__init__(logging.ERROR)
        self.faults, self._trail = Counter(), trail
        self._widgets, self._running = 0, set()

    @contextmanager
    def watching(self):
        self._widgets, self._running = _count_widgets(), _running()
        hooks = sys.excepthook, threading.excepthook
        sys.excepthook = lambda _kind, error, _trace: self._note(error)
        threading.excepthook = lambda details: self._note(details.exc_value)
        logging.getLogger("ovule").addHandler(self)
        qt_handler = qInstallMessageHandler(self._hear_qt)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
            logging.getLogger("ovule").removeHandler(self)
            qInstallMessageHandler(qt_handler)
            sys.excepthook, threading.excepthook = hooks

    def expect_progress(self):
        """Unless this is called again in time, the process ends with every thread's stack."""
        faulthandler.dump_traceback_later(_HANG_SECONDS, exit=True, file=sys.__stderr__)

    def check_one_page_shows(self, window):
        if len(pages := [type(it).__name__ for it in window.workspaces if it.isVisible()]) > 1:
            self._note(AssertionError(f"Pages lie on each other: {pages}"))

    def check_nothing_is_left(self):
        if (leaked := _count_widgets() - self._widgets) > 0:
            kinds = Counter(type(each).__name__ for each in QApplication.topLevelWidgets())
            self._note(AssertionError(f"{leaked} widgets leaked: {kinds}"))
        loky.get_reusable_executor(reuse=True).shutdown()  # It films episodes, for any window.
        for _ in range(600):  # A cancelled export finishes the step that it is on.
            if not (left := _running() - self._running):
                return
            pause(0.05)
        faulthandler.dump_traceback(sys.__stderr__)
        self._note(AssertionError(f"Still running: {sorted(each.name for each in left)}"))

    def emit(self, record):
        self._note(record.exc_info[1] if record.exc_info else RuntimeError(record.getMessage()))

    def _hear_qt(self, _kind, _context, message):
        if not message.startswith(_HARMLESS):
            self._note(RuntimeError(f"Qt warns: {message}"))

    def _note(self, error):
        text = "".join(traceback.format_exception(error))
        if text not in self.faults:
            print(f"After {list(self._trail)}:\n{text}", file=sys.stderr, flush=True)
        self.faults[text] += 1


def _count_widgets():
    pause(0.01)
    gc.unfreeze()  # The window freezes what it finds, and a test opens many windows.
    gc.collect()
    pause(0)
    # Qt keeps its one tooltip for a moment.
    return sum(
        each.window().windowType() != Qt.WindowType.ToolTip for each in QApplication.allWidgets()
    )


def _running():
    """Threads and processes, other than the renderer's pool, which outlives a window."""
    threads = [each for each in threading.enumerate() if not each.name.startswith("ovule-render")]
    return {*threads, *multiprocessing.active_children()}
