"""The same CPPN, queried for sheets with another number of neurons.

Neighbouring cells of an image are alike, so maps are simply sampled more finely. Neighbours on a
hidden sheet are unrelated, and a neuron between two computes nothing like the mean of theirs. So
a larger hidden sheet keeps the neurons that evolved, and the new ones between them stay silent.
"""

from typing import NamedTuple

from msgspec.structs import replace

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.genome import BIAS, Activation, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import prune, renamed
from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.geometry import axes_of
from ovule.core.substrate.individual import CPPN_INPUTS, Individual
from ovule.core.substrate.settings import check_count

_SHARPNESS = 10.0 * limits.IMAGE_SIDE
"""Of a bump that is 1 at one neuron and 0 at the next, on the finest sheet."""


class _Axis(NamedTuple):
    """A sheet's rows or its columns. One at `x` is queried at `slope` · x + `shift`."""

    slope: float = 1.0
    shift: float = 0.0
    speaking: tuple[float, ...] = ()
    """Where those that evolved now lie, if there are others."""

    @classmethod
    def between(cls, old: tuple[float, ...], new: tuple[float, ...]) -> "_Axis":
        stride = len(new) // len(old)
        kept = new[(len(new) - 1 - stride * (len(old) - 1)) // 2 :: stride][: len(old)]
        slope = (old[-1] - old[0]) / (kept[-1] - kept[0]) if len(old) > 1 else 1.0
        return cls(slope, old[0] - slope * kept[0], kept if kept != new else ())


def at_resolution(
    individual: Individual, encoding: Encoding, side: int
) -> tuple[Individual, Encoding]:
    """With sheets of `side` × `side`: the maps if its input is an image, or else the hidden ones.

    Hidden sheets can only grow, and the answers stay the same.
    """
    check_count("the resolution", side, 1, limits.IMAGE_SIDE)
    first, *hidden, last = individual.sheets
    chosen = [sheet for sheet in individual.sheets if sheet.is_map] or hidden
    if not chosen:
        raise OvuleError("it has no image for an input and no hidden sheet, so no resolution")
    shape = side, side
    sheets = [replace(it, shape=shape) if it in chosen else it for it in individual.sheets]
    resized = replace(individual, sheets=tuple(sheets), growth=(), parent=None)
    if resized.weight_count > limits.WEIGHTS:
        raise OvuleError(f"at {side} × {side} it is past the limit of {limits.WEIGHTS:,} weights")
    if not first.is_map:
        return _answering_as(individual, replace(resized, hidden_shape=shape)), encoding
    # Weights shrink as their sources multiply, so each neuron's sum stays about as large.
    shrink = {sheet.id: sheet.size / side**2 for sheet in chosen}
    mappings = [replace(it, gain=it.gain * shrink.get(it.source, 1.0)) for it in resized.mappings]
    encoding = replace(
        encoding, image=shape, output_map=shape if last.is_map else encoding.output_map
    )
    return replace(resized, mappings=tuple(mappings)), encoding


def _answering_as(old: Individual, new: Individual) -> Individual:
    """`new`, with a CPPN that finds the neurons of `old` among its own."""
    (rows, columns), side = old.hidden_shape, new.hidden_shape[0]
    if side < max(rows, columns):
        raise OvuleError(
            f"its answers need every neuron of its {rows} × {columns} hidden sheets; "
            f"choose a resolution of {max(rows, columns)} or more, or grow it on smaller sheets"
        )
    axes = {
        sheet.id: list(map(_Axis.between, before, after))
        for sheet, before, after in zip(old.sheets, axes_of(old), axes_of(new), strict=True)
    }
    genes = Builder(replace(old.genome, nodes=(), links=()))
    mappings = [
        replace(it, node=_add_output(genes, old.genome, it.node, axes[it.source] + axes[it.target]))
        for it in new.mappings
    ]
    biased = [
        replace(it, bias=_add_output(genes, old.genome, it.bias, [_Axis()] * 2 + axes[it.id]))
        for it in new.sheets[1:]
    ]
    outputs = *[it.node for it in mappings], *[it.bias for it in biased]
    genome = prune(genes.genome(outputs=outputs))
    return replace(new, genome=genome, sheets=(new.sheets[0], *biased), mappings=tuple(mappings))


def _add_output(genes: Builder, genome: Genome, output: str, axes: list[_Axis]) -> str:
    """A copy of an output, for the source's two `axes` and the target's. Returns its id."""

    def add(activation: Activation, inputs: dict[str, float]) -> str:
        return genes.add(activation, inputs, name=f"{output}/{len(genes.nodes)}")

    read = {
        name: add(Activation.IDENTITY, {name: axis.slope, BIAS: axis.shift})
        for name, axis in zip(CPPN_INPUTS, axes, strict=False)
    }
    for axis in "xy":
        read[f"d{axis}"] = add(Activation.IDENTITY, {read[f"{axis}1"]: 1, read[f"{axis}2"]: -1})
    squares = {add(Activation.SQUARE, {read[offset]: 1}): 1.0 for offset in ("dx", "dy")}
    read["distance"] = add(Activation.SQRT, squares)
    own = prune(replace(genome, outputs=(output,)))
    own = genes.include(renamed(own, read | {it.id: f"{output}:{it.id}" for it in own.nodes}))
    factors = {own.outputs[0]: 1.0}
    for name, (_, _, speaking) in zip(("x1", "y1"), axes, strict=False):
        bumps = [{name: _SHARPNESS, BIAS: -_SHARPNESS * at} for at in speaking]
        if gate := {add(Activation.GAUSSIAN, bump): 1.0 for bump in bumps}:
            factors[add(Activation.IDENTITY, gate)] = 1.0
    return genes.multiply(factors, name=output)
