"""A substrate's sheets, named and pictured: over a plane of inputs, or on one example."""

import math
from collections.abc import Callable
from itertools import accumulate

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PySide6.QtGui import QImage

from ovule.app.grow.substrate_diagram import DrawnSheet
from ovule.app.widgets.view_painting import channels, class_colour, heat_image, tinted_image
from ovule.core.substrate import INPUT, OUTPUT, Substrate, activity
from ovule.core.substrate.decoding import Numbers
from ovule.core.substrate.encoding import Column, Encoding
from ovule.core.substrate.individual import Sheet

Sheets = dict[str, DrawnSheet]
Probes = Callable[[int], Numbers]
"""For a picture of a given side, a row of input neurons for each pixel, from the top left."""

_FINEST, _COARSEST = 188, 8
_MOST_PRODUCTS, _MOST_VALUES = 1e8, 1e6
_LONGEST_LINE = 32


def named_sheets(substrate: Substrate, encoding: Encoding) -> Sheets:
    """As yet without pictures."""
    biases, sheets = substrate.biases, {}
    for layer in substrate.layers:
        for position, sheet in enumerate(layer):
            is_image = sheet.is_map or (sheet.id == OUTPUT and encoding.output_map is not None)
            drawn = DrawnSheet(
                f"{sheet.layer}{chr(ord('a') + position)}",
                (sheet.layer, position),
                sheet.shape[::-1] if is_image else _folded(sheet),
                sheet.size,
                biases.get(sheet.id, np.zeros(sheet.size)),
                f"Passes its sum on, times {sheet.leak:.2f} if negative",
                bias_node=sheet.bias,
                is_image=is_image,
            )
            ends = {INPUT: _as_input, OUTPUT: _as_output}
            sheets[sheet.id] = ends[sheet.id](drawn, encoding) if sheet.id in ends else drawn
    return sheets


def on_example(sheets: Sheets, substrate: Substrate, row: Numbers) -> Sheets:
    """Each neuron in one colour, for a row of input neurons. This is quick."""
    pictured = {}
    for key, values in activity(substrate, row[None]).items():
        sheet, levels = sheets[key], values
        if key == OUTPUT and substrate.bits:
            levels = 2 * values - 1
        elif key == INPUT:
            levels = values if substrate.bits else np.tanh(values)
        elif sheet.choices and sheet.is_image:  # Only how far a cell stands out matters.
            levels = (values - np.median(values)).clip(0)
            levels /= levels.max() or 1
        elif key == OUTPUT and not sheet.is_image:
            levels = np.tanh(values)
        elif strongest := np.abs(values).max():
            levels = values / (strongest if sheet.size > 4 else max(strongest, 1.0))
            levels = levels if sheet.is_image else np.tanh(2 * levels)
        snapshot = _mosaic(sheet, values, levels, 1)
        pictured[key] = sheet._replace(snapshot=snapshot, activity=values[:, 0], responses=None)
    return pictured


def over_plane(sheets: Sheets, substrate: Substrate, probes: Probes, pixel_ratio: float) -> Sheets:
    """Each neuron as a picture, as fine as the network's size allows."""
    side = affordable_side(substrate, pixel_ratio)
    rows = probes(side)
    pictured = on_example(sheets, substrate, rows[side - 1])
    for key, values in activity(substrate, rows).items():
        if key == OUTPUT and substrate.bits:
            levels = 2 * _softened(values.reshape(side, side)).reshape(1, -1) - 1
        elif key == INPUT and substrate.bits:
            levels = values
        elif key in (INPUT, OUTPUT):
            levels = np.tanh(values / 1.5)
        else:
            # Each neuron at its own scale, since a faint one may have loud links.
            levels = np.tanh(2 * values / np.abs(values).max(axis=1, keepdims=True).clip(0.05))
        responses = _mosaic(sheets[key], values, levels, side)
        pictured[key] = pictured[key]._replace(responses=responses, activity=None)
    return pictured


def affordable_side(substrate: Substrate, pixel_ratio: float) -> int:
    """Of a picture that needs the whole network to be run for each pixel."""
    weights = sum(matrix.size for matrix in substrate.weights.values())
    neurons = sum(sheet.size for sheet in substrate.sheets)
    affordable = math.sqrt(min(_MOST_PRODUCTS / max(weights, 1), _MOST_VALUES / neurons))
    return max(_COARSEST, int(min(_FINEST * pixel_ratio, affordable)) // 2 * 2)


def chances(scores: Numbers, axis: int = -1) -> Numbers:
    """The softmax, which is how learning reads the scores of classes."""
    odds = np.exp(scores - scores.max(axis=axis, keepdims=True))
    return np.asarray(odds / odds.sum(axis=axis, keepdims=True))


def _folded(sheet: Sheet) -> tuple[int, int]:
    """A long line of inputs or classes becomes a block about three times as high as wide."""
    if sheet.shape[0] > 1 or sheet.size <= _LONGEST_LINE:
        return sheet.shape
    down = math.ceil(sheet.size / round(math.sqrt(sheet.size / 3)))
    return math.ceil(sheet.size / down), down


def _neuron_names(columns: tuple[Column, ...]) -> tuple[str, ...]:
    """Words need no column's name before them, where there is just the one column."""
    return tuple(
        name if len(columns) == 1 or not column.categories else f"{column.name}: {name}"
        for column in columns
        for name in column.categories or [column.name]
    )


def _neuron_columns(columns: tuple[Column, ...]) -> tuple[Column, ...]:
    return tuple(column for column in columns for _ in range(column.width))


def _as_input(sheet: DrawnSheet, encoding: Encoding) -> DrawnSheet:
    is_named = encoding.steps == 1 and not sheet.is_image
    labels = _neuron_names(encoding.inputs) if is_named else ()
    columns = _neuron_columns(encoding.inputs) if is_named and not encoding.bits else ()
    note = "An input of 0 enters as −1, and 1 as +1" if encoding.bits else "Centred and scaled"
    return sheet._replace(name="In", note=note, labels=labels, columns=columns)


def _as_output(sheet: DrawnSheet, encoding: Encoding) -> DrawnSheet:
    sheet = sheet._replace(name="Out", note="Its sum, scaled back to your units")
    if encoding.bits:
        return sheet._replace(note="Its sum, squashed between 0 and 1", labels=("output",))
    runs = zip(accumulate(encoding.widths, initial=0), encoding.widths, strict=False)
    if choices := tuple(run for run in runs if run[1] > 1):
        sheet = sheet._replace(note="Its sum is a score; the highest wins", choices=choices)
    if sheet.is_image:
        return sheet
    targets = encoding.targets
    return sheet._replace(labels=_neuron_names(targets), columns=_neuron_columns(targets))


def _mosaic(sheet: DrawnSheet, values: Numbers, levels: Numbers, side: int) -> QImage:
    """`levels` run from −1 to 1. A class shows its chance instead, in its own colour."""

    def tiled(pixels: Numbers) -> Numbers:
        tiles = sheet.arranged(pixels.reshape(sheet.size, side, side, *pixels.shape[2:]))
        return tiles.swapaxes(1, 2).reshape(len(tiles) * side, -1, *pixels.shape[2:])

    if not sheet.choices or sheet.is_image:
        return heat_image(tiled(levels))
    tints, shares = channels(map(class_colour, (0, 1)))[(levels >= 0) * 1], np.abs(levels)
    for first, count in sheet.choices:
        run = slice(first, first + count)
        shares[run] = chances(values[run], axis=0)
        tints[run] = channels(map(class_colour, range(count)))[:, None]
    return tinted_image(tiled(shares), tiled(tints))


def _softened(picture: Numbers) -> Numbers:
    """A boundary steeper than a pixel would otherwise show as stairs and specks."""
    if len(picture) < _FINEST // 2:
        return picture
    windows = sliding_window_view(np.pad(picture, 1, "edge"), (3, 3))
    return np.asarray(windows.mean(axis=(2, 3)))
