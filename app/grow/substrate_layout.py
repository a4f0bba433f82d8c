"""Where sheets, neurons, links and heat maps go."""

from collections import defaultdict

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainterPath

from ovule.app.grow.substrate_diagram import Neuron, SubstrateDiagram

Boxes = dict[str, QRectF]

_LARGEST_CELL = 74
_LARGEST_SHEET = 176
_LARGEST_HEAT_MAP = 64
_SMALLEST_SPACED_CELL = 14
_LANES = 14
_GAP, _SLIM = 0.65, 0.45
"""As shares of a sheet's width."""
_LINES_IF_DENSE, _FEWEST_LINES, _NARROWEST_LINED_GAP = 150, 6, 40


def sheet_boxes(diagram: SubstrateDiagram, area: QRectF) -> Boxes:
    """Layers stand in columns from left to right, with their sheets stacked."""
    kinds = {mapping.kind for mapping in diagram.mappings.values()}
    area = area.adjusted(0, 22 * ("bypass" in kinds), 0, -16 * ("recurrent" in kinds))
    layers = defaultdict(list)
    for key, sheet in sorted(diagram.sheets.items(), key=lambda item: item[1].place):
        layers[sheet.place[0]].append(key)
    sizes = _sizes(diagram, layers, area.size())
    widths = [max(sizes[key].width() for key in keys) for keys in layers.values()]
    left, gap = area.left(), (area.width() - sum(widths)) / (diagram.depth - 1)
    boxes: Boxes = {}
    for keys, width in zip(layers.values(), widths, strict=True):
        filled = sum(sizes[key].height() for key in keys)
        space = min(
            2 * _space(layers, area.size()), (area.height() - filled) / max(1, len(keys) - 1)
        )
        top = area.center().y() - (filled + space * (len(keys) - 1)) / 2
        for key in keys:
            boxes[key] = QRectF(QPointF(left + (width - sizes[key].width()) / 2, top), sizes[key])
            top += sizes[key].height() + space
        left += width + gap
    return boxes


def _space(layers: dict[int, list[str]], room: QSizeF) -> float:
    """The least between two sheets of a layer."""
    return min(24.0, room.height() / (4 * max(map(len, layers.values()))))


def _sizes(
    diagram: SubstrateDiagram, layers: dict[int, list[str]], room: QSizeF
) -> dict[str, QSizeF]:
    """Beside large sheets, a single column of inputs or outputs gives up some of its width."""
    last, tallest = diagram.depth - 1, max(map(len, layers.values()))
    hidden_room = (room.height() - _space(layers, room) * (tallest - 1)) / tallest
    ends = layers[0][0], layers[last][0]
    slim = [key for key in ends if diagram.is_dense and diagram.sheets[key].shape[0] == 1]
    units = diagram.depth - len(slim) * (1 - _SLIM) + last * _GAP
    sizes = {}
    for key, sheet in diagram.sheets.items():
        across, down = sheet.shape
        widest = min(room.width() / units, _LARGEST_SHEET) * (_SLIM if key in slim else 1)
        highest = room.height() if key in ends else hidden_room
        sizes[key] = QSizeF(across, down) * min(_LARGEST_CELL, widest / across, highest / down)
    return sizes


def between(start: QRectF, end: QRectF, share: float) -> QRectF:
    corner = QLineF(start.topLeft(), end.topLeft()).pointAt(share)
    return QRectF(corner, QLineF(start.bottomRight(), end.bottomRight()).pointAt(share))


class SubstrateLayout:
    """A diagram's geometry at one instant."""

    def __init__(self, diagram: SubstrateDiagram, boxes: Boxes, area: QRectF) -> None:
        self.diagram, self.boxes, self.area = diagram, boxes, area
        self.is_dense = diagram.is_dense
        widths: dict[int, float] = defaultdict(float)
        for key, sheet in diagram.sheets.items():
            widths[sheet.place[0]] = max(widths[sheet.place[0]], boxes[key].width())
        self._gap = (area.width() - sum(widths.values())) / (diagram.depth - 1)
        self._lane = self._lanes()
        self.heat_maps = self._heat_maps() if self.is_dense else {}
        self.paths = {node: self._paths(node) for node in diagram.mappings}
        """Each mapping's curves and their weights: one for each link, or for the strongest.

        A single curve of no weight stands for a whole mapping.
        """

    def is_spaced(self, sheet: str) -> bool:
        """Whether there is room to draw a sheet's neurons apart, or only as a mosaic."""
        shown = self.diagram.sheets[sheet]
        cell = self.boxes[sheet].width() / shown.shape[0]
        return cell >= _SMALLEST_SPACED_CELL and shown.size <= 36 and not shown.is_image

    def neuron_box(self, neuron: Neuron) -> QRectF:
        box, sheet = self.boxes[neuron.sheet], self.diagram.sheets[neuron.sheet]
        cell = box.width() / sheet.shape[0]
        x, y = sheet.cell_of(neuron.number)
        inset = cell * 0.11 if self.is_spaced(neuron.sheet) else 0
        whole = QRectF(box.left() + x * cell, box.top() + y * cell, cell, cell)
        return whole.adjusted(inset, inset, -inset, -inset)

    def link_path(self, node: str, source: int, target: int) -> QPainterPath:
        mapping = self.diagram.mappings[node]
        start = self.neuron_box(Neuron(mapping.source, source))
        end = self.neuron_box(Neuron(mapping.target, target))
        # Links that share a lane run side by side.
        count = mapping.weights.size
        spread = (source * len(mapping.weights) + target - (count - 1) / 2) * min(4, 10 / count)
        return self._curve(node, start, end, spread)

    def middle(self, node: str) -> QPointF:
        """Halfway along a mapping, in its lane if it has one."""
        start, end = (self.boxes[key].center() for key in self.diagram.mappings[node][:2])
        middle = QLineF(start, end).center()
        return QPointF(middle.x(), self._lane.get(node, middle.y()))

    def thing_at(self, point: QPointF) -> Neuron | str | None:
        """The neuron under a point, or else the node of the mapping there."""
        for key, box in self.boxes.items():
            if box.contains(point) and not box.isEmpty():
                across, down = self.diagram.sheets[key].shape
                inside = (point - box.topLeft()) * (across / box.width())
                x, y = min(int(inside.x()), across - 1), min(int(inside.y()), down - 1)
                number = self.diagram.sheets[key].number_at(x, y)
                return None if number is None else Neuron(key, number)
        for node, box in self.heat_maps.items():
            if box.contains(point):
                return node
        near = QRectF(point.x() - 4, point.y() - 4, 8, 8)
        for node, paths in self.paths.items():
            for path, _ in paths:
                if path.controlPointRect().adjusted(-4, -4, 4, 4).contains(point):
                    # Walked there and back, a curve encloses nothing, so only its line is hit.
                    line = QPainterPath(path)
                    line.connectPath(path.toReversed())
                    if line.intersects(near):
                        return node
        return None

    def neighbour(self, start: Neuron | str | None, right: int, down: int) -> Neuron:
        """Where an arrow key leads: within the sheet if it can, else to the nearest that way."""
        sheets = self.diagram.sheets
        if not isinstance(start, Neuron):
            return Neuron(min(sheets, key=lambda key: sheets[key].place), 0)
        x, y = sheets[start.sheet].cell_of(start.number)
        if (number := sheets[start.sheet].number_at(x + right, y + down)) is not None:
            return Neuron(start.sheet, number)
        layer, position = sheets[start.sheet].place
        ahead = [
            key
            for key, sheet in sheets.items()
            if sheet.place[0] == layer + right and (right or sheet.place[1] == position + down)
        ]
        here = self.neuron_box(start).center()
        return min(
            (Neuron(key, number) for key in ahead for number in range(sheets[key].size)),
            key=lambda neuron: QLineF(here, self.neuron_box(neuron).center()).length(),
            default=start,
        )

    def _heat_maps(self) -> Boxes:
        """Each mapping's heat map stands before the sheet that it feeds."""
        diagram, maps = self.diagram, {}
        incoming = defaultdict(list)
        for node, mapping in diagram.mappings.items():
            incoming[mapping.target].append(node)
        for target, nodes in incoming.items():
            box = self.boxes[target]
            nodes.sort(key=lambda node: self.boxes[diagram.mappings[node].source].center().y())
            step = min(_LARGEST_HEAT_MAP, self._gap * 0.42, (box.height() + 18) / len(nodes))
            top = box.center().y() - step * len(nodes) / 2
            for index, node in enumerate(nodes):
                slot = QRectF(box.left() - step * 1.1 - 4, top + index * step, step, step)
                maps[node] = slot.adjusted(1.5, 1.5, -1.5, -1.5)
        return maps

    def _paths(self, node: str) -> list[tuple[QPainterPath, float]]:
        mapping = self.diagram.mappings[node]
        if self.is_dense:
            sheets, count = self.diagram.sheets, _LINES_IF_DENSE // len(self.diagram.mappings)
            has_image = sheets[mapping.source].is_image or sheets[mapping.target].is_image
            has_room = count >= _FEWEST_LINES and self._gap >= _NARROWEST_LINED_GAP
            if mapping.kind != "forward" or has_image or not has_room or not mapping.links:
                return [(self._curve(node, self.boxes[mapping.source], self.heat_maps[node]), 0)]
            return [
                (self.link_path(node, source, target), float(mapping.weights[target, source]))
                for source, target in mapping.loudest[:count][::-1]
            ]
        if not mapping.links:
            return [(self._curve(node, self.boxes[mapping.source], self.boxes[mapping.target]), 0)]
        return [
            (self.link_path(node, i, j), w)
            for j, weights in enumerate(mapping.weights.tolist())
            for i, w in enumerate(weights)
        ]

    def _lanes(self) -> dict[str, float]:
        """The height at which each bypass clears the layers above, or a recurrent one below."""
        sheets, lanes = self.diagram.sheets, {}
        for kind in ("bypass", "recurrent"):
            nodes = [
                node for node, mapping in self.diagram.mappings.items() if mapping.kind == kind
            ]
            for index, node in enumerate(nodes):
                low, high = sorted(sheets[end].place[0] for end in self.diagram.mappings[node][:2])
                passed = range(low + 1, high) if kind == "bypass" else range(low, high + 1)
                boxes = [box for key, box in self.boxes.items() if sheets[key].place[0] in passed]
                shift = index * min(8, _LANES / len(nodes))
                if kind == "bypass":
                    top = min((box.top() for box in boxes), default=self.area.center().y())
                    lanes[node] = top - 22 - shift
                else:
                    lanes[node] = max(box.bottom() for box in boxes) + 12 + shift
        return lanes

    def _curve(self, node: str, source: QRectF, target: QRectF, spread: float = 0) -> QPainterPath:
        """Forward links flow straight on; the others go round by their mapping's lane."""
        x0, y0, x1, y1 = source.right(), source.center().y(), target.left(), target.center().y()
        path, kind = QPainterPath(QPointF(x0, y0)), self.diagram.mappings[node].kind
        if kind == "forward":
            path.cubicTo((x0 + x1) / 2, y0, (x0 + x1) / 2, y1, x1, y1)
            return path
        lane = self._lane[node] + spread
        if kind == "bypass":
            bend = min(self._gap, (x1 - x0) / 2) / 2
            path.cubicTo(x0 + bend, y0, x0 + bend * 0.6, lane, x0 + 2 * bend, lane)
            path.lineTo(x1 - 2 * bend, lane)
            path.cubicTo(x1 - bend * 0.6, lane, x1 - bend, y1, x1, y1)
        else:
            bend = min(self._gap * 0.6, 44) + spread
            path.cubicTo(x0 + bend, y0, x0 + bend, lane, x0, lane)
            path.lineTo(x1, lane)
            path.cubicTo(x1 - bend, lane, x1 - bend, y1, x1, y1)
        return path
