import math
import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from ovule.app.breed import instalments
from ovule.app.widgets.theme import apply_theme
from ovule.app.window.studio import Studio
from support.window import settle, until


@pytest.fixture(scope="session", autouse=True)
def themed(qapp):
    apply_theme(qapp, "dark")


@pytest.fixture(autouse=True)
def whole_grids(monkeypatch):
    """However slow the machine is, no grid is shown half full unless a test asks for that."""
    monkeypatch.setattr(instalments, "INTERVAL", math.inf)


@pytest.fixture
def open_studio(qtbot, caplog):
    """Opens windows, and afterwards checks that none logged an error or left a thread."""
    windows = []

    def opened():
        window = Studio()
        windows.append(window)
        window.show()
        window.activateWindow()
        until(window.isActiveWindow)
        settle(window)
        return window

    yield opened
    for window in windows:
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
    assert not [thread for thread in threading.enumerate() if "ovule-worker" in thread.name]


@pytest.fixture
def studio(open_studio):
    return open_studio()
