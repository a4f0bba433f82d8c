"""Starting the application."""

import gc
import os
import signal
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from ovule.app.widgets.banner import Notice
from ovule.app.widgets.settings import settings
from ovule.app.widgets.theme import app_icon
from ovule.app.widgets.worker import Worker
from ovule.app.window.crashes import catch_errors
from ovule.app.window.memory import return_freed_memory
from ovule.app.window.routing import Contents, read_any
from ovule.app.window.signals import on_stop_signal
from ovule.app.window.studio import Studio
from ovule.app.window.theme_choice import follow_theme
from ovule.core.choices import Marks
from ovule.core.errors import OvuleError

_SCREENS = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
_SWITCH_INTERVAL = 0.0001
"""How long the interface thread may wait for a worker to let go of the interpreter.

It waits again after many a call into Qt, so hundreds of times in one step.
"""
_YOUNG_OBJECTS = 5000
"""Between collections. A full one stops every thread, and a large genome would set off several."""
_FIRST_PAINT_MS = 40


def favour_the_interface() -> None:
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.set_threshold(_YOUNG_OBJECTS)
    return_freed_memory()


def launch(path: Path | None, marks: Marks = "auto") -> int:
    """Run the window until it closes. If `path` is refused, close it and raise that."""
    has_screen = sys.platform != "linux" or any(map(os.environ.get, _SCREENS))
    if path and not (has_screen and path.is_file()):
        read_any(path, marks)
    if not has_screen:
        raise OvuleError("there is no screen for the window; see ovule --help for other commands")
    app = QApplication.instance() or QApplication(["ovule"])
    assert isinstance(app, QApplication)
    app.setApplicationName("Ovule")
    app.setDesktopFileName("ovule")
    app.setWindowIcon(app_icon())
    follow_theme(app)
    favour_the_interface()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Until there is something to lose.
    studio = Studio()
    catch_errors(studio.report)
    if path or settings().value("workspace", "Seeds") != "Seeds":
        studio.gallery.hide()  # It would only flash by, and might catch a key meant for the grid.
    if path:
        studio.banner.tell(Notice(f"Opening {path.name}…"))
    studio.show()

    reader, refusals = Worker(studio), list[Exception]()
    reader.failed.connect(refusals.append)
    reader.failed.connect(studio.close)

    def show(path: Path, contents: Contents) -> None:
        studio.show_opened(path, contents)
        studio.warm_up()

    def begin() -> None:
        if path:
            reader.run(partial(read_any, path, marks), partial(show, path))
        else:
            studio.resume()
            studio.warm_up()

    def stop() -> None:
        studio.quit_guard.force()
        app.exit()  # Whatever dialog or menu is open.

    QTimer.singleShot(_FIRST_PAINT_MS, studio, begin)
    with on_stop_signal(studio, stop):
        status = app.exec()
        reader.close()
    if app.platformName() == "offscreen":
        app.clipboard().clear()  # That platform frees what was copied after Python has gone.
    if refusals:
        raise refusals[0]
    return status
