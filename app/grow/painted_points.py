"""Points that the user paints on the plane, as a data set and as a file."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, NamedTuple, TypeGuard

import msgspec
import numpy as np

from ovule.core.errors import OvuleError
from ovule.core.files.disk import blaming, read_limited, suffix_among, writing
from ovule.core.files.stored_problems import PAINTED
from ovule.core.substrate import DataSet, Problem
from ovule.core.substrate.builtin import NAMES, built_in
from ovule.core.substrate.encoding import Column, Encoding

CLASSES = "orange", "blue", "green", "pink"
MOST_POINTS = 1_000
_HELD_BACK_EVERY = 4
# Not measured from the points, so that the plane stays still while it is painted.
_AXES = Column("x", scale=0.46), Column("y", scale=0.46)

_Coordinate = Annotated[float, msgspec.Meta(ge=-10, le=10)]


class Point(NamedTuple):
    x: _Coordinate
    y: _Coordinate
    kind: Annotated[int, msgspec.Meta(ge=0, lt=len(CLASSES))]
    is_held_back: bool


Points = tuple[Point, ...]


def is_painted(problem: Problem) -> TypeGuard[DataSet]:
    if not isinstance(problem, DataSet) or problem.name != PAINTED:
        return False
    return problem.encoding.inputs == _AXES and problem.encoding.widths[0] <= len(CLASSES)


def can_paint_on(data: DataSet) -> bool:
    """Not on a user's file, whose rows would then be saved with every champion."""
    return is_painted(data) or (data.name in NAMES and data.x is built_in(data.name).x)


def points_of(data: DataSet) -> Points:
    rows = zip(data.x.tolist(), data.y.tolist(), data.held_back.tolist(), strict=True)
    return tuple(Point(x, y, int(kind), is_held) for (x, y), (kind,), is_held in rows)


def as_data_set(points: Points) -> DataSet:
    table = np.array(points, np.float32).reshape(-1, 4)
    count = max(2, int(table[:, 2].max(initial=0)) + 1)
    encoding = Encoding(_AXES, (Column("colour", categories=CLASSES[:count]),))
    return DataSet(PAINTED, encoding, table[:, :2].copy(), table[:, 2:3].copy(), table[:, 3] == 1)


def with_added(points: Points, places: Iterable[tuple[float, float]], kind: int) -> Points:
    """One in four of each colour is held back, and no point ever changes sides."""
    counts = Counter(point.is_held_back for point in points if point.kind == kind)
    added = []
    for x, y in np.array(list(places), np.float32).tolist()[: max(0, MOST_POINTS - len(points))]:
        is_held = counts.total() + 1 >= _HELD_BACK_EVERY * (counts[True] + 1)
        counts[is_held] += 1
        added.append(Point(x, y, kind, is_held))
    return (*points, *added)


def without_near(points: Points, x: float, y: float, reach: float) -> Points:
    return tuple(it for it in points if (it.x - x) ** 2 + (it.y - y) ** 2 > reach**2)


def what_is_missing(data: DataSet) -> str:
    """What must yet be painted before there is something to learn, if anything."""
    if len(np.unique(data.y[~data.held_back])) < 2:
        return "Paint points in two colours"
    return "" if data.held_back.any() else "Paint a few more points"


def save_points(points: Points, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path) as file:
        file.write(msgspec.json.encode(points))


def open_points(path: Path) -> Points:
    """A damaged file is put aside, so that new points do not replace it."""
    if not path.exists():
        return ()
    with blaming(path):
        try:
            return msgspec.json.decode(read_limited(path), type=Points)
        except (msgspec.DecodeError, UnicodeDecodeError):
            aside = path.replace(path.with_suffix(".damaged"))
            raise OvuleError(f"the points are damaged, and were moved to {aside}") from None


def export_points(points: Points, path: Path) -> None:
    suffix_among(path, ".csv")
    lines = ["x,y,colour", *(f"{it.x:.4f},{it.y:.4f},{CLASSES[it.kind]}" for it in points), ""]
    with writing(path) as file:
        file.write("\n".join(lines).encode())
