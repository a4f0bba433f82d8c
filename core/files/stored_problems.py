"""What a champion file keeps of its task: enough to answer, and never a user's rows."""

import math
from typing import TypeAlias

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ovule.core.errors import OvuleError
from ovule.core.substrate import DataSet, Objective, Problem, Substrate
from ovule.core.substrate.builtin import NAMES, built_in
from ovule.core.substrate.drawn_shapes import finding, shape_named
from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.environments import Environment
from ovule.core.substrate.validation import check_encoding

PAINTED = "painted points"
"""The name of a data set that was painted in the window. Its champion is its only file."""


class _Stored(Struct, tag_field="kind", omit_defaults=True):
    name: str
    encoding: Encoding


class _Data(_Stored, tag="data set"):
    built_in: bool = False
    points: tuple[tuple[float, float, int, bool], ...] = ()
    """Of each painted one: x, y, its class, and whether it is held back."""


class _Function(_Stored, tag="objective"):
    goal: float | None = None


class _Control(_Stored, tag="environment"):
    pass


StoredProblem: TypeAlias = _Data | _Function | _Control


def stored(task: Problem) -> StoredProblem:
    """Of any task but a truth table, which is kept whole."""
    name, encoding = task.name, task.encoding
    if isinstance(task, Environment):
        return _Control(task.id, encoding)
    if not isinstance(task, DataSet):
        goal = task.goal if isinstance(task, Objective) else math.inf
        return _Function(name, encoding, goal if math.isfinite(goal) else None)
    if name == PAINTED and _is_plane(encoding):
        rows = zip(task.x.tolist(), task.y.tolist(), task.held_back.tolist(), strict=True)
        points = [(x, y, int(kind), held) for (x, y), (kind,), held in rows]
        return _Data(name, encoding, points=tuple(points))
    return _Data(name, encoding, name in NAMES and np.array_equal(task.x, built_in(name).x))


def restored(kept: StoredProblem) -> Problem:
    name, encoding = kept.name, kept.encoding
    check_encoding(encoding)
    if isinstance(kept, _Control):
        return Environment(name, encoding)
    if isinstance(kept, _Function):
        return _objective(kept)
    if kept.built_in and name in NAMES and _is_alike(encoding, built_in(name).encoding):
        return replace(built_in(name), encoding=encoding)
    shape = None if name in NAMES else shape_named(name)
    if shape is not None and (trials := finding(shape)).encoding == encoding:
        return trials
    if kept.points:
        return _painted(kept)
    x = np.empty((0, *encoding.row_shape), np.float32)
    y = np.empty((0, len(encoding.widths)), np.float32)
    return DataSet(name, encoding, x, y, np.empty(0, np.bool_))


def _is_plane(encoding: Encoding) -> bool:
    has_one_class = len(encoding.widths) == 1 and bool(encoding.targets[0].categories)
    return has_one_class and len(encoding.inputs) == 2 == encoding.input_shape[1]


def _is_alike(first: Encoding, second: Encoding) -> bool:
    sizes = [(len(it.inputs), it.input_shape, it.output_shape, it.widths) for it in (first, second)]
    return sizes[0] == sizes[1]


def _painted(kept: _Data) -> DataSet:
    (classes, *_), most = kept.encoding.widths, float(np.finfo(np.float32).max)
    if not _is_plane(kept.encoding) or not all(
        abs(x) <= most and abs(y) <= most and 0 <= kind < classes for x, y, kind, _ in kept.points
    ):
        raise OvuleError("its painted points do not fit its task")
    table = np.array(kept.points, np.float32)
    x, y, held_back = table[:, :2].copy(), table[:, 2:3].copy(), table[:, 3] == 1
    return DataSet(kept.name, kept.encoding, x, y, held_back)


def _objective(kept: _Function) -> Objective:
    encoding, goal = kept.encoding, math.inf if kept.goal is None else kept.goal
    inputs = encoding.image or encoding.input_shape[1]
    outputs = encoding.output_map or encoding.output_shape[1]
    objective = Objective(_lost_fitness, inputs, outputs, goal, encoding.steps, kept.name)
    vars(objective)["encoding"] = encoding  # A problem of the user's own making has its own units.
    return objective


def _lost_fitness(network: Substrate) -> float:
    raise OvuleError("a champion keeps no Python function; evolve with the objective itself")
