"""The CPPN as an immutable value. Change one with `msgspec.structs.replace`."""

from hashlib import blake2b
from typing import Literal

from msgspec import Struct

from ovule.core.genome.activations import Activation
from ovule.core.genome.roles import Pattern, Role

BIAS = "bias"
PICTURE_INPUTS = ("x", "y", "d", "angle", BIAS)

ColourModel = Literal["grey", "rgb", "hsb"]
Combine = Literal["sum", "product"]
LinkKey = tuple[str, str]
Gene = str | LinkKey
"""A node by its id, or a link by its two ends."""


class Node(Struct, frozen=True, gc=False, omit_defaults=True):
    """A node gene. Its id is only an identity, and what follows `combine` never affects it."""

    id: str
    activation: Activation
    combine: Combine = "sum"
    part: str = ""
    label: str = ""
    """Text for people, from which nothing is read."""
    role: Role = Role.FREE
    instance: int = 0
    """Which time its part is drawn, in a frame or a visible node."""
    pattern: Pattern = Pattern.NONE
    style: str = ""
    """In a coat, the style that it belongs to. Ornament has none."""
    manner: int = 0
    """Which of that style's variants it is."""


class Link(Struct, frozen=True, gc=False, omit_defaults=True):
    """A link gene. `part` and `label` read together as "wing: width"."""

    source: str
    target: str
    weight: float
    enabled: bool = True
    part: str = ""
    label: str = ""

    @property
    def key(self) -> LinkKey:
        """The gene's identity: a genome holds at most one link between two ends."""
        return self.source, self.target


class Part(Struct, frozen=True, gc=False, omit_defaults=True):
    """A uniquely named piece of the drawing, and the name of the module that holds it."""

    name: str
    module: str = ""
    namesake: str = ""
    """What the drawing called it, if that name was taken. Locking that name locks this too."""
    attached_to: str = ""
    aliases: tuple[str, ...] = ()
    """Further names that find it."""
    grown: bool = False
    """Whether breeding added it."""


class Genome(Struct, frozen=True, gc=False, omit_defaults=True):
    """A CPPN. Its enabled links never form a cycle, and its nodes may come in any order.

    `colour` and `aspect` (width over height) concern only genomes that paint pictures.
    """

    nodes: tuple[Node, ...]
    links: tuple[Link, ...]
    outputs: tuple[str, ...]
    colour: ColourModel = "grey"
    aspect: float = 1.0
    parts: tuple[Part, ...] = ()
    inputs: tuple[str, ...] = PICTURE_INPUTS

    def __repr__(self) -> str:
        return f"<Genome: {len(self.nodes)} nodes, {len(self.links)} links, {self.colour}>"

    def _repr_png_(self) -> bytes | None:
        from ovule.core.notebooks.genomes import genome_png

        return genome_png(self)

    def _repr_svg_(self) -> str | None:
        from ovule.core.notebooks.genomes import genome_svg

        return genome_svg(self)


def derived_id(*origin: object) -> str:
    """An id that follows from what a gene is, so the same innovation lines up across files."""
    return "n" + blake2b(repr(origin).encode(), digest_size=6).hexdigest()
