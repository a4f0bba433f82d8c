"""The first screen: seeds, recent sessions and other ways to start. It needs no renderer."""

from contextlib import closing
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAction,
    QFont,
    QHideEvent,
    QImage,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QShowEvent,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QPushButton, QWidget

from ovule.app.widgets.controls import (
    changes_pixel_ratio,
    column,
    label,
    plain_entry,
    plain_tip,
    row,
)
from ovule.app.widgets.previews import icon_of, when
from ovule.app.widgets.settings import data_folder
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.tiles import RIM, Tile, TileGrid
from ovule.app.widgets.workspace import PREPARING, Workspace

if TYPE_CHECKING:
    from ovule.core.library import Summary

_RECENT = 5
_PAPERS_SEEDS = ("face", "body", "insect")
_CAPTION, _CAPTION_GAP = 60, 12
_NARROWEST = 140
_PATIENCE_MS = 300
_INVITATION = (
    "Pick a seed",
    "Then click the offspring that you like. You can also drop a file here.",
)


def bundled_seeds() -> list[Path]:
    """The paper's three first, then the others by name."""
    paths = {path.stem: path for path in Path(str(files("ovule.seeds"))).glob("*.svg")}
    return [paths.pop(name) for name in _PAPERS_SEEDS] + sorted(paths.values())


class SeedCard(Tile):
    """A seed as Qt draws it, over its title and the idea that it teaches."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        root = ElementTree.parse(path).getroot()
        self.setAccessibleName(root.findtext("{*}title", ""))
        self.setAccessibleDescription(root.findtext("{*}desc", ""))
        self.setToolTip(f"{self.accessibleDescription()} Click to breed it.")
        self._svg = QSvgRenderer(str(path), self)

    def picture_box(self) -> QRectF:
        side = self.height() - 2 * RIM - _CAPTION
        return QRectF(RIM, RIM, side, side)

    def caption_box(self) -> QRectF:
        """Two lines, under the title."""
        top = self.picture_box().bottom() + 27
        return QRectF(RIM, top, self.width() - RIM - _CAPTION_GAP, self.height() - top)

    def sizeHint(self) -> QSize:
        return QSize(_NARROWEST, _NARROWEST + _CAPTION)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize or changes_pixel_ratio(event):
            self._render()
        return super().event(event)

    def _render(self) -> None:
        size = (self.picture_box().size() * self.devicePixelRatioF()).toSize()
        image = QImage(size, QImage.Format.Format_RGB32)
        if not image.isNull():
            with QPainter(image) as painter:
                self._svg.render(painter)
        self.set_image(image)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        caption, font = self.caption_box(), self.font()
        with QPainter(self) as painter:
            painter.setPen(COLOURS.muted)
            painter.drawText(caption, Qt.TextFlag.TextWordWrap, self.accessibleDescription())
            font.setWeight(QFont.Weight.DemiBold)
            painter.setFont(font)
            painter.setPen(COLOURS.text)
            painter.drawText(caption.translated(0, -18), self.accessibleName())


class Gallery(Workspace):
    seed_chosen = Signal(Path)
    session_chosen = Signal(str)

    def __init__(self, other_starts: list[QAction]) -> None:
        super().__init__()
        self.cards = [SeedCard(path) for path in bundled_seeds()]
        for card in self.cards:
            card.clicked.connect(partial(self.seed_chosen.emit, card.path))
        grid = TileGrid(gap=14, foot=_CAPTION, largest=300)
        grid.set_tiles(self.cards)
        self.setFocusProxy(grid)
        self.headline, self._hint = label(role="title"), label(role="hint")
        self._say(*_INVITATION)
        # An outline needs a kernel before Breed can even open.
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(partial(self._say, *PREPARING))
        self.seed_chosen.connect(lambda _: self._patience.start())
        heading = column(self.headline, self._hint, spacing=2)
        layout = column(row(heading, None, *map(_push_button, other_starts)), grid, margin=24)
        layout.setStretch(1, 1)
        self.recent = [QPushButton() for _ in range(_RECENT)]
        self._sessions: list[Summary] = []
        for index, each in enumerate(self.recent):
            each.setIconSize(QSize(36, 36))
            each.clicked.connect(partial(self._choose, index))
        self._recent_row = QWidget()
        self._recent_row.setLayout(row(label("Carry on", "heading"), *self.recent, None, spacing=8))
        self._recent_row.hide()
        layout.addWidget(self._recent_row)
        self.setLayout(layout)
        self._reader = self.new_worker()

    def showEvent(self, event: QShowEvent) -> None:
        # Once the seeds have been painted.
        read = partial(
            self._reader.replace, partial(_recent_sessions, data_folder()), self._show_recent
        )
        QTimer.singleShot(0, self, read)

    def hideEvent(self, event: QHideEvent) -> None:
        self._patience.stop()
        self._say(*_INVITATION)

    def _say(self, title: str, hint: str) -> None:
        self.headline.setText(title)
        self._hint.setText(hint)

    def _choose(self, index: int) -> None:
        self.session_chosen.emit(self._sessions[index].id)

    def _show_recent(self, sessions: "list[Summary]") -> None:
        self._sessions = sessions
        self._recent_row.setVisible(bool(sessions))
        for index, each in enumerate(self.recent):
            each.setVisible(index < len(sessions))
        for each, session in zip(self.recent, sessions, strict=False):
            name = self.fontMetrics().elidedText(session.name, Qt.TextElideMode.ElideRight, 90)
            each.setText(f" {plain_entry(name)}")  # Qt leaves no gap after a button's icon.
            each.setIcon(icon_of(session.preview))
            details = f"Generation {session.generation:,}, {when(session.visited)}"
            each.setToolTip(plain_tip(f"{session.name}\n{details}"))


def _recent_sessions(folder: Path) -> "list[Summary]":
    from ovule.core.library import Library

    with closing(Library(folder)) as library:
        return library.sessions()[:_RECENT]


def _push_button(source: QAction) -> QPushButton:
    made = QPushButton(source.iconText())
    made.setToolTip(source.toolTip())
    made.clicked.connect(source.trigger)
    return made
