"""Every way in for a file: the Open dialog, a drop, a paste."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMimeData, QObject, QTemporaryDir, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QImage, QKeySequence

from ovule.app.gallery import bundled_seeds
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action
from ovule.app.widgets.dialogs import ANYTHING, PICTURES, ask_to_open
from ovule.app.widgets.worker import Worker
from ovule.app.window.pasting import can_open, file_from
from ovule.app.window.readings import PICTURE_SIDE, ReadingChoice
from ovule.app.window.recent import RecentFiles
from ovule.app.window.routing import Contents, read_any
from ovule.app.window.shell import Shell
from ovule.core.choices import Marks
from ovule.core.errors import OvuleError

if TYPE_CHECKING:
    from ovule.core.files.opening import Opened
    from ovule.core.genome import Genome

_KINDS = {"Anything that Ovule opens": ANYTHING}


class FileOpener(QObject):
    """Reads in the background. If that fails, the window keeps what it had."""

    arrived = Signal(Path, object, object)
    """A file, its contents, and the genome of the reading that they replace, or None."""

    def __init__(self, window: Shell, reader: Worker) -> None:
        super().__init__(window)
        self._window, self._reader = window, reader
        keys = QKeySequence.StandardKey
        ask = partial(ask_to_open, window, "Open", _KINDS, self.open)
        ask_for_picture = partial(ask_to_open, window, "Trace", {"Pictures": PICTURES}, self.open)
        self.opener = action(
            self, "&Open…", "Open a drawing, a picture or a genome", ask, keys.Open
        )
        self.tracer = action(
            self,
            "&Trace a picture…",
            "Turn a logo, sketch or photo into a drawing",
            ask_for_picture,
            "Ctrl+T",
        )
        self.paster = action(
            self,
            "Open from the clip&board",
            "Open a copied picture or file",
            self._paste,
            keys.Paste,
        )
        self.recent = RecentFiles(window, self.open)
        self.readings = ReadingChoice(window.pages)
        window.pages.currentChanged.connect(self.readings.hide)
        self.arrived.connect(self.readings.hide)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def open(self, path: Path, marks: Marks = "auto", instead_of: "Genome | None" = None) -> None:
        self._read(lambda: path, marks, instead_of)

    def remember(self, path: Path) -> None:
        """List a file among the recent ones, unless it is a bundled seed or was only pasted."""
        was_pasted = "_folder" in vars(self) and path.is_relative_to(self._folder.path())
        if not was_pasted and path not in bundled_seeds():
            self.recent.note(path)

    def announce(self, path: Path, opened: "Opened") -> None:
        """Say what was changed or left out, and offer the other reading of red and yellow."""
        reading, offer = opened.reading, None
        if reading and reading.could_be_marked:
            side = round(PICTURE_SIDE * self._window.devicePixelRatioF())
            ask = partial(self._ask, path, opened.genome)
            self._reader.run(partial(_as_marks, path, opened, side), ask)
        elif reading and reading.marks_read:
            offer = "Read as paint", partial(self.open, path, "off", opened.genome)
        elif reading and reading.has_marks:
            offer = "Read as marks", partial(self.open, path, "on", opened.genome)
        # A reading's own notices lack the hint for the command line.
        notices = (reading or opened).notices
        if notices or offer:
            text = "\n".join(notices) or "Red and yellow were read as paint."
            self._window.banner.tell(Notice(text, offer=offer))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QDragEnterEvent) and can_open(event.mimeData()):
            event.acceptProposedAction()
        elif isinstance(event, QDropEvent) and event.type() == QEvent.Type.Drop:
            event.acceptProposedAction()
            self._take(event.mimeData())
        else:
            return False
        return True

    @cached_property
    def _folder(self) -> QTemporaryDir:
        return QTemporaryDir()

    def _ask(
        self, path: Path, as_paint: "Genome", found: "tuple[Opened, list[QImage]] | None"
    ) -> None:
        if found:
            self.readings.offer(found[1], partial(self.arrived.emit, path, found[0], as_paint))

    def _paste(self) -> None:
        self._take(QGuiApplication.clipboard().mimeData() or QMimeData())

    def _take(self, data: QMimeData) -> None:
        self._read(file_from(data, self._folder), "auto")

    def _read(
        self, find: Callable[[], Path], marks: Marks, instead_of: "Genome | None" = None
    ) -> None:
        def read() -> tuple[Path, Contents]:
            path = find()
            return path, read_any(path, marks)

        self._reader.replace(read, lambda found: self.arrived.emit(*found, instead_of))


def _as_marks(path: Path, as_paint: "Opened", side: int) -> "tuple[Opened, list[QImage]] | None":
    """The other reading and pictures of both, unless the marks' copies would pass a limit."""
    from ovule.app.widgets.images import images_of
    from ovule.core.files.opening import open_file

    try:
        marked = open_file(path, "on")
    except OvuleError:
        return None
    return marked, images_of([as_paint.genome, marked.genome], side)
