"""A network from left to right: link by link if it is small, else with a heat map a mapping."""

from typing import NamedTuple

import numpy as np

from ovule.core.notebooks import svg
from ovule.core.substrate import INPUT, OUTPUT, Individual, Problem, Substrate, decode
from ovule.core.substrate.individual import Mapping, Sheet
from ovule.core.substrate.labels import is_drawn_whole, label, neuron_names, sheet_label, summary

_CELL, _LARGEST_SHEET, _LONGEST_COLUMN = 20, 96, 320
_BETWEEN_LAYERS, _BETWEEN_SHEETS = 110, 36
_MAP_SIDE, _MAP_STEP, _MAPS_IN_A_ROW, _MOST_MAPS = 80, 104, 6, 18


class _Box(NamedTuple):
    """Where a sheet is drawn. One of a single row stands upright."""

    corner: complex
    rows: int
    columns: int
    cell: float

    @property
    def size(self) -> complex:
        return complex(self.columns, self.rows) * self.cell

    def neuron(self, at: int) -> complex:
        row, column = divmod(at, self.columns)
        return self.corner + complex(column + 0.5, row + 0.5) * self.cell


def individual_svg(individual: Individual, task: Problem | None = None) -> str:
    network = decode(individual)
    title = f"{summary(network)} from {individual.gene_count:,} genes"
    if task is None:
        return network_svg(network, title)
    return network_svg(network, f"{label(task.name)}: {title}", neuron_names(task.encoding))


def network_svg(
    network: Substrate, title: str = "", names: dict[str, list[str]] | None = None
) -> str:
    """`names` are those of the input and output neurons."""
    legible = {
        sheet.id: (names or {}).get(sheet.id, []) if _box(sheet).cell >= 10 else []
        for sheet in network.sheets
    }
    left, right = [svg.LETTER * max(map(len, ["", *legible[end]])) + 40 for end in (INPUT, OUTPUT)]
    boxes = _layout(network, left)
    curves = _links(network, boxes) if is_drawn_whole(network) else _mappings(network, boxes)
    marks = [curve.mark for curve in curves]
    for sheet in network.sheets:
        marks += _sheet(sheet, boxes[sheet.id], legible[sheet.id])
    ends = [box.corner + box.size + svg.LINE * 1j for box in boxes.values()]
    size = complex(max(it.real for it in ends) + right, max(it.imag for it in ends))
    if not is_drawn_whole(network):
        maps, taken = _heat_maps(network, size.imag + 2 * svg.LINE)
        marks, size = marks + maps, complex(max(size.real, taken.real), taken.imag)
    top = max([0, *[-curve.top for curve in curves]])
    lowered = f'<g transform="translate(0 {top:.0f})">{"".join(marks)}</g>'
    return svg.document([lowered], size + top * 1j, title or summary(network))


class _Curve(NamedTuple):
    mark: str
    top: float


def _box(sheet: Sheet) -> _Box:
    if sheet.shape[0] == 1:
        return _Box(0, sheet.size, 1, min(_CELL, _LONGEST_COLUMN / sheet.size))
    return _Box(0, *sheet.shape, min(_CELL, _LARGEST_SHEET / max(sheet.shape)))


def _layout(network: Substrate, left: float) -> dict[str, _Box]:
    layers = [{sheet.id: _box(sheet) for sheet in layer} for layer in network.layers]
    heights = [sum(box.size.imag + _BETWEEN_SHEETS for box in it.values()) for it in layers]
    boxes = {}
    for layer, height in zip(layers, heights, strict=True):
        width, top = max(box.size.real for box in layer.values()), (max(heights) - height) / 2
        for name, box in layer.items():
            boxes[name] = box._replace(corner=complex(left + (width - box.size.real) / 2, top))
            top += box.size.imag + _BETWEEN_SHEETS
        left += width + _BETWEEN_LAYERS
    return boxes


def _sheet(sheet: Sheet, box: _Box, names: list[str]) -> list[str]:
    x, y, width, height = box.corner.real, box.corner.imag, box.size.real, box.size.imag
    marks = [
        f'<rect x="{x - 2:.1f}" y="{y - 2:.1f}" width="{width + 4:.1f}" height="{height + 4:.1f}" '
        f'rx="4" fill="#eef0f3" fill-opacity="0.7" stroke="{svg.GREY}"/>',
        svg.text(sheet_label(sheet), complex(x + width / 2, y + height + 12)),
    ]
    if box.cell >= 5:
        marks += [svg.dot(box.neuron(at), box.cell / 4) for at in range(sheet.size)]
    aside, anchor = (-_CELL * 0.8, "end") if sheet.id == INPUT else (_CELL * 0.8, "start")
    return marks + [svg.text(name, box.neuron(at) + aside, anchor) for at, name in enumerate(names)]


def _links(network: Substrate, boxes: dict[str, _Box]) -> list[_Curve]:
    weights, curves = network.weights, []
    strongest = max([abs(matrix).max() for matrix in weights.values()], default=1.0)
    for it in network.mappings:
        for target, source in np.argwhere(weights[it.node]).tolist():
            points = _course(it, boxes[it.source].neuron(source), boxes[it.target].neuron(target))
            share = weights[it.node][target, source] / strongest
            curves.append(_Curve(svg.link(points, share, it.kind == "recurrent"), _top(points)))
    return curves


def _mappings(network: Substrate, boxes: dict[str, _Box]) -> list[_Curve]:
    curves = []
    for it in network.mappings:
        source, target = boxes[it.source], boxes[it.target]
        start = source.corner + complex(source.size.real + 2, source.size.imag / 2)
        points = _course(it, start, target.corner + complex(-2, target.size.imag / 2))
        curves.append(_Curve(svg.curve(points, svg.GREY, 2, it.kind == "recurrent"), _top(points)))
    return curves


def _course(mapping: Mapping, start: complex, end: complex) -> list[complex]:
    """A bypass arches over the layers between, and a recurrent mapping loops back."""
    if mapping.kind == "recurrent":
        rise = 36j + abs((end - start).real) * 0.3j
        return [start, start + 44 - rise, end - 44 - rise, end]
    return svg.across(start, end, (end - start).real * 0.2 * (mapping.kind == "bypass"))


def _top(points: list[complex]) -> float:
    t = np.linspace(0, 1, 9)
    shares = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return float((np.imag(points) @ shares).min())


def _heat_maps(network: Substrate, top: float) -> tuple[list[str], complex]:
    """And the corner that they reach."""
    shown, weights = network.mappings[:_MOST_MAPS], network.weights
    heading = "Weights, with a row for each target neuron"
    if len(network.mappings) > _MOST_MAPS:
        heading += f" ({_MOST_MAPS} of {len(network.mappings)} mappings)"
    marks, corner = [svg.text(heading, top * 1j, "start")], top * 1j
    for at, it in enumerate(shown):
        row, column = divmod(at, _MAPS_IN_A_ROW)
        corner = complex(column * _MAP_STEP, top + svg.LINE + row * (_MAP_STEP + 4))
        caption = corner + complex(_MAP_SIDE / 2, _MAP_SIDE + 10)
        marks.append(svg.heat_map(weights[it.node], corner, _MAP_SIDE))
        marks.append(svg.text(label(f"{it.source} → {it.target}"), caption))
    width = max(min(len(shown), _MAPS_IN_A_ROW) * _MAP_STEP, svg.LETTER * len(heading))
    return marks, complex(width, corner.imag + _MAP_STEP)
