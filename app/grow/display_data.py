"""Everything that the panel shows of one individual. This is slow: call it from a worker."""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from ovule.app.grow.painting import heat_image
from ovule.app.grow.substrate_diagram import DrawnMapping, DrawnSheet, SubstrateDiagram
from ovule.app.widgets.theme import COLOURS
from ovule.core.rendering import evaluate, prepare
from ovule.core.substrate import (
    INPUT,
    OUTPUT,
    Individual,
    Substrate,
    Task,
    activity,
    assess,
    decode,
)

MARGIN = 0.18
"""How far past 0 and 1 the response pictures reach."""
_FINEST, _COARSEST = 188, 8
_MOST_PRODUCTS, _MOST_VALUES = 3e8, 1.5e6
_PATTERN_SIDE = 48


class DisplayData(NamedTuple):
    individual: Individual
    task: Task
    diagram: SubstrateDiagram
    outputs: tuple[float, ...]
    sse: float
    titles: dict[str, str]
    patterns: dict[str, QImage]
    births: dict[str, str]
    """What to call each sheet and mapping that a growth mutation added."""


def prepare_display(individual: Individual, task: Task, pixel_ratio: float = 1.0) -> DisplayData:
    substrate = decode(individual)
    diagram = SubstrateDiagram(_sheets(substrate, task, pixel_ratio), _mappings(substrate))
    outputs, sse = assess(individual, task)
    titles = {node: diagram.title(node) for node in diagram.mappings}
    titles |= {it.bias_node: f"{it.name} bias" for it in diagram.sheets.values() if it.bias_node}
    births = {}
    for ancestor in individual.lineage():
        for growth in ancestor.growth:
            if mapping := diagram.mappings.get(growth.added):
                births[growth.added] = f"New {mapping.kind} mapping"
            else:
                births[growth.added] = "New layer" if growth.kind == "depth" else "New sheet"
    patterns = _patterns(individual, round(_PATTERN_SIDE * pixel_ratio))
    return DisplayData(individual, task, diagram, outputs, sse, titles, patterns, births)


def panes(task: Task) -> tuple[int, int]:
    """How many planes a response picture has, across and down."""
    return 1 + (len(task.columns) > 2), 1 + (len(task.columns) > 3)


def _probes(task: Task, side: int) -> NDArray[np.float64]:
    """A row of inputs for each pixel.

    The first input runs rightwards and the second upwards. The third and fourth, at 0 and 1, pick
    a pane in the same directions, and any others stay at 0.
    """
    across, down = panes(task)
    xs, ys = (np.linspace(-MARGIN, 1 + MARGIN, side // count) for count in (across, down))
    fourth, second, third, first = np.meshgrid(
        np.arange(down)[::-1], ys[::-1], np.arange(across), xs, indexing="ij"
    )
    rows = np.zeros((side * side, len(task.columns)))
    rows[:, :4] = np.reshape([first, second, third, fourth], (4, -1)).T[:, : len(task.columns)]
    return rows


def _sheets(substrate: Substrate, task: Task, pixel_ratio: float) -> dict[str, DrawnSheet]:
    weights = sum(matrix.size for matrix in substrate.weights.values()) * task.steps
    neurons = sum(sheet.size for sheet in substrate.sheets)
    affordable = math.sqrt(min(_MOST_PRODUCTS / max(weights, 1), _MOST_VALUES / neurons))
    side = max(_COARSEST, int(min(_FINEST * pixel_ratio, affordable)) // 2 * 2)
    responses, biases, sheets = activity(substrate, _probes(task, side)), substrate.biases, {}
    last_row = activity(substrate, task.rows[-1:])
    for layer in substrate.layers:
        for position, sheet in enumerate(layer):
            values, (across, down) = responses[sheet.id], sheet.shape
            labels: tuple[str, ...] = ()
            if sheet.id == INPUT:
                name, note = "In", "An input of 0 enters as −1, and 1 as +1"
                labels = task.columns if task.steps == 1 else ()
            elif sheet.id == OUTPUT:
                name, note, labels = "Out", "Its sum, squashed between 0 and 1", ("output",)
                values = 2 * _softened(values.reshape(side, side)) - 1
            else:
                name = f"{sheet.layer}{chr(ord('a') + position)}"
                note = f"Passes its sum on, times {sheet.leak:.2f} if negative"
                # Each neuron at its own scale, since a faint one may have loud links.
                values = values / np.maximum(np.abs(values).max(axis=1, keepdims=True), 0.05)
                values = np.tanh(2 * values)
            mosaic = values.reshape(across, down, side, side).transpose(1, 2, 0, 3)
            snapshot = last_row[sheet.id].reshape(across, down).T
            sheets[sheet.id] = DrawnSheet(
                name,
                (sheet.layer, position),
                sheet.shape,
                heat_image(mosaic.reshape(down * side, across * side)),
                heat_image(snapshot, 1.3 * np.abs(snapshot).max()),
                biases.get(sheet.id, np.zeros(sheet.size)),
                note,
                labels,
                sheet.bias,
            )
    return sheets


def _softened(picture: NDArray[np.float64]) -> NDArray[np.float64]:
    """A boundary steeper than a pixel would otherwise show as stairs and specks."""
    if len(picture) < _FINEST // 2:
        return picture
    windows = sliding_window_view(np.pad(picture, 1, "edge"), (3, 3))
    return np.asarray(windows.mean(axis=(2, 3)))


def _mappings(substrate: Substrate) -> dict[str, DrawnMapping]:
    mappings, matrices = {}, substrate.weights
    for mapping in substrate.mappings:
        weights = matrices[mapping.node]
        strongest = float(np.abs(weights).max())
        heat, links = heat_image(weights, strongest), int(np.count_nonzero(weights))
        ends = mapping.source, mapping.target
        mappings[mapping.node] = DrawnMapping(*ends, mapping.kind, weights, heat, strongest, links)
    return mappings


def _patterns(individual: Individual, side: int) -> dict[str, QImage]:
    """Each CPPN node as the source crosses its sheet rightwards and the target downwards."""
    genome = individual.genome
    names = [*genome.inputs, *(node.id for node in genome.nodes)]
    source, target = np.meshgrid(*[np.linspace(-1, 1, side, dtype=np.float32)] * 2)
    has_x = individual.hidden_shape[0] > 1
    dx, dy = (source - target) * has_x, source - target
    places = source * has_x, source, target * has_x, target, np.ones_like(source)
    points = np.array([*places, dx, dy, np.hypot(dx, dy)][: len(genome.inputs)])
    values = evaluate(prepare(genome, names), points.reshape(len(points), -1))
    pictures = np.tanh(values).reshape(-1, side, side)
    return {name: heat_image(pictures[at], bare=COLOURS.hover) for at, name in enumerate(names)}
