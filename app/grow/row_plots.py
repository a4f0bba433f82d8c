"""What goes into the plots of a table's rows. This is slow: call it from a worker."""

import numpy as np

from ovule.app.grow.outcomes import Outcomes, Rows, neurons_of, targets_of
from ovule.app.grow.plot_parts import answers_picture, point_colours
from ovule.app.grow.projection import Projection, shown_rows
from ovule.app.grow.scatter_plot import Scale, Scatter
from ovule.app.grow.sheet_pictures import affordable_side
from ovule.core.substrate import DataSet, Substrate
from ovule.core.substrate.decoding import Numbers

_CURVE_POINTS = 200


def projected(
    data: DataSet, network: Substrate, outcomes: Outcomes, plane: Projection, target: int
) -> Scatter:
    """The rows in their true colours, over the network's answers."""
    rows, wanted, predicted = _plotted(data, outcomes, target)
    column, side = targets_of(data.encoding)[target], affordable_side(network, 1.0)
    outputs = network(plane.probes(side)).reshape(side**2, -1)[:, neurons_of(data.encoding, target)]
    return Scatter(
        Scale(plane.across.name, plane.across.ends),
        Scale(plane.up.name, plane.up.ends),
        rows=rows,
        places=plane.places(data.encoding.scaled(data.x[rows]).astype(np.float64)),
        colours=point_colours(column, wanted),
        held_back=data.held_back[rows],
        wrong=(wanted != predicted) & bool(column.categories),
        ground=answers_picture(outputs.reshape(side, side, -1)),
    )


def fitted_curve(
    data: DataSet, network: Substrate, outcomes: Outcomes, plane: Projection, target: int
) -> Scatter:
    """A value against the only input, with the network's curve."""
    rows, wanted, _ = _plotted(data, outcomes, target)
    column, axis = targets_of(data.encoding)[target], plane.across
    inputs = np.linspace(axis.low, axis.high, _CURVE_POINTS)[:, None]
    curve = data.encoding.predictions(data.encoding.unscaled(network(inputs)))[:, target]
    low, high = _ends(wanted if len(rows) else curve)
    xs = plane.places(data.encoding.scaled(data.x[rows]).astype(np.float64))[:, 0]
    return Scatter(
        Scale(axis.name, axis.ends),
        Scale(column.name, (low, high)),
        rows,
        np.stack([xs, (wanted - low) / (high - low)], axis=1),
        point_colours(column, wanted),
        data.held_back[rows],
        np.zeros(len(rows), bool),
        line=np.stack([np.linspace(0, 1, _CURVE_POINTS), (curve - low) / (high - low)], axis=1),
    )


def against_truth(data: DataSet, outcomes: Outcomes, target: int, held_back: bool) -> Scatter:
    """Predicted values against true ones. The scales follow the truth, so they hold still."""
    rows, wanted, predicted = _plotted(data, outcomes, target)
    column = targets_of(data.encoding)[target]
    ends, kept = _ends(wanted), data.held_back[rows] == held_back
    places = (np.stack([wanted, predicted], axis=1)[kept] - ends[0]) / (ends[1] - ends[0])
    return Scatter(
        Scale(f"true {column.name}", ends),
        Scale("predicted", ends),
        rows[kept],
        places.clip(0, 1),
        point_colours(column, wanted[kept]),
        data.held_back[rows[kept]],
        np.zeros(len(places), bool),
        line=np.array([(0.0, 0.0), (1.0, 1.0)]),
    )


def _plotted(data: DataSet, outcomes: Outcomes, target: int) -> tuple[Rows, Numbers, Numbers]:
    rows = shown_rows(data)
    at = np.searchsorted(outcomes.rows, rows)
    return rows, outcomes.wanted[at, target], outcomes.predicted[at, target]


def _ends(values: Numbers) -> tuple[float, float]:
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    margin = 0.06 * (high - low) or 1.0
    return low - margin, high + margin
