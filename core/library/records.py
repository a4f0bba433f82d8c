"""What the library keeps, as immutable values."""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from ovule.core import limits
from ovule.core.drawing import Drawing
from ovule.core.genome import Genome
from ovule.core.palettes import MOST_COLOURS

Number = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Colour = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")]

Ref = tuple[Number, Number]
"""A picture, by the step that it was born in and its place in that batch. Parents sort first."""


class Picture(NamedTuple):
    ref: Ref
    genome: Genome
    kind: str
    parents: tuple[Ref, ...]


class Step(Struct, frozen=True, gc=False, array_like=True):
    """One grid that was shown, without its genomes. A session's steps form a tree by `previous`.

    `kin` gives the parents of each picture that this step adds to the family tree.
    """

    id: Number
    previous: Number | None
    generation: Annotated[int, Meta(ge=1, le=10**9)]
    parents: tuple[Ref, ...]
    tiles: tuple[Ref, ...]
    pins: frozenset[int]
    kin: tuple[tuple[Ref, tuple[Ref, ...]], ...]


class Grid(NamedTuple):
    """A step with its genomes."""

    step: Step
    parents: tuple[Picture, ...]
    tiles: tuple[Picture, ...]


class Place(NamedTuple):
    """Where the user is, and the step that redo leads towards."""

    step: int
    tip: int


class Steering(Struct, frozen=True):
    """The breeding controls as the user left them in a session.

    It is stored by field name, so a field with a default can be added without a migration.
    """

    strength: Annotated[float, Meta(ge=0, le=1)] = 0.5
    lock: tuple[str, ...] = ()
    vary: str | None = None
    only: str | None = None
    keep_symmetry: bool = False
    keep_grey: bool = False
    paper: bool = False
    count: Annotated[int, Meta(ge=1, le=limits.BROOD)] = 24
    palette: Annotated[tuple[Colour, ...], Meta(max_length=MOST_COLOURS)] = ()
    style: str | None = None
    ban: tuple[str, ...] = ()


class Summary(NamedTuple):
    """A session as lists show it. `preview` is a JPEG, and `visited` is in seconds since 1970."""

    id: str
    name: str
    generation: int
    visited: float
    preview: bytes


class Favourite(NamedTuple):
    ref: Ref
    name: str
    added: float
    preview: bytes


class Archive(NamedTuple):
    """A whole session, outside the library. Each step comes with its packed batch."""

    id: str
    name: str
    drawing: Drawing | None
    place: Place
    steps: list[tuple[Step, bytes]]
    steering: Steering
