"""Taking pictures out of the window.

An `exporter` offers what can be made of a workspace's `subject`. The `picture` and `animation`
dialogs ask how, the `queue` writes in the background, and `handover` serves other programs.
"""

from ovule.app.widgets.exporting.exporter import Exporter
from ovule.app.widgets.exporting.subject import Subject

__all__ = ["Exporter", "Subject"]
