"""Starting the application."""

import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from ovule.app.widgets.theme import app_icon, apply_theme
from ovule.app.window.crashes import start_log
from ovule.app.window.studio import Studio

if TYPE_CHECKING:
    from ovule.app.window.routing import Contents

_SWITCH_INTERVAL = 0.0005
"""How long the interface thread may have to wait for a worker to let go of the interpreter."""


def launch(file: "tuple[Path, Contents] | None") -> int:
    """Run the window until it closes."""
    app = QApplication.instance() or QApplication(["ovule"])
    assert isinstance(app, QApplication)
    app.setApplicationName("Ovule")
    app.setDesktopFileName("ovule")
    app.setWindowIcon(app_icon())
    apply_theme(app, "system")
    start_log()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    studio = Studio()
    sys.excepthook = lambda _kind, error, _traceback: studio.report(error)
    studio.show()
    if file:
        studio.show_opened(*file)
    else:
        studio.resume()
    return app.exec()
