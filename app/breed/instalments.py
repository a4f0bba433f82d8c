"""When to show a grid that is not full yet."""

from collections.abc import Callable
from time import monotonic

from ovule.core.library import Grid

INTERVAL = 0.15
"""The least seconds of breeding between two showings."""
_BREEDING_PER_SHOWING = 3
"""Storing a large grid again takes a while, and may take only so much of the time."""


class Instalments:
    """A quick grid comes whole, and a slow one a few tiles at a time."""

    def __init__(
        self, show: Callable[[Grid, frozenset[int]], object], wants_more: Callable[[], bool]
    ) -> None:
        self._show, self.wants_more = show, wants_more
        self.when_stored: Callable[[], object] = lambda: None
        self._began = self._asked_at = monotonic()
        self._due_at = self._began + INTERVAL

    def is_due(self, born: int, unborn: int) -> bool:
        now = self._asked_at = monotonic()
        # Gaps that are about to be filled would only flicker.
        left = (now - self._began) / born * unborn
        return now >= self._due_at and left >= 2 * INTERVAL

    def see(self, grid: Grid, gaps: frozenset[int]) -> None:
        self.when_stored()
        self._show(grid, gaps)
        now = monotonic()
        self._due_at = now + INTERVAL + _BREEDING_PER_SHOWING * (now - self._asked_at)
