"""Where Ovule keeps things between launches."""

import os
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import QSettings


def data_folder() -> Path:
    """The platform's user data folder, or XDG_DATA_HOME wherever that is set."""
    if home := os.environ.get("XDG_DATA_HOME"):
        return Path(home, "ovule")
    return user_data_path("ovule", appauthor=False)


def settings() -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)
