"""The child that the user is looking at, rendered large enough to judge by."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from ovule.app.breed.session_controller import Snapshot
from ovule.app.widgets.images import images_of
from ovule.app.widgets.worker import Worker
from ovule.core.library import Ref

_LINGER_MS = 150
"""So that the parent does not flash up while the pointer crosses from one tile to another."""
_PATIENCE_MS = 80
"""How long the last picture stays, before the tile's own blurred one stands in for a sharp one."""
_KEPT = 24


class Closeup(QObject):
    """Follows the pointer over the grid, or the arrow keys, whichever moved last."""

    changed = Signal(QImage, str)
    """A child with its caption, or a null image for none."""

    def __init__(self, painter: Worker, side: Callable[[], int]) -> None:
        super().__init__(painter)
        self._painter, self._side = painter, side
        self._snapshot: Snapshot | None = None
        self._index: int | None = None
        self._is_pointed_at = False
        self._images: dict[tuple[Ref, int], QImage] = {}
        self._linger = QTimer(self, singleShot=True, interval=_LINGER_MS)
        self._linger.timeout.connect(self.clear)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._show_best)

    def point_at(self, index: int) -> None:
        self._look_at(index, is_pointed_at=True)

    def step_to(self, index: int) -> None:
        self._look_at(index, is_pointed_at=False)

    def leave(self) -> None:
        """The pointer is on no tile now."""
        if self._is_pointed_at:
            self._linger.start()

    def clear(self) -> None:
        self._linger.stop()
        self._patience.stop()
        if self._index is not None:
            self._index, self._is_pointed_at = None, False
            self.changed.emit(QImage(), "")

    def follow_current(self, current: Ref | None) -> None:
        """A tile that the arrows chose is shown for as long as it is the current picture."""
        if self._index is not None and not self._is_pointed_at and self._key()[0] != current:
            self.clear()

    def show_snapshot(self, snapshot: Snapshot | None) -> None:
        """A reroll shows what took the child's place. New parents get the view for themselves."""
        before, self._snapshot = self._snapshot, snapshot
        if snapshot and before and before.is_continued_by(snapshot.grid):
            if self._index is not None:
                self._index = snapshot.grid.step.tiles.index(before.grid.step.tiles[self._index])
        elif (
            snapshot
            and before
            and snapshot.session is before.session
            and snapshot.grid.step.parents == before.grid.step.parents
            and (self._index or 0) < len(snapshot.images)
        ):
            self.refresh()
        else:
            self._painter.drop()
            self._images = {}
            self.clear()

    def refresh(self) -> None:
        if self._snapshot is None or self._index is None:
            return
        key, genome = self._key(), self._snapshot.grid.tiles[self._index].genome
        if key in self._images:
            self._show_best()
            return
        self._painter.follow(partial(images_of, [genome], key[1]), partial(self._keep, key))
        if not self._patience.isActive():
            self._patience.start()

    def _look_at(self, index: int, is_pointed_at: bool) -> None:
        self._linger.stop()
        self._is_pointed_at = is_pointed_at
        if index != self._index:
            self._index = index
            self.refresh()

    def _key(self) -> tuple[Ref, int]:
        assert self._snapshot
        assert self._index is not None
        return self._snapshot.grid.step.tiles[self._index], self._side()

    def _keep(self, key: tuple[Ref, int], images: list[QImage]) -> None:
        self._images[key] = images[0]
        if len(self._images) > _KEPT:
            del self._images[next(iter(self._images))]
        if self._index is not None and key == self._key():
            self._show_best()

    def _show_best(self) -> None:
        self._patience.stop()
        if self._snapshot and (index := self._index) is not None:
            image = self._images.get(self._key(), self._snapshot.images[index])
            kind = self._snapshot.grid.tiles[index].kind
            self.changed.emit(image, f"Picture {index + 1}: {kind}")
