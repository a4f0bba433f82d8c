"""The kinds of change that a grid offers, and the moves that make each."""

from collections.abc import Callable
from random import Random
from typing import Literal, NamedTuple

from ovule.core.breeding.colour_regions import tones_of
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.moves import colour, network, ornament, regions, shape, swaps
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
    is_bold: bool = False
    """Whether it may change a picture far more than is wanted. It then only ever starts a child."""


_LEAST_BOLD_STRENGTH = 0.3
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
FIRST_COLOUR = COLOUR._replace(moves=(regions.first_colour,), is_bold=True)
REGIONS = Kind("coloured region", (*[regions.new_region] * 2, regions.recolour_region), "colour", 3)
SWAP = COLOUR._replace(moves=(swaps.swap_one, swaps.swap_one, swaps.swap_two), slots=3)
NEW_SCHEME = Kind("colour", (swaps.swap_all, swaps.swap_largest), "colour", 1, is_bold=True)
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
    has_paints = in_colour and parent.is_painted and any(map(may_change, parent.survey.areas))
    possible = {
        PROPORTIONS: bool(parent.frames),
        SHAPE: any(map(may_change, structure.shapes)),
        COLOUR: has_paints and not options.palette,
        SWAP: has_paints and bool(options.palette),
        NEW_SCHEME: has_paints
        and bool(options.palette)
        and options.strength >= _LEAST_BOLD_STRENGTH,
        REGIONS: in_colour and bool(tones_of(parent)),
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
