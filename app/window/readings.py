"""The choice between a drawing's two readings: red and yellow as paint, or as the paper's marks."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFrame, QWidget

from ovule.app.widgets.controls import action, button, column, label, row
from ovule.app.widgets.tiles import RIM, Tile

PICTURE_SIDE = 168
_LIFT = 20


class ReadingChoice(QFrame):
    """Floats over the drawing, which is open as paint already, so it need not be answered."""

    def __init__(self, host: QWidget) -> None:
        super().__init__(host)
        self._host = host
        self._read_as_marks: Callable[[], object] = lambda: None
        self.setProperty("role", "banner")
        self.paint, self.marks = Tile(), Tile()
        choices = row(spacing=10)
        for tile, name, meaning in (
            (self.paint, "As paint", "The colours as drawn"),
            (self.marks, "As marks", "Red mirrors, yellow repeats"),
        ):
            tile.setFixedSize(PICTURE_SIDE + 2 * RIM, PICTURE_SIDE + 2 * RIM)
            tile.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            tile.setAccessibleName(name)
            tile.setToolTip(meaning)
            tile.clicked.connect(self.hide)
            captions = label(name), label(meaning, "hint")
            for caption in captions:
                caption.setIndent(RIM)
            choices.addLayout(column(tile, *captions, spacing=1))
        self.marks.clicked.connect(lambda: self._read_as_marks())
        close = button(action(self, "×", "Keep them as paint", self.hide))
        close.setAccessibleName("Keep as paint")
        question = label("What do red and yellow mean here?", "heading")
        question.setIndent(RIM)
        self.setLayout(column(row(question, None, close), choices, margin=12, spacing=2))
        host.installEventFilter(self)
        self.hide()

    def offer(self, pictures: Sequence[QImage], read_as_marks: Callable[[], object]) -> None:
        """`pictures` are the reading as paint, then that as marks."""
        for tile, picture in zip((self.paint, self.marks), pictures, strict=True):
            tile.set_image(picture)
        self._read_as_marks = read_as_marks
        self.show()
        self.raise_()
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        """At the top, since the banner may be at the foot."""
        self.adjustSize()
        self.move((self._host.width() - self.width()) // 2, _LIFT)
