"""The built-in data sets, and for each a generator of rows that no run has seen."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import product
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.rendering.lanes import Floats
from ovule.core.substrate.datasets import DataSet
from ovule.core.substrate.preparation import data_set
from ovule.core.substrate.settings import check_count

Rows: TypeAlias = tuple[Floats, NDArray[Any]]
"""`x` and `y`, as `data_set` takes them."""

SIDE = 11
"""Of the images of `boxes` and `find`."""
T = ((1, 1, 1), (0, 1, 0), (0, 1, 0))
_FIVE_CELLS = (
    T,
    ((0, 1, 0), (1, 1, 1), (0, 1, 0)),
    ((1, 0, 1), (0, 1, 0), (1, 0, 1)),
    ((1, 0, 0), (1, 0, 0), (1, 1, 1)),
    T[::-1],
)
_TURNS = 1.75
_ATTEMPTS = 10_000


def circles(count: int, rng: Generator) -> Rows:
    """A disc inside a ring."""
    classes = _alternating(count)
    radius = np.where(
        classes, rng.uniform(0.65, 0.95, count), 0.45 * np.sqrt(rng.uniform(size=count))
    )
    return _points(radius * np.exp(2j * np.pi * rng.uniform(size=count)), 0.03, rng), classes


def moons(count: int, rng: Generator) -> Rows:
    """Two half circles, each reaching into the other."""
    classes = _alternating(count)
    arc = np.exp(1j * np.pi * rng.uniform(size=count)) - (0.5 + 0.25j)
    return _points(0.6 * np.where(classes, -arc, arc), 0.05, rng), classes


def spirals(count: int, rng: Generator) -> Rows:
    """Two arms of 1¾ turns, with points spread evenly along them."""
    classes, radius = _alternating(count), np.sqrt(rng.uniform(0.01, 1, count))
    angle = 2 * np.pi * _TURNS * radius + np.pi * classes
    return _points(radius * np.exp(1j * angle), 0.02, rng), classes


def boxes(count: int, rng: Generator, scale: int = 1) -> Rows:
    """A large square, whose centre is wanted, and a small one, anywhere apart.

    With a `scale` of 3, the image is 33 × 33 and the squares 9 × 9 and 3 × 3.
    """
    check_count("the scale", scale, 1, limits.IMAGE_SIDE // SIDE)
    squares = [np.ones((side, side), np.float32) for side in (3 * scale, scale)]
    return _images([_scattered(squares, SIDE * scale, rng) for _ in range(count)], SIDE * scale)


def find(
    count: int,
    rng: Generator,
    shape: ArrayLike = T,
    distractors: Sequence[ArrayLike] = _FIVE_CELLS,
    side: int = SIDE,
) -> Rows:
    """`shape`, whose middle cell is wanted, and two `distractors` that differ from it, all apart.

    A shape is a small array, lying as the image is shown. By default it is a T among +, ×, L and ⊥.
    """
    check_count("the side", side, 1, limits.IMAGE_SIDE)
    wanted = _shape(shape)
    others = [it for it in map(_shape, distractors) if not _look_alike(it, wanted)]
    if not others:
        raise OvuleError("at least one distractor must differ from the shape to be found")
    choices = rng.integers(len(others), size=(count, 2))
    return _images(
        [_scattered([wanted, others[a], others[b]], side, rng) for a, b in choices], side
    )


GENERATORS: Mapping[str, Callable[[int, Generator], Rows]] = MappingProxyType(
    {"circles": circles, "moons": moons, "spirals": spirals, "boxes": boxes, "find": find}
)
NAMES = tuple(GENERATORS)
_SIZES = {"circles": (240, 80), "moons": (240, 80), "spirals": (600, 200), "find": (600, 200)}
"""Rows to learn from, and rows held back."""


@cache
def built_in(name: str) -> DataSet:
    """The same rows every time."""
    if name not in NAMES:
        raise OvuleError(f"there is no data set {name!r}; choose from {', '.join(NAMES)}")
    rng = np.random.default_rng([len(name), *name.encode()])  # A seed that no test will choose.
    if name == "boxes":
        trained, held = _paper_trials(), boxes(200, rng)
    else:
        trained, held = (GENERATORS[name](count, rng) for count in _SIZES[name])
    x, y = map(np.concatenate, zip(trained, held, strict=True))
    data = data_set(x, y, name, np.arange(len(x)) >= len(trained[0]))
    for shared in data.x, data.y, data.held_back:
        shared.flags.writeable = False
    if x.ndim == 3:
        return data
    inputs = [replace(it, name=axis) for it, axis in zip(data.encoding.inputs, "xy", strict=True)]
    targets = (replace(data.encoding.targets[0], name="class"),)
    return replace(data, encoding=replace(data.encoding, inputs=tuple(inputs), targets=targets))


def _paper_trials() -> Rows:
    """The 75 of Stanley, D'Ambrosio and Gauci (2009)."""
    trials = []
    for row, column, step in product(
        range(1, SIDE, 2), range(1, SIDE, 2), ((0, 5), (5, 0), (5, 5))
    ):
        down, across = np.clip(np.add((row, column), step) % SIDE, 1, SIDE - 2)
        image = np.zeros((SIDE, SIDE), np.float32)
        image[down - 1 : down + 2, across - 1 : across + 2] = image[row, column] = 1
        trials.append((image, (int(down), int(across))))
    return _images(trials, SIDE)


def _alternating(count: int) -> NDArray[np.int64]:
    return np.arange(count, dtype=np.int64) % 2


def _points(places: NDArray[np.complex128], noise: float, rng: Generator) -> Floats:
    points = np.stack([places.real, places.imag], axis=1)
    return (points + rng.normal(0, noise, points.shape)).astype(np.float32)


def _shape(cells: ArrayLike) -> Floats:
    shape = np.asarray(cells, np.float32)
    if shape.ndim != 2 or not shape.any():
        raise OvuleError("a shape must be rows of numbers, not all of them 0")
    return shape


def _look_alike(first: Floats, second: Floats) -> bool:
    """Whatever empty margins they have."""
    lit = [np.argwhere(it) for it in (first, second)]
    same_cells = np.array_equal(*[cells - cells.min(axis=0) for cells in lit])
    return same_cells and np.array_equal(first[first != 0], second[second != 0])


def _scattered(shapes: list[Floats], side: int, rng: Generator) -> tuple[Floats, tuple[int, int]]:
    """An image in which no two shapes touch, even at a corner, and the first one's middle cell."""
    sizes = np.array([shape.shape for shape in shapes])
    for _ in range(_ATTEMPTS * (sizes.max() <= side)):
        starts = rng.integers(side - sizes + 1)
        is_before = (starts + sizes)[:, None] < starts[None]
        are_apart = (is_before | is_before.transpose(1, 0, 2)).any(axis=2)
        if (are_apart | np.eye(len(shapes), dtype=bool)).all():
            image = np.zeros((side, side), np.float32)
            for shape, (top, left), (height, width) in zip(shapes, starts, sizes, strict=True):
                image[top : top + height, left : left + width] = shape
            row, column = starts[0] + sizes[0] // 2
            return image, (int(row), int(column))
    raise OvuleError(f"the shapes do not fit apart in an image of {side} × {side}")


def _images(trials: list[tuple[Floats, tuple[int, int]]], side: int) -> Rows:
    x, y = np.zeros((2, len(trials), side, side), np.float32)
    for at, (image, cell) in enumerate(trials):
        x[at], y[at][cell] = image, 1
    return x, y
