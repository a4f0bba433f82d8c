"""Moves that change a picture's style, or vary it within the one that it has."""

import math
from random import Random

from ovule.core.breeding.draft import Draft
from ovule.core.breeding.moves import ornament
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.styles.canvas import relief_in
from ovule.core.breeding.styles.dressing import RECIPES, Dresser, undress
from ovule.core.breeding.styles.manner import Manner, Trait
from ovule.core.breeding.styles.sheets import sheets_of
from ovule.core.genome import BIAS, Activation
from ovule.core.genome.roles import Role
from ovule.core.parts.structure import Frame
from ovule.core.styles import ORNAMENT

_FIRST_STEP = 0.3
"""The least strength of the lines with which a lineage enters a style that nobody asked for."""
_OF_A_PART = Trait.TEXTURE, Trait.PITCH, Trait.ANGLE, Trait.CHANCE
_OF_A_GROUND = Trait.SCENERY, Trait.REACH, Trait.ANGLE, Trait.CHANCE
_OF_A_PICTURE = [each for each in Trait if each not in (Trait.SCENERY, Trait.REACH)]
_DARK_FIGURE, _PALE_FIGURE = 0.5, 0.9
_GROWTHS = (
    *(Activation.SIN, Activation.SIN, Activation.SIN, Activation.SIGNED_GAUSSIAN),
    *(Activation.SIGNED_GAUSSIAN, Activation.TANH),
)
_MOST_GROWTHS, _GROWTH_GAIN, _GROWTH_DEPTH = 3, 3.0, 0.6


def adopt(draft: Draft, parent: Parent, rng: Random) -> None:
    """Put the whole picture into the style that is asked for, at once."""
    sheets, style = sheets_of(parent), parent.options.style or ORNAMENT
    if style == ORNAMENT:
        return _to_ornament(draft, parent, rng)
    manner = Manner.some(style, rng)
    if sheets.manner and sheets.manner.style == style:
        manner = sheets.manner.mutated(rng.sample(list(Trait), 3), rng)
    is_dark, figure = rng.random() < RECIPES[style].dark_grounds, sheets.lightness
    if figure < _DARK_FIGURE:
        is_dark = False
    elif figure > _PALE_FIGURE and style != "ink":
        is_dark = sheets.is_dark
    Dresser(draft, parent, manner, is_dark if sheets.ground else sheets.is_dark).picture()
    draft.subject = style
    return None


def wander(draft: Draft, parent: Parent, rng: Random) -> None:
    """Go over to another style, as far as one step may. The ground stays dark or light."""
    sheets = sheets_of(parent)
    style = rng.choice(sheets.other_styles)
    if style == ORNAMENT:
        _to_ornament(draft, parent, rng)
    else:
        Dresser(draft, parent, Manner.some(style, rng), sheets.is_dark, _FIRST_STEP).picture()
        draft.subject = style


def deepen(draft: Draft, parent: Parent, rng: Random) -> None:
    """Go on into a style that the picture is only partly in."""
    sheets = sheets_of(parent)
    if manner := sheets.manner:
        manner = manner.mutated([rng.choice(list(Trait))], rng)
        Dresser(draft, parent, manner, sheets.is_dark, 0.0).picture()
        draft.subject = manner.style


def redraw(draft: Draft, parent: Parent, rng: Random) -> None:
    """Draw the whole figure with other lines, textures or paper."""
    sheets = sheets_of(parent)
    if manner := sheets.manner:
        manner = manner.mutated(rng.sample(_OF_A_PICTURE, 3), rng)
        Dresser(draft, parent, manner, sheets.is_dark).parts(sheets.parts)
        draft.subject = manner.style


def retexture(draft: Draft, parent: Parent, rng: Random) -> None:
    """Give one part another of its style's textures."""
    sheets = sheets_of(parent)
    if sheets.manner and (part := parent.some_part(sheets.in_full[:4], rng)):
        own = sheets.manners.get(part, sheets.manner)
        manner = (own if own.style == sheets.manner.style else sheets.manner).mutated(
            _OF_A_PART, rng
        )
        led = [name for name, leader in sheets.leaders.items() if leader == part != name]
        Dresser(draft, parent, manner, sheets.is_dark).parts(
            [part, *filter(parent.may_change, led)]
        )
        draft.subject = part


def reground(draft: Draft, parent: Parent, rng: Random) -> None:
    sheets = sheets_of(parent)
    if sheets.manner:
        manner = sheets.manner.mutated(_OF_A_GROUND, rng)
        Dresser(draft, parent, manner, sheets.is_dark, _FIRST_STEP).ground()


def grow_relief(draft: Draft, parent: Parent, rng: Random) -> None:
    """Wire new nodes of any kind into a part's paint, reading its frame and what grew before.

    Gloss shows them as carving, ink as shading and watercolour as blooms, and they outlast a style.
    """
    sheets = sheets_of(parent)
    part = parent.some_part(
        [name for name in sheets.in_full[:4] if name not in sheets.leaders], rng
    )
    if not (sheets.manner and part):
        return
    seed, is_new = rng.getrandbits(32), False
    for surface, place, _ in sheets.of(part):
        rng, frame = Random(seed), surface.frame
        if not (relief := relief_in(draft, part, frame)):
            relief, is_new = draft.add(Activation.TANH, {frame.x: 0.0}, part, Role.RELIEF), True
        grown = {name: index for name, index in draft.into(relief).items() if name != frame.x}
        if len(grown) >= _MOST_GROWTHS:
            draft.cut(grown.values())
            grown, draft.has_jumped = {}, True
        signals = _signals(draft, frame, place.odd, bool(sheets.spokes) and place.is_central)
        earlier = list(grown)[-1:] if rng.random() < 0.6 else []
        for _ in range(rng.randint(2, 3)):
            inputs = {name: rng.gauss(0, _GROWTH_GAIN) for name in signals}
            inputs |= {name: rng.gauss(0, _GROWTH_GAIN / 2) for name in earlier}
            inputs[BIAS] = rng.uniform(-math.pi, math.pi) / 2
            earlier = [draft.add(rng.choice(_GROWTHS), inputs, part, Role.PATTERN)]
        draft.push(relief, {earlier[0]: rng.choice((-1, 1)) * _GROWTH_DEPTH}, part, "relief")
    if is_new:  # Its coats must be made again, to read it.
        own = sheets.manners.get(part, sheets.manner)
        Dresser(
            draft, parent, own if own.style in RECIPES else sheets.manner, sheets.is_dark
        ).parts([part])
    draft.subject = part


def _signals(draft: Draft, frame: Frame, odd: int | None, is_hub: bool) -> list[str]:
    """What free growth may read without breaking a symmetry."""

    def add(activation: Activation, inputs: dict[str, float]) -> str:
        return draft.add(activation, inputs, frame.part, Role.PATTERN)

    away = add(Activation.SQRT, {add(Activation.SQUARE, {axis: 1.0}): 1.0 for axis in frame[:2]})
    if is_hub:
        return [away]
    axes = enumerate(frame[:2])
    return [*[add(Activation.ABS, {axis: 1.0}) if n == odd else axis for n, axis in axes], away]


def _to_ornament(draft: Draft, parent: Parent, rng: Random) -> None:
    undress(draft, parent, lambda coat: bool(coat.style))
    for move in (ornament.shading, ornament.marking, ornament.scenery):
        move(draft, parent, rng)
    draft.subject = ORNAMENT
