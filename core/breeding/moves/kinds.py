"""The kinds of change that a grid offers, and the moves that make each."""

from collections.abc import Callable
from random import Random
from typing import Literal, NamedTuple

from ovule.core.breeding.colour_regions import tones_of
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.moves import (
    budding,
    colour,
    copies,
    network,
    ornament,
    regions,
    shape,
    styling,
    swaps,
)
from ovule.core.breeding.options import BreedOptions
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.styles.sheets import sheets_of
from ovule.core.genome.roles import Role
from ovule.core.styles import ORNAMENT

Move = Callable[[Draft, Parent, Random], Draft | None]
"""It edits the draft, or else returns another, which is then the whole child."""


class Kind(NamedTuple):
    name: str
    moves: tuple[Move, ...]
    changes: Literal["shape", "colour", "body"]
    slots: int
    """Its share of the grid."""
    is_sweeping: bool = False
    """Whether one move can change a picture as much as is usually wanted."""
    is_bold: bool = False
    """Whether it may change a picture far more than is wanted. It then only ever starts a child."""
    restyles: bool = False
    """Whether it draws the whole picture anew, and so is all that happens to a child."""
    rebuilds: bool = False
    """Whether it makes a new genome from the parent's, and so cannot follow another move."""
    is_asked_for: bool = False
    """Whether every child must have it, however many nodes that takes."""
    may_fade: bool = False
    """Whether it may take any amount of a picture's contrast."""
    loses: bool = False
    """Whether it takes parts away."""

    @property
    def may_follow(self) -> bool:
        return not (self.is_bold or self.restyles or self.rebuilds)

    def words(self, part: str) -> str:
        if "{}" in self.name:
            return self.name.replace("{}", part)
        return f"{self.name} of {part}" if part else self.name


_A_STRIP = 10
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
FIRST_COLOUR = COLOUR._replace(moves=(regions.first_colour,), is_bold=True, may_fade=True)
REGIONS = Kind("coloured region", (*[regions.new_region] * 2, regions.recolour_region), "colour", 3)
SWAP = COLOUR._replace(moves=(swaps.swap_one, swaps.swap_one, swaps.swap_two), slots=3)
NEW_SCHEME = Kind("colour", (swaps.swap_all, swaps.swap_largest), "colour", 1, is_bold=True)
TINT = Kind("colour", (colour.tint,), "colour", 4)
SHADING = Kind("shading", (ornament.shading, ornament.shading, ornament.lighting), "colour", 5)
PATTERN = Kind("pattern", (ornament.marking,), "colour", 4)
SCENERY = Kind("background", (ornament.scenery,), "colour", 2)
GROWTH = Kind("new structure", (ornament.marbling, ornament.marbling, *_NETWORK), "colour", 2)
ASKED_STYLE = Kind(
    "{} style", (styling.adopt,), "colour", 1, is_bold=True, restyles=True, is_asked_for=True
)
NEW_STYLE = Kind("{} style", (styling.wander,), "colour", 3, restyles=True)
FIRST_STYLE = NEW_STYLE._replace(slots=6)
MORE_STYLE = Kind("more {}", (styling.deepen,), "colour", 10, restyles=True)
MANNER = Kind("{} redrawn", (styling.redraw,), "colour", 1, restyles=True)
TEXTURE = Kind("texture", (styling.retexture,), "colour", 1)
RELIEF = Kind("relief", (styling.grow_relief,), "colour", 2)
STYLED_GROUND = Kind("background", (styling.reground,), "colour", 2)
WEIGHTS = Kind("weights", (network.nudge_weights,), "shape", 7, is_sweeping=True)
STRUCTURE = Kind("new structure", _NETWORK, "shape", 9)
RINGS = Kind("proportions", (shape.unround,), "shape", 2, is_sweeping=True)
BUD = Kind("new {}", (budding.bud,), "body", 2, is_sweeping=True)
FACE = Kind("new {}", (budding.eye, budding.mouth), "body", 1)
LIMB = Kind(
    "new {}", (budding.split, budding.branch, budding.tip, copies.duplicate, budding.eye), "body", 1
)
COUNT = Kind("count", (copies.recount,), "body", 1, rebuilds=True)
GRADE = Kind("graded {}", (copies.grade,), "body", 1)
LOSS = Kind("lost {}", (copies.lose,), "body", 1, loses=True)

MOST_GROWN = 12
"""The parts that a body may add to those that were drawn. After that it must lose one first."""


def grown_in(draft: Draft) -> int:
    return sum([part.grown for part in draft.parts])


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
    has_body = bool(structure.stack) and has_fills and parent.has_figure
    has_body &= options.only == "body" or not (options.vary or _is_a_strip(parent))
    has_room = has_body and grown_in(parent.draft) < MOST_GROWN
    has_rows = has_body and bool(structure.with_role[Role.REPEAT])
    styled = _style_kinds(parent, options)
    if ASKED_STYLE in styled and options.only in (None, "colour"):
        return [ASKED_STYLE]
    if MANNER in styled or ORNAMENT in options.ban:
        has_fills = has_ground = False
    possible = {
        BUD: has_body,
        FACE: has_room and budding.lacks_a_face(parent.draft),
        LIMB: has_room and len(structure.shapes) > 1,
        COUNT: has_rows or (has_body and parent.is_radial),
        GRADE: has_rows,
        LOSS: has_body
        and (len(structure.shapes) if options.only == "body" else grown_in(parent.draft)) > 2,
        PROPORTIONS: bool(parent.frames),
        SHAPE: any(map(may_change, structure.shapes)),
        COLOUR: has_paints and not options.palette,
        SWAP: has_paints and bool(options.palette),
        NEW_SCHEME: has_paints and bool(options.palette) and options.is_bold,
        REGIONS: in_colour and bool(tones_of(parent)),
        TINT: in_colour and not parent.is_painted,
        SHADING: has_fills or has_ground,
        PATTERN: has_fills,
        SCENERY: has_ground,
        GROWTH: has_fills or has_ground,
        WEIGHTS: is_undrawn and keeps_colours,
        STRUCTURE: is_undrawn and keeps_colours,
        RINGS: is_undrawn and any(link.source == "d" for link in parent.genome.links),
    } | dict.fromkeys([kind for kind in styled if kind is not ASKED_STYLE], True)
    kinds = [kind for kind in possible if possible[kind] and options.only in (None, kind.changes)]
    return [kind for kind in kinds for _ in range(kind.slots)]


def _is_a_strip(parent: Parent) -> bool:
    """Whether its page is too narrow for fine lines or a new limb to show."""
    return not 1 / _A_STRIP < parent.genome.aspect < _A_STRIP


def _style_kinds(parent: Parent, options: BreedOptions) -> list[Kind]:
    sheets = sheets_of(parent)
    if not (parent.is_painted and parent.structure.shapes and (sheets.parts or sheets.ground)):
        return []
    if options.style and not sheets.is_wholly(options.style):
        return [ASKED_STYLE]
    kinds = []
    if sheets.manner and sheets.manner.style != ORNAMENT and options.style != ORNAMENT:
        kinds += [MANNER, *[TEXTURE, RELIEF] * bool(sheets.in_full)]
        kinds += [STYLED_GROUND] * bool(sheets.ground) + [MORE_STYLE] * sheets.is_faint
    # With only some parts free, another style would clash with the rest.
    # And on a speck, or a strip of a page, none would show.
    is_slight = parent.is_tiny or _is_a_strip(parent)
    may_wander = not (options.style or parent.is_confined or is_slight) and sheets.other_styles
    if may_wander and options.is_bold and MORE_STYLE not in kinds:
        kinds.append(NEW_STYLE if sheets.manner else FIRST_STYLE)
    return kinds
