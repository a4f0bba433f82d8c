"""What goes into the plots of a table's rows. This is slow: call it from a worker."""

import numpy as np
from PySide6.QtGui import QColor, QImage

from ovule.app.grow.outcomes import Outcomes, Rows, neurons_of
from ovule.app.grow.painting import channels, class_colour, heat_image, tinted_image
from ovule.app.grow.projection import Projection, shown_rows
from ovule.app.grow.scatter_plot import Scale, Scatter
from ovule.app.grow.sheet_pictures import affordable_side, chances
from ovule.app.widgets.theme import COLOURS
from ovule.core.substrate import DataSet, Substrate
from ovule.core.substrate.decoding import Numbers

_WHOLE_COLOUR = 1.8
"""Standard deviations from the mean at which a value has its sign's whole colour."""
_CURVE_POINTS = 200


def projected(
    data: DataSet, network: Substrate, outcomes: Outcomes, plane: Projection, target: int
) -> Scatter:
    """The rows in their true colours, over the network's answers."""
    rows, wanted, predicted = _plotted(data, outcomes, target)
    column, side = data.encoding.targets[target], affordable_side(network, 1.0)
    outputs = _own(data, network(plane.probes(side)), target).reshape(side, side, -1)
    if column.categories:
        tints = channels(map(class_colour, range(column.width)))
        ground = tinted_image(np.ones((side, side)), chances(outputs) @ tints)
    else:
        ground = heat_image(outputs[..., 0], _WHOLE_COLOUR)
    return Scatter(
        Scale(plane.across.name, plane.across.ends),
        Scale(plane.up.name, plane.up.ends),
        rows=rows,
        places=plane.places(data.encoding.scaled(data.x[rows]).astype(np.float64)),
        colours=_colours(data, wanted, target),
        held_back=data.held_back[rows],
        wrong=(wanted != predicted) & bool(column.categories),
        ground=ground,
    )


def fitted_curve(
    data: DataSet, network: Substrate, outcomes: Outcomes, plane: Projection, target: int
) -> Scatter:
    """A value against the only input, with the network's curve."""
    rows, wanted, _ = _plotted(data, outcomes, target)
    column, axis = data.encoding.targets[target], plane.across
    inputs = np.linspace(axis.low, axis.high, _CURVE_POINTS)[:, None]
    curve = _own(data, data.encoding.unscaled(network(inputs)), target)[:, 0]
    low, high = _ends(wanted if len(rows) else curve)
    xs = plane.places(data.encoding.scaled(data.x[rows]).astype(np.float64))[:, 0]
    return Scatter(
        Scale(axis.name, axis.ends),
        Scale(column.name, (low, high)),
        rows,
        np.stack([xs, (wanted - low) / (high - low)], axis=1),
        _colours(data, wanted, target),
        data.held_back[rows],
        np.zeros(len(rows), bool),
        line=np.stack([np.linspace(0, 1, _CURVE_POINTS), (curve - low) / (high - low)], axis=1),
    )


def against_truth(data: DataSet, outcomes: Outcomes, target: int, held_back: bool) -> Scatter:
    """Predicted values against true ones. The scales follow the truth, so they hold still."""
    rows, wanted, predicted = _plotted(data, outcomes, target)
    ends, kept = _ends(wanted), data.held_back[rows] == held_back
    places = (np.stack([wanted, predicted], axis=1)[kept] - ends[0]) / (ends[1] - ends[0])
    return Scatter(
        Scale(f"true {data.encoding.targets[target].name}", ends),
        Scale("predicted", ends),
        rows[kept],
        places.clip(0, 1),
        _colours(data, wanted[kept], target),
        data.held_back[rows[kept]],
        np.zeros(len(places), bool),
        line=np.array([(0.0, 0.0), (1.0, 1.0)]),
    )


def value_colours(levels: Numbers) -> QImage:
    """A pixel for each of some values, given in standard deviations from their mean."""
    return heat_image(levels[None], _WHOLE_COLOUR, COLOURS.faint)


def _plotted(data: DataSet, outcomes: Outcomes, target: int) -> tuple[Rows, Numbers, Numbers]:
    rows = shown_rows(data)
    at = np.searchsorted(outcomes.rows, rows)
    return rows, outcomes.wanted[at, target], outcomes.predicted[at, target]


def _own(data: DataSet, outputs: Numbers, target: int) -> Numbers:
    return outputs[:, neurons_of(data.encoding, target)]


def _colours(data: DataSet, wanted: Numbers, target: int) -> list[QColor]:
    column = data.encoding.targets[target]
    if column.categories:
        colours = [class_colour(at) for at in range(column.width)]
        return [colours[int(value)] for value in wanted]
    strip = value_colours(np.append((wanted - column.offset) / column.scale, 0))
    return [strip.pixelColor(at, 0) for at in range(len(wanted))]


def _ends(values: Numbers) -> tuple[float, float]:
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    margin = 0.06 * (high - low) or 1.0
    return low - margin, high + margin
