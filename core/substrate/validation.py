"""What makes an individual from outside sound. The kernels trust whatever passes."""

import math

from msgspec.structs import replace

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.genome import validation
from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.individual import (
    CPPN_INPUTS,
    INPUT,
    OUTPUT,
    SPATIAL_INPUTS,
    Individual,
    kind_between,
)
from ovule.core.text import shortened

_MOST_GAIN = 1e4


def validated(individual: Individual, encoding: Encoding) -> Individual:
    """`individual`, or an `OvuleError` naming its fault."""
    inputs = [SPATIAL_INPUTS, *[CPPN_INPUTS] * (individual.scheme == "paper")]
    _require(individual.genome.inputs in inputs, "its CPPN has the wrong inputs")
    genome = validation.validated(individual.genome)
    _check_sheets(individual, encoding)
    sheets = {sheet.id: sheet for sheet in individual.sheets}
    for mapping in individual.mappings:
        source, target = sheets.get(mapping.source), sheets.get(mapping.target)
        _require(
            bool(
                source and target and target.layer and mapping.kind == kind_between(source, target)
            ),
            f"no {mapping.kind} mapping can lead from {mapping.source!r} to {mapping.target!r}",
        )
        _require(abs(mapping.gain) <= _MOST_GAIN, "a mapping's gain is too large")
        _require(abs(mapping.turn) <= 360, "a mapping's turn is too large")
    ends = {(mapping.source, mapping.target) for mapping in individual.mappings}
    _require(len(ends) == len(individual.mappings), "two mappings join the same sheets")
    _require(individual.weight_count <= limits.WEIGHTS, f"it is past {limits.WEIGHTS:,} weights")
    nodes = [mapping.node for mapping in individual.mappings]
    _require(
        sorted(nodes + [sheet.bias for sheet in individual.sheets[1:]]) == sorted(genome.outputs),
        "its CPPN needs one output for each mapping and each sheet's bias",
    )
    for growth in individual.growth:
        known = nodes if growth.kind == "mapping" else sheets
        _require(growth.added in known, f"it grew {growth.added!r}, which it does not have")
    return replace(individual, genome=genome)


def check_encoding(encoding: Encoding) -> None:
    """Refuse an encoding that no task could have had."""
    ends = (encoding.inputs, encoding.image), (encoding.targets, encoding.output_map)
    for columns, shape in ends:
        _require(bool(columns), "its task needs inputs and something to predict")
        if shape:
            _require(
                all(0 < side <= limits.IMAGE_SIDE for side in shape)
                and len(columns) == 1
                and not columns[0].categories,
                f"an image is one column of numbers, at most {limits.IMAGE_SIDE} cells a side",
            )
        for column in columns:
            low, high = column.bounds or (0, 0)
            _require(
                math.isfinite(column.offset) and 0 < abs(column.scale) < math.inf and low <= high,
                f"the column {shortened(column.name)!r} has no usable scale",
            )
    neurons = sum(column.width for column in encoding.inputs)
    _require(
        0 < encoding.steps <= limits.DATA_COLUMNS
        and bool(encoding.image or neurons % encoding.steps == 0),
        "its inputs do not divide into its steps",
    )


def _check_sheets(individual: Individual, encoding: Encoding) -> None:
    _require(len(individual.sheets) > 1, "it needs an input and an output sheet")
    first, *hidden, last = individual.sheets
    _require(
        (first.id, first.layer, first.shape) == (INPUT, 0, encoding.input_shape)
        and (last.id, last.shape) == (OUTPUT, encoding.output_shape)
        and individual.bits == encoding.bits
        and (individual.bits or individual.scheme != "paper"),
        "its input and output sheets do not fit its task",
    )
    _require(0 < last.layer <= limits.LAYERS + 1, f"it can have {limits.LAYERS} hidden layers")
    layers, layout = [sheet.layer for sheet in hidden], individual.layout
    _require(
        layers == sorted(layers)
        and sum(layout) == len(hidden)
        and all(0 < count <= limits.FIELD_SHEETS for count in layout[:1])
        and all(0 < count <= limits.SHEETS_IN_LAYER for count in layout[1:]),
        f"its hidden layers must come in order, each with 1 to {limits.SHEETS_IN_LAYER} sheets",
    )
    _require(
        all(0 < side <= limits.SHEET_SIDE for side in individual.hidden_shape)
        and all(it.shape == individual.hidden_shape for it in hidden if not it.is_map),
        f"its hidden sheets must share one shape, at most {limits.SHEET_SIDE} a side",
    )
    _require(
        all(sheet.shape == encoding.image for sheet in individual.sheets if sheet.is_map),
        "its maps must have the shape of its input image",
    )
    _require(all(0 <= sheet.leak <= 1 for sheet in hidden), "a sheet's leak is outside 0 to 1")
    ids = {sheet.id for sheet in individual.sheets}
    _require(len(ids) == len(individual.sheets), "two sheets have the same id")


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise OvuleError(f"the substrate is damaged: {fault}")
