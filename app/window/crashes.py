"""The log of unexpected errors."""

import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from ovule.app.widgets.settings import data_folder


def log_path() -> Path:
    return data_folder() / "ovule.log"


def catch_errors(report: Callable[[BaseException], object]) -> None:
    """Start the log, and send whatever a slot raises to `report`."""
    sys.excepthook = lambda _kind, error, _traceback: report(error)
    with suppress(OSError):  # Without a writable folder, errors go to standard error.
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_path(), "a", 1_000_000, 1, "utf-8", delay=True)
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        logging.getLogger("ovule").addHandler(handler)
