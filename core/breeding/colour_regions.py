"""The regions of a network's picture that have, or could have, a colour of their own."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ovule.core.breeding.borders import FINER, BorderSearch
from ovule.core.breeding.colours import colour_of
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.survey import Parity
from ovule.core.breeding.tidying import is_removable
from ovule.core.genome import Activation
from ovule.core.genome.roles import Pattern, Role
from ovule.core.genome.sums import Sum
from ovule.core.rendering import sample

_SIDE = 52
_MOST_TONES, _MOST_SIGNALS = 8, 48
_NEARLY_SYMMETRIC = 0.75
_FOLDING = (
    *(Activation.ABS, Activation.SIN, Activation.COS, Activation.SQUARE),
    *(Activation.GAUSSIAN, Activation.SIGNED_GAUSSIAN),
)
"""These give one value for several inputs, so their input tells more regions apart than they do."""


class Signal(NamedTuple):
    """A sum of nodes, or its size if `is_folded`. A place is x, y or d."""

    inputs: Sum
    is_folded: bool
    is_place: bool


class Border(NamedTuple):
    """Where slope · (signal − level) is positive. That changes by about 1 in a unit of the page."""

    signal: Signal
    level: float
    slope: float


class Region(NamedTuple):
    """What lies inside all the borders, and its share of the page and of the page's edge."""

    borders: tuple[Border, ...]
    size: float
    rim: float


def tones_of(parent: Parent) -> dict[str, tuple[float, ...]]:
    """The shares of a network's picture before any region, with their colours, darkest first.

    A picture that has parts is coloured by those instead.
    """
    structure, tones = parent.structure, {}
    for node, _, rgb, pattern in () if parent.genome.parts else structure.paints:
        if not pattern:
            while structure.role(node) is Role.REST and structure.sources[node]:
                inputs = structure.inputs(node)
                node = max(inputs, key=inputs.__getitem__)
            if structure.role(node) in (Role.TONE, Role.SHARE):
                tones[node] = rgb
    ordered = sorted(tones.items(), key=lambda tone: colour_of(tone[1]).lightness)
    return dict(ordered) if 1 < len(tones) <= _MOST_TONES else {}


def regions_in(parent: Parent) -> dict[str, list[str]]:
    """The coats of each region that has a colour already, by its mask. The oldest comes first."""
    structure, found = parent.structure, dict[str, list[str]]()
    for coat in structure.with_role[Role.COAT]:
        if coat.pattern is Pattern.PATCH and is_removable(parent.draft, coat.id):
            for mask in structure.sources[coat.id]:
                if mask in structure.nodes and structure.nodes[mask].pattern is Pattern.PATCH:
                    found.setdefault(mask, []).append(coat.id)
    return found


@lru_cache(maxsize=4)
def regions_for(parent: Parent) -> list[Region]:
    """A few that differ from each other and from those that it has, the best first."""
    tones, masks, signals = tones_of(parent), list(regions_in(parent)), _signals(parent)
    if not tones or not signals:
        return []
    draft, view = parent.draft.settled(), parent.probe.view
    sums = [draft.add(Activation.IDENTITY, signal.inputs) for signal in signals]
    scale = _SIDE / math.sqrt(math.prod(parent.probe.size))
    width, height = (max(round(side * scale), 4) for side in parent.probe.size)
    planes = sample(draft.program([*masks, *sums]), (width, height), view)
    values = planes[len(masks) :]
    values = np.where([[[signal.is_folded]] for signal in signals], abs(values), values)
    search = BorderSearch(
        sample(draft.program(list(tones)), (FINER * width, FINER * height), view),
        values,
        [signal.is_place for signal in signals],
        parent.axis if parent.asymmetry < _NEARLY_SYMMETRIC else None,
    )
    step = 2 / (max(width, height) * view.zoom)
    regions = []
    for sides in search.regions(planes[: len(masks)] > 0.5):
        borders = [Border(signals[n], at, step / rise) for n, at, rise in map(search.border, sides)]
        inside = search.side(sides[0]) & search.side(sides[-1])
        rim = (inside[[0, -1]].mean() + inside[:, [0, -1]].mean()) / 2
        regions.append(Region(tuple(borders), float(inside.mean()), float(rim)))
    return regions


def _signals(parent: Parent) -> list[Signal]:
    """The places on the page, and what goes into and comes out of the network's own nodes."""
    structure = parent.structure
    bent = [node.id for node in structure.with_role[Role.DISTANCE]]
    x, y = structure.page[:2] if structure.page else ("x", "y")
    mirrored = {"x": x, "y": y}[parent.axis] if parent.asymmetry < _NEARLY_SYMMETRIC else ""
    places = [Signal({name: 1.0}, name == mirrored, True) for name in (x, y, *(bent or ["d"]))]
    hidden = []
    for node in parent.genome.nodes:
        if not node.part:
            is_odd = parent.is_symmetric and parent.survey.signal(node.id).parity is Parity.ODD
            hidden.append(Signal({node.id: 1.0}, is_odd, False))
            inputs = structure.inputs(node.id)
            if node.activation in _FOLDING and node.combine == "sum" and len(inputs) > 1:
                hidden.append(Signal(inputs, False, False))
    if len(hidden) > _MOST_SIGNALS:  # Those nearest the outputs have most of the picture's forms.
        hidden.sort(key=lambda each: -max(len(structure.upstream(name)) for name in each.inputs))
    return [*places, *hidden[:_MOST_SIGNALS]] if hidden else []
