"""A laid-out network: what to draw, and which gene lies under a point."""

from collections import defaultdict
from collections.abc import Container, Mapping

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from ovule.app.widgets.network.layout import HEADER, NODE, lay_out, members_by_part
from ovule.core.genome import BIAS, Genome, Link
from ovule.core.genome.model import Gene, LinkKey
from ovule.core.genome.roles import Role

_BATCH = 200
_ALONG = np.linspace(0, 1, 40)[:, np.newaxis]
_BEZIER = np.array([1, 3, 3, 1]) * _ALONG ** np.arange(4) * (1 - _ALONG) ** np.arange(3, -1, -1)


class Diagram:
    def __init__(self, genome: Genome, folded: Container[str], titles: Mapping[str, str]) -> None:
        self.layout = layout = lay_out(genome, folded)
        nodes = {node.id: node for node in genome.nodes}
        members = members_by_part(genome)
        self.part_of = {name: part for part, names in members.items() for name in names}
        hidden = {name for name, part in self.part_of.items() if part in layout.folded_parts}
        self.captions = {name: name for name in layout.nodes if name not in hidden}
        """What to write under each square, by the node whose picture it shows."""
        for node in genome.nodes:
            if node.id not in hidden:
                kind = "product" if node.combine == "product" else node.activation.value
                kind = kind.replace("signed_", "±").replace("positive_", "+")
                job = "" if node.role is Role.PATTERN else node.label or node.pattern or node.role
                self.captions[node.id] = titles.get(node.id, (node.part and job) or kind)
        for part in layout.folded_parts:
            showing = [
                name
                for name in members[part]
                if nodes[name].role in (Role.VISIBLE, Role.GROUND, Role.COAT)
            ]
            self.captions[(showing or members[part])[0]] = part
        centres = (layout.nodes[name].center() for name in self.captions)
        self._centres = np.array([(each.x(), each.y()) for each in centres])

        self.links = {
            link.key: link
            for link in genome.links
            if link.enabled and layout.nodes[link.source] != layout.nodes[link.target]
        }
        self._controls = {key: self._control_points(key) for key in self.links}
        points = np.array(list(self._controls.values())).reshape(-1, 4, 2)
        self._points = (_BEZIER @ points).astype(np.float32)
        self._low, self._high = points.min(axis=1), points.max(axis=1)
        plumbing = {BIAS, *(name for name, node in nodes.items() if node.role is Role.UNCOVERED)}
        self.bundles: dict[tuple[int, float, int], QPainterPath] = defaultdict(QPainterPath)
        """Links by sign and prominence, in batches: Qt holds the interpreter during a stroke."""
        drawn = set()
        for key, link in self.links.items():
            if (ends := tuple(self._controls[key])) not in drawn:
                drawn.add(ends)
                prominence = 0.14 if link.source in plumbing else _prominence(link)
                batch = len(drawn) // _BATCH
                sign = 1 if link.weight >= 0 else -1
                self.bundles[sign, prominence, batch].addPath(self.curve(key))

    def curve(self, key: LinkKey) -> QPainterPath:
        start, *rest = (QPointF(*point) for point in self._controls[key])
        path = QPainterPath(start)
        path.cubicTo(*rest)
        return path

    def part_at(self, point: QPointF) -> str | None:
        """The part that a click at `point` would fold or unfold."""
        for part, box in self.layout.open_parts.items():
            if QRectF(box.left(), box.top(), box.width(), HEADER).contains(point):
                return part
        return next((p for p, box in self.layout.folded_parts.items() if box.contains(point)), None)

    def gene_at(self, point: QPointF, reach: float) -> Gene | None:
        at = np.array([point.x(), point.y()], np.float32)
        for index in np.flatnonzero((abs(self._centres - at) <= NODE / 2).all(axis=1)):
            return list(self.captions)[int(index)]
        near = np.flatnonzero(((self._low - reach <= at) & (at <= self._high + reach)).all(axis=1))
        if not len(near) or self.part_at(point):
            return None
        curves = self._points[near]
        offsets, steps = at - curves[:, :-1], np.diff(curves, axis=1)
        along = np.clip((offsets * steps).sum(-1) / ((steps**2).sum(-1) + 1e-9), 0, 1)
        distances = ((offsets - along[..., np.newaxis] * steps) ** 2).sum(-1).min(axis=1)
        nearest = int(distances.argmin())
        return list(self.links)[near[nearest]] if distances[nearest] <= reach**2 else None

    def _control_points(self, key: LinkKey) -> list[tuple[float, float]]:
        source, target = (self.layout.nodes[name] for name in key)
        x0, y0, x1, y1 = source.right(), source.center().y(), target.left(), target.center().y()
        bend = max((x1 - x0) / 2, 16)
        # A long level link arches, or it would pass behind the nodes between its ends.
        arch = 0.12 * (x1 - x0) if abs(y1 - y0) < 20 and x1 - x0 > 100 else 0.0
        arch = min(max(arch, 40.0), 70.0) if arch else 0.0
        return [(x0, y0), (x0 + bend, y0 - arch), (x1 - bend, y1 - arch), (x1, y1)]


def _prominence(link: Link) -> float:
    size = abs(link.weight)
    return 0.25 if size < 0.3 else 0.45 if size < 1.5 else 0.7
