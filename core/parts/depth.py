"""How deep inside a shape each point lies, for rims and rings that follow any edge."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ovule.core.genome import BIAS, Activation, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import reachable, renamed
from ovule.core.genome.roles import Role
from ovule.core.parts.fields import add_field
from ovule.core.parts.structure import Frame, Structure, Surface
from ovule.core.rendering import View, prepare, sample
from ovule.core.rendering.lanes import Floats

_SIDE, _CELLS, _REACH = 84, 12, 1.2
"""The mask is read at `_SIDE`² points and kept as `_CELLS`², both spanning ±`_REACH`."""
_SMOOTHING = 0.6 * 2 * _REACH / _CELLS
_EDGE_SHARE = 0.05


def depth_genes(structure: Structure, surface: Surface, aspect: float) -> Genome:
    """Genes to add to the picture, whose output is about 0 in the shape's middle and 1 at its edge.

    `aspect` is the width of its frame over the height.
    """
    frame = surface.frame

    def in_frame(genome: Genome) -> Floats:
        program = prepare(renamed(genome, {frame.x: "x", frame.y: "y"}))
        return np.asarray(sample(program, _SIDE, View(zoom=1 / _REACH))[0])

    mask = in_frame(genes_from_frame(structure, frame, [surface.mask]))
    inside = mask >= mask.max() / 2
    genes = Builder(Genome((), (), ()))
    cells = _signed_distances(inside, aspect)
    field = add_field(genes, frame.part, Role.EDGE, cells, frame[:2], _REACH, (_SMOOTHING,) * 2)
    # Smoothing flattens a thin shape's field, so its range is measured afterwards.
    values = in_frame(genes.genome(outputs=(field,)))[inside]
    high = float(values.max())
    span = max(high - float(np.quantile(values, _EDGE_SHARE)), 1e-3)
    inputs = {field: -1 / span, BIAS: high / span}
    depth = genes.add(Activation.IDENTITY, inputs, frame.part, Role.DEPTH, name=f"{field} depth")
    return replace(genes.genome(), outputs=(depth,))


def genes_from_frame(structure: Structure, frame: Frame, outputs: Sequence[str]) -> Genome:
    """Just the genes between a frame and some nodes that read it."""
    sources = structure.sources | {frame.x: [], frame.y: []}
    names = (reachable(outputs, sources) & structure.nodes.keys()) - {frame.x, frame.y}
    nodes = tuple([node for node in structure.genome.nodes if node.id in names])
    links = tuple([link for node in nodes for link in structure.incoming[node.id]])
    return Genome(nodes, links, tuple(outputs))


def _signed_distances(inside: Floats, aspect: float) -> Floats:
    """For each cell, 1 on the edge, rising to 2 at the deepest point and falling to 0 outside."""
    (down_at, along), (beside, across_at) = (np.nonzero(np.diff(inside, axis=i)) for i in (0, 1))
    rows, columns = np.append(down_at + 1, beside + 0.5), np.append(along + 0.5, across_at + 1)
    middles = (np.arange(_CELLS) + 0.5) * _SIDE / _CELLS
    across = (aspect * (middles[:, np.newaxis] - columns)) ** 2
    down = (middles[:, np.newaxis] - rows) ** 2
    distances = np.sqrt((down[:, np.newaxis] + across).min(axis=2, initial=_SIDE**2))
    at = middles.astype(int)
    signed = np.where(inside[np.ix_(at, at)], distances, -distances)
    deepest = max(signed.max(), min(aspect, 1) * _SIDE / _CELLS)
    return np.asarray(np.round(np.maximum(1 + signed / deepest, 0) * 16) / 16)
