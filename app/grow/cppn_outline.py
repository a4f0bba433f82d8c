"""A CPPN as the panel draws it. One made of hundreds of waves is drawn with those in groups."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from PySide6.QtGui import QImage

from ovule.app.grow.substrate_diagram import SubstrateDiagram
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import heat_image
from ovule.core.genome import BIAS, Genome, Link, Node
from ovule.core.genome.graph import reachable, sources_of
from ovule.core.genome.roles import Role
from ovule.core.rendering import evaluate, prepare
from ovule.core.rendering.lanes import Floats
from ovule.core.substrate import Individual
from ovule.core.text import counted

_GROUPS = {"x1": "source", "y1": "source", "x2": "target", "y2": "target"}
_PLACES = {"source": "across source sheets", "target": "across target sheets"}
_MOST_TILES = 3


def outline_of(
    individual: Individual, diagram: SubstrateDiagram, side: int
) -> tuple[Genome, dict[str, str], dict[str, QImage]]:
    """What to draw, with captions and pictures for its nodes."""
    genome = individual.genome
    titles = {node: diagram.title(node) for node in diagram.mappings}
    titles |= {it.bias_node: f"{it.name} bias" for it in diagram.sheets.values() if it.bias_node}
    if individual.scheme == "paper":
        names = [*genome.inputs, *(node.id for node in genome.nodes)]
        values = _values(genome, names, _diagonals(side, individual.hidden_shape[0] > 1))
        return genome, titles, dict(zip(names, map(_picture, values), strict=True))
    groups = _groups(genome)
    outline = _grouped(genome, groups, titles)
    names = [*genome.inputs, *(node.id for node in outline.nodes if node.id not in titles)]
    pictures = dict(zip(names, map(_picture, _values(genome, names, _plane(side))), strict=True))
    for place, waves in groups.items():
        noun = "wave" if place in _PLACES else "bump"
        titles[waves[0].id] = counted(len(waves), noun)
        pictures[waves[0].id] = _tiled(genome, [wave.id for wave in waves], side)
    pictures |= {node: mapping.heat for node, mapping in diagram.mappings.items()}
    for sheet in diagram.sheets.values():
        biases = sheet.arranged(sheet.biases)
        pictures[sheet.bias_node] = heat_image(biases, np.abs(biases).max(), COLOURS.hover)
    for node in genome.outputs:  # Stretched without smoothing, a few weights stay sharp squares.
        pictures[node] = pictures[node].scaled(side, side)
    return outline, titles, pictures


def _groups(genome: Genome) -> dict[str, list[Node]]:
    """The waves, by what they run across."""
    read = {link.target: link.source for link in genome.links if link.source != BIAS}
    groups = defaultdict(list)
    for node in genome.nodes:
        if node.role is Role.WAVE:
            groups[_GROUPS.get(read.get(node.id, ""), "offset")].append(node)
    return dict(groups)


def _grouped(genome: Genome, groups: dict[str, list[Node]], titles: dict[str, str]) -> Genome:
    """A group's first wave stands for it, and an output for the blends and terms behind it."""
    inner = {node.id for node in genome.nodes if node.role in (Role.BLEND, Role.TERM)}
    links = [link for link in genome.links if link.enabled]
    within = sources_of([link for link in links if link.source in inner])
    stand_in = {wave.id: waves[0].id for waves in groups.values() for wave in waves}
    stand_in |= {node: output for output in genome.outputs for node in reachable([output], within)}
    weights = defaultdict(list)
    for link in links:
        source, target = (stand_in.get(end, end) for end in link.key)
        if source != target:
            weights[source, target].append(link.weight)
    labels = titles | {
        waves[0].id: f"{len(waves):,} like this, {_PLACES.get(place, 'at offsets')}"
        for place, waves in groups.items()
    }
    nodes = [
        replace(node, label=labels.get(node.id, node.label))
        for node in genome.nodes
        if stand_in.get(node.id, node.id) == node.id
    ]
    bundles = [
        Link(*ends, max(each, key=abs), label=f"the strongest of {counted(len(each), 'gene')}")
        for ends, each in weights.items()
    ]
    return replace(genome, nodes=tuple(nodes), links=tuple(bundles))


def _diagonals(side: int, has_x: bool) -> Floats:
    """The source crosses its sheet rightwards, and the target downwards."""
    source, target = np.meshgrid(*[np.linspace(-1, 1, side, dtype=np.float32)] * 2)
    dx, dy = (source - target) * has_x, source - target
    places = source * has_x, source, target * has_x, target, np.ones_like(source)
    return np.array([*places, dx, dy, np.hypot(dx, dy)])


def _plane(side: int) -> Floats:
    """A wave reads one sheet, or the offset, so one plane serves for all three."""
    y, x = np.meshgrid(*[np.linspace(-1, 1, side, dtype=np.float32)] * 2)
    return np.array([x, y, x, y, np.ones_like(x), x, y, np.hypot(x, y)])


def _values(genome: Genome, names: Sequence[str], points: Floats) -> Floats:
    values = evaluate(prepare(genome, names), points.reshape(len(points), -1)[: len(genome.inputs)])
    return values.reshape(-1, *points.shape[1:])


def _picture(values: Floats) -> QImage:
    return heat_image(np.tanh(values), bare=COLOURS.hover)


def _tiled(genome: Genome, waves: list[str], side: int) -> QImage:
    count = min(math.isqrt(len(waves)), _MOST_TILES)
    tiles = _values(genome, waves[: count**2], _plane(side // count - 1))
    spaced = np.pad(tiles, ((0, 0), (0, 1), (0, 1))).reshape(count, count, side // count, -1)
    return _picture(1.5 * np.block([list(line) for line in spaced]))
