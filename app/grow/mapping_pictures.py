"""A substrate's mappings, each with a picture of its weights."""

import math

import numpy as np

from ovule.app.grow.sheet_pictures import Sheets
from ovule.app.grow.substrate_diagram import DrawnMapping, DrawnSheet
from ovule.app.widgets.view_painting import heat_image
from ovule.core.substrate import Substrate
from ovule.core.substrate.decoding import Numbers

_LARGEST_HEAT_MAP, _MOST_TILES, _MOST_LINES = 256, 16, 32
_WHOLE_COLOUR = 2.5
"""Times the weights' root mean square. A few outliers would leave the rest of a picture blank."""


def drawn_mappings(network: Substrate, sheets: Sheets) -> dict[str, DrawnMapping]:
    mappings, matrices = {}, network.weights
    for mapping in network.mappings:
        weights = matrices[mapping.node]
        source, target = sheets[mapping.source], sheets[mapping.target]
        full = strongest = float(np.abs(weights).max())
        shown, note = _arranged(weights, source, target)
        if not (source.is_image and target.is_image):  # A field is mostly empty.
            full = min(strongest, _WHOLE_COLOUR * math.sqrt(np.square(shown).mean()))
        mappings[mapping.node] = DrawnMapping(
            mapping.source,
            mapping.target,
            mapping.kind,
            weights,
            heat_image(shown, full),
            note,
            strongest,
            int(np.count_nonzero(weights)),
            _loudest(weights),
        )
    return mappings


def _arranged(weights: Numbers, source: DrawnSheet, target: DrawnSheet) -> tuple[Numbers, str]:
    """Weights that come from an image are laid out as it is."""
    if not source.is_image:
        rows, columns = (math.ceil(side / _LARGEST_HEAT_MAP) for side in weights.shape)
        return weights[::rows, ::columns], "a column for each source"
    if target.is_image:
        across, down = target.shape
        return source.arranged(weights[down // 2 * across + across // 2]), "the middle neuron's"
    count = min(len(weights), _MOST_TILES)
    across = math.ceil(math.sqrt(count))
    fields = weights[:count].reshape(count, *source.shape[::-1])
    tiles = np.pad(fields, ((0, -count % across), (0, 1), (0, 1)))
    shown = np.block([list(tiles[at : at + across]) for at in range(0, count, across)])[:-1, :-1]
    return shown, "a tile for each target" if count == len(weights) else f"{count} of its targets"


def _loudest(weights: Numbers) -> tuple[tuple[int, int], ...]:
    sizes = np.abs(weights).ravel()
    chosen = np.argpartition(sizes, max(0, len(sizes) - _MOST_LINES))[-_MOST_LINES:]
    pairs = (divmod(at, weights.shape[1]) for at in chosen[np.argsort(-sizes[chosen])].tolist())
    return tuple((source, target) for target, source in pairs if weights[target, source])
