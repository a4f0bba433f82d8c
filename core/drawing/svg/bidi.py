"""The order of a line that mixes left-to-right and right-to-left writing.

This is Unicode's algorithm without its control characters and its pairing of brackets.
"""

import re
import unicodedata
from itertools import groupby
from typing import TypeVar

_T = TypeVar("_T")
# Left, right, digit, separator within a number, sign beside one, and mark on a letter.
_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D", "ES": "s", "CS": "s", "ET": "t"}
_KINDS |= {"NSM": "m", "BN": "m"}


def levels(text: str, right_to_left: bool) -> list[int]:
    """How deeply each character is nested in changes of direction. Odd runs right to left."""
    base = "R" if right_to_left else "L"
    kinds = base + "".join(_KINDS.get(unicodedata.bidirectional(each), " ") for each in text) + base

    def fill(pattern: str, kind: str) -> str:
        return re.sub(pattern, lambda match: kind * len(match[0]), kinds)

    kinds = re.sub(r"([^m])m+", lambda match: match[1] * len(match[0]), kinds)
    kinds = fill(r"(?<!t)t*+D(?:s?D|t)*", "D")
    kinds = re.sub(r"L[^R]*", lambda match: match[0].replace("D", "L"), kinds)
    kinds = fill(r"(?<=L)[ st]++(?=L)", "L")
    kinds = fill(r"(?<=[RD])[ st]++(?=[RD])", "R")
    depths = {"L": 2 * right_to_left, "R": 1, "D": 2}
    return [depths.get(kind, depths[base]) for kind in kinds[1:-1]]


def from_the_left(things: list[tuple[int, _T]]) -> list[_T]:
    """Things in reading order, each with its level, in the order in which they are shown."""
    for depth in (2, 1):
        things = _reversed_from(depth, things)
    return [thing for _, thing in things]


def _reversed_from(depth: int, things: list[tuple[int, _T]]) -> list[tuple[int, _T]]:
    runs = groupby(things, lambda each: each[0] >= depth)
    return [each for deep, run in runs for each in (list(run)[::-1] if deep else run)]
