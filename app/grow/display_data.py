"""Everything that the panel shows of one individual. This is slow: call it from a worker."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from ovule.app.grow.cppn_outline import outline_of
from ovule.app.grow.environment_names import worded
from ovule.app.grow.mapping_pictures import drawn_mappings
from ovule.app.grow.projection import projection_of, usual_axes
from ovule.app.grow.sheet_pictures import Sheets, named_sheets, on_example, over_plane
from ovule.app.grow.substrate_diagram import SubstrateDiagram
from ovule.core.genome import Genome
from ovule.core.substrate import DataSet, Individual, Problem, Substrate, Task, assess, decode

MARGIN = 0.18
"""How far past 0 and 1 a truth table's response pictures reach."""
_PATTERN_SIDE = 48


class DisplayData(NamedTuple):
    individual: Individual
    task: Problem
    network: Substrate
    diagram: SubstrateDiagram
    cppn: Genome
    """Only for drawing: see `cppn_outline`."""
    titles: dict[str, str]
    patterns: dict[str, QImage]
    births: dict[str, str]
    """What to call each sheet and mapping that a growth mutation added."""
    outputs: tuple[float, ...]
    sse: float
    """These two are a truth table's."""

    @property
    def table(self) -> Task:
        assert isinstance(self.task, Task)
        return self.task


def prepare_display(individual: Individual, task: Problem, pixel_ratio: float = 1.0) -> DisplayData:
    network = decode(individual)
    sheets = _sheets(network, task, pixel_ratio)
    diagram = SubstrateDiagram(sheets, drawn_mappings(network, sheets))
    births = {}
    for ancestor in individual.lineage():
        for growth in ancestor.growth:
            if mapping := diagram.mappings.get(growth.added):
                births[growth.added] = f"New {mapping.kind} mapping"
            else:
                births[growth.added] = "New layer" if growth.kind == "depth" else "New sheet"
    cppn = outline_of(individual, diagram, round(_PATTERN_SIDE * pixel_ratio))
    outputs, sse = assess(individual, task) if isinstance(task, Task) else ((), 0.0)
    return DisplayData(individual, task, network, diagram, *cppn, births, outputs, sse)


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


def _sheets(network: Substrate, task: Problem, pixel_ratio: float) -> Sheets:
    """Tables span a plane. For the rest, the view of the answers goes on to pick an example."""
    encoding = task.encoding
    sheets = named_sheets(network, worded(task))
    if isinstance(task, Task):
        return over_plane(sheets, network, partial(_probes, task), pixel_ratio)
    if isinstance(task, DataSet) and not encoding.image:
        plane = projection_of(task, *usual_axes(task), 0)
        return over_plane(sheets, network, plane.probes, pixel_ratio)
    return on_example(sheets, network, np.zeros(network.sheets[0].size))
