"""A cache for results whose sizes differ a thousandfold.

A drag makes a new shape at every move. Limited by number alone, a cache that has room for all the
small shapes of a large drawing would fill gigabytes with the places where one large shape has been.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

ROOM = 32 * 2**20
"""Bytes, for each function."""
LINK_BYTES = 180
"""With its share of the nodes."""


def remembered(most: int, weigh: Callable[[Any, Any], int]) -> Callable[[Function], Function]:
    """Like `lru_cache(most)`, but within `ROOM` too. The latest result is kept, however large.

    `weigh` gives the rough bytes of a call's first argument and its result.
    """

    def decorate(function: Function) -> Function:
        known, lock, held = OrderedDict[Hashable, tuple[Any, int]](), Lock(), 0

        @wraps(function)
        def recall(*arguments: Hashable) -> Any:
            nonlocal held
            with lock:
                if entry := known.get(arguments):
                    known.move_to_end(arguments)
                    return entry[0]
            result = function(*arguments)
            entry = result, weigh(arguments[0], result)
            with lock:
                if known.setdefault(arguments, entry) is entry:  # Or another thread was quicker.
                    held += entry[1]
                while len(known) > 1 and (len(known) > most or held > ROOM):
                    held -= known.popitem(last=False)[1][1]
            return result

        return cast(Function, recall)

    return decorate
