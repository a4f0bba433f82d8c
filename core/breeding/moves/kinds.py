"""The kinds of change that a grid offers, and the moves that make each."""

from collections.abc import Callable
from random import Random
from typing import Literal, NamedTuple

from ovule.core.breeding.draft import Draft
from ovule.core.breeding.moves import colour, network, ornament, shape
from ovule.core.breeding.options import BreedOptions
from ovule.core.breeding.parent import Parent

Move = Callable[[Draft, Parent, Random], None]


class Kind(NamedTuple):
    name: str
    moves: tuple[Move, ...]
    changes: Literal["shape", "colour"]
    slots: int
    """Its share of the grid."""
    is_sweeping: bool = False
    """Whether one move can change a picture as much as is usually wanted."""


_NETWORK = (network.new_node, network.new_node, network.new_link)

PROPORTIONS = Kind(
    "proportions", (shape.proportions, shape.warp, shape.warp), "shape", 3, is_sweeping=True
)
SHAPE = Kind("shape", (*[shape.reshape] * 10, shape.respace), "shape", 4)
COLOUR = Kind(
    "colour",
    (colour.recolour, colour.turn_palette, colour.harmonise),
    "colour",
    4,
    is_sweeping=True,
)
FIRST_COLOUR = COLOUR._replace(moves=(colour.harmonise,))
TINT = Kind("colour", (colour.tint,), "colour", 4)
SHADING = Kind("shading", (ornament.shading, ornament.shading, ornament.lighting), "colour", 5)
PATTERN = Kind("pattern", (ornament.marking,), "colour", 4)
SCENERY = Kind("background", (ornament.scenery,), "colour", 2)
GROWTH = Kind("new structure", (ornament.marbling, ornament.marbling, *_NETWORK), "colour", 2)
WEIGHTS = Kind("weights", (network.nudge_weights,), "shape", 7, is_sweeping=True)
STRUCTURE = Kind("new structure", _NETWORK, "shape", 9)
RINGS = Kind("proportions", (shape.unround,), "shape", 2, is_sweeping=True)


def kinds_for(parent: Parent, options: BreedOptions) -> list[Kind]:
    """The kinds that suit this parent and these options, each once for every slot that it has."""
    structure, may_change = parent.structure, parent.may_change
    has_fills = parent.is_painted and any(map(may_change, structure.shapes))
    has_ground = parent.is_painted and any(map(may_change, structure.grounds))
    is_undrawn = parent.has_free_network
    in_colour = parent.genome.colour != "grey"
    # In a colour network with no paints, any weight may decide a colour as well as a shape.
    keeps_colours = options.only != "shape" or parent.is_painted or not in_colour
    possible = {
        PROPORTIONS: bool(parent.frames),
        SHAPE: any(map(may_change, structure.shapes)),
        COLOUR: in_colour and parent.is_painted and any(map(may_change, parent.survey.areas)),
        TINT: in_colour and not parent.is_painted,
        SHADING: has_fills or has_ground,
        PATTERN: has_fills,
        SCENERY: has_ground,
        GROWTH: has_fills or has_ground,
        WEIGHTS: is_undrawn and keeps_colours,
        STRUCTURE: is_undrawn and keeps_colours,
        RINGS: is_undrawn and any(link.source == "d" for link in parent.genome.links),
    }
    kinds = [kind for kind in possible if possible[kind] and options.only in (None, kind.changes)]
    return [kind for kind in kinds for _ in range(kind.slots)]
