"""Putting parts into a style, and taking styles and banned patterns off again.

Lines and textures come at once, or nearly. Colours and paper are aimed at, so that calibration can
stop a change of style part of the way, and a later move can go on from there.
"""

import math
from collections.abc import Callable, Iterable
from functools import cached_property
from operator import mul

from ovule.core.breeding.colours import Oklch, colour_of, oklab
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.styles import cut_paper, glossy, ink, stained_glass, watercolour, woodcut
from ovule.core.breeding.styles.canvas import Coat, Ground, Setting, Shape
from ovule.core.breeding.styles.manner import Manner
from ovule.core.breeding.styles.places import Place, places_of
from ovule.core.breeding.styles.reading import style_of_coat
from ovule.core.breeding.styles.recipe import paper_of
from ovule.core.breeding.styles.sheets import Sheet, sheets_of, steady
from ovule.core.breeding.tidying import is_removable
from ovule.core.edit.insets import OvalEdge
from ovule.core.framing import half_sides
from ovule.core.genome import BIAS, Activation, Genome, Node
from ovule.core.genome.graph import prune
from ovule.core.genome.roles import Pattern, Role
from ovule.core.palettes import rgb_of
from ovule.core.parts.coats import add_coats, add_shadow, coats_on, remove_coat, strength_link
from ovule.core.parts.frames import add_bend, unbent
from ovule.core.parts.structure import Frame, Surface
from ovule.core.styles import ORNAMENT

RECIPES = {
    "ink": ink.RECIPE,
    "woodcut": woodcut.RECIPE,
    "watercolour": watercolour.RECIPE,
    "stained-glass": stained_glass.RECIPE,
    "cut-paper": cut_paper.RECIPE,
    "glossy": glossy.RECIPE,
}

_FAINT = 0.04
_LEAST_WOBBLED = 0.04
_THICK_BLACK = 0.13
"""A black shape that is thinner is a line or a pupil, and stays black."""
_BLACK = 0.4


class Dresser:
    """Paints the surfaces of one draft in one manner.

    New lines start at `at_once` of their strength, and the rest is left to calibration.
    """

    def __init__(
        self, draft: Draft, parent: Parent, manner: Manner, is_dark: bool, at_once: float = 1.0
    ) -> None:
        self._draft, self._parent, self._sheets = draft, parent, sheets_of(parent)
        self._recipe, self._at_once = RECIPES[manner.style], at_once
        banned = frozenset(parent.options.ban)
        self._setting = Setting(manner, is_dark, parent.is_symmetric, self._sheets.spokes, banned)
        self._tags = {"style": manner.style, "manner": manner.traits}
        self._palette = [rgb_of(code) for code in parent.options.palette]
        self._led: dict[str, list[Coat]] = {}

    def picture(self) -> None:
        self.ground()
        self.parts(self._sheets.parts)

    def ground(self) -> None:
        if not (name := self._sheets.ground):
            return
        parent, aspect = self._parent, self._parent.genome.aspect
        (surface,) = parent.structure.grounds[name].surfaces
        colour = self._repaint(name, lambda old: self._recipe.ground(old, self._setting), True)
        middle = complex(*parent.probe.view[:2])
        axes, middle = (
            ((1j, 1), 1j * middle.conjugate()) if parent.axis == "y" else ((1, 1j), middle)
        )
        place = Place(
            -middle.real * parent.is_symmetric, axes, parent.is_symmetric, None, True, False
        )
        canvas = Ground(self._draft, name, Frame("x", "y", name), place, self._setting, colour)
        canvas.half = complex(*half_sides(aspect))
        self._recipe.on_ground(canvas)
        self._led[name] = canvas.coats
        self._lay(name, surface, canvas.coats, colour, 0.0)
        for piece in self._sheets.parts:
            if self._sheets.leaders.get(piece) == name:
                self._repaint(piece, lambda _: colour, True)
                for each in parent.structure.shapes[piece].surfaces:
                    self._lay(piece, each, canvas.coats, colour, 0.0)

    def parts(self, names: Iterable[str]) -> None:
        sheets, shapes = self._sheets, self._parent.structure.shapes
        for name in [
            n for n in names if sheets.leaders.get(n) not in self._parent.structure.grounds
        ]:
            colour = self._repaint(name, lambda old: self._recipe.colour(old, self._setting))
            if self._parent.options.only != "colour" and name not in sheets.overlying:
                steady(self._draft, shapes[name].surfaces)
            for layer in () if name in sheets.overlying else self._shadows.get(name, ()):
                _strip(self._draft, layer)
            for sheet in (own := sheets.of(name)):
                self.shape(name, sheet, colour)
            for surface in () if own else shapes[name].surfaces:
                coats = self._led.get(sheets.leaders.get(name, ""), [])
                self._lay(name, surface, coats, colour, self._paper(colour, bool(coats)))

    def shape(self, name: str, sheet: Sheet, colour: Oklch) -> None:
        draft, parent, (surface, place, edge) = self._draft, self._parent, sheet
        is_a_piece = name in self._sheets.leaders
        canvas = Shape(draft, name, surface.frame, place, self._setting, colour)
        canvas.edge = edge
        if self._sheets.is_shingled(name):
            canvas.merged = parent.structure.shapes[name].frames
            canvas.x, canvas.y = canvas.size((1, {"x": 1.0})), {"y": 1.0}
        if edge.is_known:
            self._recipe.on_shape(canvas)
        if is_a_piece:  # Its edge is only a seam.
            along_edges = Pattern.OUTLINE, Pattern.POOLING, Pattern.BORDER
            self._led[name] = canvas.coats = [
                c for c in canvas.coats if c.pattern not in along_edges
            ]
        self._lay(
            name, surface, canvas.coats, colour, self._paper(colour, edge.thickness > _THICK_BLACK)
        )
        if is_a_piece or canvas.merged or name in self._sheets.overlying:
            return
        if canvas.shadow and parent.structure.stack:
            self._cast(surface, canvas.shadow)
        may_wobble = parent.options.only != "colour" and isinstance(edge, OvalEdge)
        if canvas.wobble and may_wobble and edge.thickness > _LEAST_WOBBLED:
            self._wobble(surface.frame, place, *canvas.wobble)

    def _paper(self, colour: Oklch, is_broad: bool) -> float:
        is_line = colour.lightness < _BLACK and not is_broad
        return 0.0 if is_line else self._recipe.paper(colour, self._setting.manner)

    def _lay(
        self, part: str, surface: Surface, coats: list[Coat], under: Oklch, paper: float
    ) -> None:
        draft = self._draft
        before = _strip(draft, surface.node)
        paints, strengths = [], []
        for pattern, (mask,), colour, opacity in coats[::-1]:
            rgb, share = self._fitted(colour, None if pattern in _DRAWN else under)
            goal = opacity * share
            paints.append((mask, pattern, rgb))
            strengths.append((max(min(before.get(pattern, 0.0), goal), self._at_once * goal), goal))
        if max(paper, was := before.get(Pattern.PAPER, 0.0)) > _FAINT:
            paints.append((BIAS, Pattern.PAPER, self._fitted(paper_of(self._setting.manner))[0]))
            strengths.append((was, paper))
        links = add_coats(draft, part, surface.node, paints, **self._tags)
        for link, (start, goal) in zip(links, strengths, strict=True):
            self._aim(link, start, goal)
        draft.has_jumped = True

    def _aim(self, link: int, start: float, goal: float) -> None:
        self._draft.set_weights([link], [start])
        if abs(goal - start) > 1e-3:
            self._draft.aim([link], [goal])

    def _cast(self, surface: Surface, shadow: Coat) -> None:
        """From beneath the surface's last layer, and within the same gates."""
        draft, first = self._draft, self._draft.node(surface.node)
        assert first
        cover = ""
        layer: Node | None = first
        while layer:
            covers = [n for n in draft.out_of(layer.id) if draft.role(n) is Role.UNCOVERED]
            if not covers or draft.inputs(cover := covers[0])[layer.id] != -1:
                return  # It is in a faded group.
            below = filter(None, map(draft.node, draft.out_of(cover)))
            key = Role.VISIBLE, first.part, first.instance
            layer = next((n for n in below if (n.role, n.part, n.instance) == key), None)
        own = Role.MASK, Role.HOLE, Role.UNCOVERED
        gates = [n for n in draft.into(surface.node) if n != BIAS and draft.role(n) not in own]
        masks, (rgb, _) = shadow.mask | dict.fromkeys(gates, 1.0), self._fitted(shadow.colour)
        link = add_shadow(draft, cover, masks, first.instance, rgb, **self._tags)
        self._aim(link, shadow.opacity, shadow.opacity)

    def _wobble(
        self, frame: Frame, place: Place, wave: Activation, wavelength: float, depth: float
    ) -> None:
        """Each axis swells by a wave along the other, which keeps both of an ellipse's mirrors."""
        draft, axes = self._draft, unbent(self._draft, frame)

        def add(activation: Activation, inputs: dict[str, float], **tags: str) -> str:
            return draft.add(activation, inputs, frame.part, Role.BEND, **tags)  # type: ignore[arg-type]

        for own, other in ((0, 1), (1, 0)):
            cycles = place.radii[other] / (wavelength * (1 + 0.37 * own))
            if wave is Activation.SAW:  # Straight cuts, from corner to corner.
                crests, gain = add(Activation.ABS, {add(wave, {axes[other]: cycles}): 1.0}), 4
            else:
                crests, gain = add(Activation.COS, {axes[other]: math.tau * cycles}), 1
            factors = {crests: 1.0, axes[own]: 1.0}
            push = add(
                Activation.IDENTITY, factors, combine="product", style=self._setting.manner.style
            )
            link = add_bend(draft, frame.part, frame[own], push)
            draft.set_weights([link], [-gain * depth / place.radii[own]])

    def _repaint(self, part: str, goal: Callable[[Oklch], Oklch], is_ground: bool = False) -> Oklch:
        """Aim a part's own paints at the style's colours. Returns what they will be as a whole."""
        draft, sheets, parent = self._draft, self._sheets, self._parent
        own = [p.node for p in sheets.paints[part] if not p.pattern and p.node in self._links]
        old = sheets.colour(part)
        was = sheets.manners.get(part)
        # Ornament may hide what it lies on, and so the part goes on from how it looked.
        if was and was.style == ORNAMENT and len(own) == 1 and not self._palette:
            old = parent.colour(part)
            draft.set_weights(self._links[own[0]], self._fitted(old)[0][: len(draft.base.outputs)])
        if self._palette and not (is_ground and self._setting.is_dark != sheets.is_dark):
            return old
        for links in [self._links[node] for node in own]:
            rgb = draft.weights(links) * (3 // len(links))
            draft.aim(links, self._fitted(goal(colour_of(rgb)))[0][: len(links)])
        return colour_of(self._fitted(goal(old))[0]) if self._palette else goal(old)

    def _fitted(self, colour: Oklch, under: Oklch | None = None) -> tuple[tuple[float, ...], float]:
        """The colour as the picture can have it, and the share of that which does its job."""
        if self._parent.genome.colour == "grey":
            return colour._replace(chroma=0).rgb(), 1.0
        if not self._palette:
            return colour.rgb(), 1.0
        wanted = oklab(colour.rgb())
        start = oklab(under.rgb()) if under else wanted

        def mixed(rgb: tuple[float, ...]) -> tuple[float, tuple[float, ...], float]:
            way, aim = (
                [a - b for a, b in zip(n, start, strict=True)] for n in (oklab(rgb), wanted)
            )
            length = math.hypot(*way) ** 2
            share = min(max(sum(map(mul, way, aim)) / length, 0.12), 1.0) if length > 1e-4 else 1.0
            share = share if under else 1.0
            miss = math.dist([share * each for each in way], aim)
            return miss + bool(under and length <= 1e-4), rgb, share

        return min(map(mixed, self._palette))[1:]

    @cached_property
    def _links(self) -> dict[str, list[int]]:
        return self._draft.paint_links()

    @cached_property
    def _shadows(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for node in self._draft.nodes:
            if node.pattern is Pattern.SHADOW and node.role is Role.VISIBLE:
                found.setdefault(node.part, []).append(node.id)
        return found


_DRAWN = Pattern.HATCHING, Pattern.STIPPLE, Pattern.GOUGES, Pattern.LEADING, Pattern.BORDER
"""Patterns that take a palette's colour as it is, and never a mixture."""


def dress_like_holder(
    draft: Draft,
    parent: Parent,
    holder: str,
    surfaces: list[Surface],
    rgb: tuple[float, ...],
    is_in_ring: bool,
) -> None:
    """Draw a part that has just grown in the manner of the one that it grew on."""
    sheets = sheets_of(parent)
    manner = sheets.manners.get(holder, sheets.manner)
    if not (manner and manner.style in RECIPES and surfaces):
        return
    dresser, name = Dresser(draft, parent, manner, sheets.is_dark), surfaces[0].frame.part
    places = places_of(draft, parent, surfaces, [is_in_ring] * len(surfaces))
    before = draft.slopes
    draft.slopes = {}
    for surface, place in zip(surfaces, places, strict=True):
        if place:
            dresser.shape(name, Sheet(surface, place, OvalEdge(place.radii)), colour_of(tuple(rgb)))
    draft.jump()
    draft.slopes = before


def without_banned(parent: Parent) -> Genome:
    """The parent's own genome, if it has nothing that is banned."""
    draft, ban = parent.draft.settled(), parent.options.ban
    undress(draft, parent, lambda coat: coat.pattern in ban or style_of_coat(coat) in ban)
    return prune(draft.genome()) if draft.has_cuts else parent.genome


def undress(draft: Draft, parent: Parent, is_unwanted: Callable[[Node], bool]) -> None:
    """Remove such coats from all the parts that may change, and the wobble of any left bare."""
    coats = [n for n in parent.structure.with_role[Role.COAT] if style_of_coat(n)]
    gone = [n for n in coats if is_unwanted(n) and parent.may_change(n.part)]
    gone = [n for n in gone if draft.into(n.id) and is_removable(draft, n.id)]
    for node in gone:
        remove_coat(draft, node.id)
        draft.has_jumped = True
    bare = {n.part for n in gone} - {n.part for n in {*coats} - {*gone}}
    for name in sorted(bare & parent.structure.shapes.keys()):
        if parent.options.only != "colour":
            steady(draft, parent.structure.shapes[name].surfaces)


def _strip(draft: Draft, surface: str) -> dict[Pattern, float]:
    """Remove a surface's coats, and return how strong each was."""
    strengths: dict[Pattern, float] = {}
    for coat, pattern in coats_on(draft, surface).items():
        if pattern not in (Pattern.NONE, Pattern.PATCH) and is_removable(draft, coat):
            link = strength_link(draft, coat)
            strengths[pattern] = 0.0 if link is None else draft.links[link].weight
            remove_coat(draft, coat)
    return strengths
