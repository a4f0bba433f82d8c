"""Giving up in the middle of a generation, which large settings can make last for hours."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, TypeVar

T = TypeVar("T")

Check: TypeAlias = Callable[[], object]
"""Called often, on any thread. To give up the run for good, it raises from then on."""


def carry_on() -> None:
    """The check of a run that nobody will stop."""


def checked(items: Iterable[T], check: Check) -> Iterator[T]:
    for item in items:
        check()
        yield item
