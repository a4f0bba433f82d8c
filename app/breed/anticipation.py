"""Breeding the generation that the user seems about to ask for."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, QTimer

from ovule.app.breed.grid import BroodGrid
from ovule.app.breed.session_controller import SessionController
from ovule.app.widgets.worker import Worker
from ovule.core.errors import OvuleError
from ovule.core.library import Picture, Steering
from ovule.core.library.grid_breeder import options_for
from ovule.core.library.orders import HeadStart, Order

_REST_MS = 100
"""Longer than the pointer takes to cross a tile on its way to another."""
_MOST_LINKS = 6000
"""A child cannot be stopped halfway, so one of larger parents could hold up another click."""


class Anticipation(QObject):
    """Gives the controller a head start when the pointer, the focus or the picks come to rest."""

    def __init__(
        self,
        controller: SessionController,
        grid: BroodGrid,
        steering: Callable[[], Steering],
        worker: Worker,
    ) -> None:
        super().__init__(controller)
        self._controller, self._grid, self._steering = controller, grid, steering
        self._worker = worker
        self._parents: Sequence[Picture] = ()
        self._pointed_at: int | None = None
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._begin)
        grid.pointed_at.connect(self._point_at)
        grid.left.connect(self._leave)
        grid.stepped_to.connect(lambda at: self._expect(grid.picked() or [grid.pictures[at]]))
        grid.picks_changed.connect(lambda: self._expect(grid.picked()))
        controller.shown.connect(self._leave)

    def _point_at(self, index: int) -> None:
        if index != self._pointed_at:
            self._pointed_at, picked = index, self._grid.picked()
            self._expect(picked if len(picked) > 1 else [self._grid.pictures[index]])

    def _leave(self) -> None:
        self._pointed_at = None
        self._expect(self._grid.picked())

    def _expect(self, parents: Sequence[Picture]) -> None:
        self._parents = parents
        if parents and sum(len(each.genome.links) for each in parents) <= _MOST_LINKS:
            self._rest.start()
        else:
            self._rest.stop()

    def _begin(self) -> None:
        controller, steering = self._controller, self._steering()
        if controller.is_moving:
            return
        order = Order.of(self._parents, options_for(steering), steering.count, self._grid.pinned())
        if controller.head_start:
            if controller.head_start.order == order:
                return
            controller.head_start.stop()
        controller.head_start = HeadStart(order)
        self._worker.run(partial(_run, controller.head_start))


def _run(head_start: HeadStart) -> None:
    with suppress(OvuleError):  # The click, if it comes, says why.
        head_start.run()
