"""Where a network's nodes go: in layers from left to right, with each part's kept together."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from graphlib import TopologicalSorter
from typing import NamedTuple

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF

from ovule.core.genome import Genome
from ovule.core.genome.roles import BACKGROUND, Role

NODE = 44.0
CAPTION = 16.0
HEADER = 20.0
GAP = QSizeF(48, 12)
"""Between nodes that belong to no part."""

_CELL = QSizeF(NODE, NODE + CAPTION)
_PADDING = QMarginsF(12, HEADER + 4, 12, 4)
_WANTED_ASPECT = 1.3

Edge = tuple[str, str]


class NetworkLayout(NamedTuple):
    nodes: dict[str, QRectF]
    """The square of every input and node. A folded part's nodes share one."""
    open_parts: dict[str, QRectF]
    folded_parts: dict[str, QRectF]
    bounds: QRectF


def members_by_part(genome: Genome) -> dict[str, list[str]]:
    """Each part's nodes. Outputs stand alone, at the end."""
    members = defaultdict(list)
    for node in genome.nodes:
        if node.part and node.id not in genome.outputs:
            members[node.part].append(node.id)
    return dict(members)


def lay_out(genome: Genome, folded: Container[str]) -> NetworkLayout:
    """Arrange the nodes within each part, and then the parts like large nodes."""
    members = members_by_part(genome)
    # Stacking chains every part to the next, which would stretch a drawing into one long line.
    stacking = {node.id for node in genome.nodes if node.role is Role.UNCOVERED}
    part_of = {node: part for part, nodes in members.items() for node in nodes}
    links = [link.key for link in genome.links if link.enabled]
    used = {source for source, _ in links}
    ids = [*(name for name in genome.inputs if name in used), *(node.id for node in genome.nodes)]
    edges = [(s, t) for s, t in links if s not in stacking or t in genome.outputs]
    depth = _depths(ids, edges)

    # A part goes by the id of its first node, which no loose node can have.
    unit_of = {name: members[part_of[name]][0] if name in part_of else name for name in ids}
    within = defaultdict(list)
    for source, target in links:
        if unit_of[source] == unit_of[target]:
            within[unit_of[source]].append((source, target))
    insides = {
        nodes[0]: _arranged(dict.fromkeys(nodes, _CELL), within[nodes[0]], QSizeF(26, 4))
        for part, nodes in members.items()
        if part not in folded
    }
    sizes = {
        unit: _around(insides[unit].values()).marginsAdded(_PADDING).size()
        if unit in insides
        else _CELL
        for unit in unit_of.values()
    }
    rank: dict[str, int] = defaultdict(int)
    for name in ids:
        rank[unit_of[name]] = max(rank[unit_of[name]], depth[name])
    between = [(unit_of[s], unit_of[t]) for s, t in edges if rank[unit_of[s]] < rank[unit_of[t]]]
    if BACKGROUND in members:  # It is what all the layers leave, so it comes after them.
        ground = members[BACKGROUND][0]
        between += [(unit_of[name], ground) for name in ids if name in stacking]
        between = [(source, target) for source, target in between if source != ground]
    boxes = _opened_up(_arranged(sizes, between, GAP, genome.inputs, genome.outputs))

    squares = {}
    for name, unit in unit_of.items():
        corner = boxes[unit].topLeft()
        if unit in insides:
            corner += insides[unit][name].topLeft() + QPointF(_PADDING.left(), _PADDING.top())
        squares[name] = QRectF(corner, QSizeF(NODE, NODE))
    return NetworkLayout(
        squares,
        {part: boxes[nodes[0]] for part, nodes in members.items() if part not in folded},
        {part: squares[nodes[0]] for part, nodes in members.items() if part in folded},
        _around(boxes.values()).marginsAdded(QMarginsF(16, 0, 16, 0)),
    )


def _depths(ids: Iterable[str], edges: list[Edge]) -> dict[str, int]:
    sources: dict[str, list[str]] = {name: [] for name in ids}
    for source, target in edges:
        sources[target].append(source)
    depth: dict[str, int] = {}
    for name in TopologicalSorter(sources).static_order():
        depth[name] = max((depth[source] + 1 for source in sources[name]), default=0)
    return depth


def _arranged(
    sizes: Mapping[str, QSizeF],
    edges: list[Edge],
    gap: QSizeF,
    first: Container[str] = (),
    last: Container[str] = (),
) -> dict[str, QRectF]:
    """Boxes in columns by depth, each as near as may be to the height of those that feed it."""
    depth = _depths(sizes, edges)
    layers, sources = defaultdict(list), defaultdict(list)
    for name in sizes:
        layers[-1 if name in first else len(sizes) if name in last else depth[name]].append(name)
    for source, target in edges:
        sources[target].append(source)
    area = sum((size + gap).width() * (size + gap).height() for size in sizes.values())
    tallest = max(math.sqrt(3 * area / _WANTED_ASPECT), 8 * (_CELL + gap).height())

    boxes: dict[str, QRectF] = {}

    def pull(name: str) -> float:
        heights = [boxes[source].center().y() for source in sources[name] if source in boxes]
        return sum(heights) / len(heights) if heights and name not in last else 0.0

    left = 0.0
    for _, layer in sorted(layers.items()):
        layer.sort(key=pull)
        height = sum(sizes[name].height() + gap.height() for name in layer)
        per_column = math.ceil(len(layer) / math.ceil(height / tallest))
        for start in range(0, len(layer), per_column):
            names = layer[start : start + per_column]
            top = -sum(sizes[name].height() + gap.height() for name in names) / 2
            for name in names:
                boxes[name] = QRectF(QPointF(left, top), sizes[name])
                top += sizes[name].height() + gap.height()
            left += max(sizes[name].width() for name in names) + gap.width()
    corner = _around(boxes.values()).topLeft()
    return {name: box.translated(-corner) for name, box in boxes.items()}


def _opened_up(boxes: dict[str, QRectF]) -> dict[str, QRectF]:
    """Spread a long, flat network out and stagger its columns, so that links clear the nodes."""
    bounds = _around(boxes.values())
    stretch = min(bounds.width() / bounds.height() / (1.6 * _WANTED_ASPECT), 3.0)
    if stretch <= 1:
        return boxes
    columns = {left: index for index, left in enumerate(sorted({b.left() for b in boxes.values()}))}
    return {
        name: box.translated(0, (stretch - 1) * (box.center().y() + columns[box.left()] % 3 * NODE))
        for name, box in boxes.items()
    }


def _around(boxes: Iterable[QRectF]) -> QRectF:
    bounds = QRectF()
    for box in boxes:
        bounds = bounds.united(box)
    return bounds
