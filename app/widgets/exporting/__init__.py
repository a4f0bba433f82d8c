"""Taking pictures out of the window.

An `exporter` offers what can be made of a workspace's `subject`. The `picture`, `sets`,
`animation` and `shader` dialogs ask how. They share a `form`, with a `preview` and the fields for
`size`, `framing` and `background`. The `queue` writes in the background, and `handover` serves
other programs.
"""

from ovule.app.widgets.exporting.exporter import Exporter
from ovule.app.widgets.exporting.subject import Subject

__all__ = ["Exporter", "Subject"]
