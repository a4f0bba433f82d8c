"""Small pictures from the library, rendered only when something asks to paint them."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from ovule.app.widgets.images import images_of
from ovule.app.widgets.worker import Worker
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome

_SIDES = (64, 128, 256, 512)
_BYTES_KEPT = 64 * 2**20
_BATCH = 4

_Key = tuple[Hashable, int]
Read = Callable[[Any], Genome]
"""Gives the genome that a name stands for. It is called on a worker."""


class Thumbnails(QObject):
    arrived = Signal()
    """Views repaint on this, and so ask again for whatever they still lack."""

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        self._worker = worker
        self._read: Read | None = None
        self._images: dict[_Key, QImage] = {}
        self._wanted: dict[_Key, None] = {}
        self._bytes = 0
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fetch)

    def use(self, read: Read | None) -> None:
        self._worker.drop()
        self._read, self._images, self._wanted, self._bytes = read, {}, {}, 0

    def get(self, ref: Hashable, pixels: float) -> QImage:
        """The best there is now, which may be of another size or null."""
        key = ref, next((side for side in _SIDES if side >= pixels), _SIDES[-1])
        if key in self._images:
            self._images[key] = self._images.pop(key)  # The most recently used come last.
            return self._images[key]
        self._wanted[key] = None
        self._soon.start()
        others = (self._images.get((ref, side)) for side in reversed(_SIDES))
        return next((image for image in others if image is not None), QImage())

    def _fetch(self) -> None:
        if self._worker.is_busy:
            self._soon.start(10)
            return
        keys = [key for key in self._wanted if key not in self._images][-_BATCH:]
        self._wanted = {}
        self._soon.setInterval(0)
        if self._read and keys:
            self._worker.run(partial(_rendered, self._read, keys), self._keep)

    def _keep(self, images: dict[_Key, QImage]) -> None:
        self._images |= images
        self._bytes += sum(image.sizeInBytes() for image in images.values())
        while self._bytes > _BYTES_KEPT:
            self._bytes -= self._images.pop(next(iter(self._images))).sizeInBytes()
        self.arrived.emit()


def _rendered(read: Read, keys: list[_Key]) -> dict[_Key, QImage]:
    images = {}
    for ref, side in keys:
        try:
            (images[ref, side],) = images_of([read(ref)], side)
        except OvuleError:  # It stays blank; a click on it says why.
            images[ref, side] = QImage()
    return images
