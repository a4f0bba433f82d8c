"""The way between unrelated drawings: their ellipses pair off and travel.

Both networks run, and their stacks of paint are shuffled into one. Two partners take one shape
and share its paint out between them; an ellipse without a partner shrinks or grows. Mirrors,
rows, bends and patterns come along, since each ellipse still reads its own network's plane.
"""

import numpy as np
from msgspec.structs import replace

from ovule.core.animation import ellipses
from ovule.core.animation.film import Passage
from ovule.core.animation.layers import Layer, Stack, stack_of
from ovule.core.animation.wiring import Wiring, summing, unused_mark, wired
from ovule.core.breeding.measures import distance
from ovule.core.breeding.probing import Probe
from ovule.core.drawing.geometry import Matrix
from ovule.core.genome import BIAS, Genome
from ovule.core.genome.roles import CHANNELS
from ovule.core.genome.sums import Sum, mix

Pair = tuple[Layer | None, Layer | None]

_SMALLEST = 1e-4
_UNNOTICED = 0.02
_MOST_PAIRINGS = 40_000


def travel(start: Genome, end: Genome) -> Passage | None:
    """None unless there are ellipses to move, and moving them starts and ends where it should."""
    mark = unused_mark(start, end)
    stacks = stack_of(start, f"{mark}a "), stack_of(end, f"{mark}b ")
    if not any(stack.layers for stack in stacks):
        return None
    pairs = _paired(*stacks)
    like = replace(start, outputs=CHANNELS["rgb"], colour="rgb", parts=())

    def at(t: float) -> Genome:
        wiring = stacks[0].wiring | stacks[1].wiring
        uncovered: Sum = {BIAS: 1.0}
        for first, last in pairs:
            present = [(each, share) for each, share in ((first, 1 - t), (last, t)) if each]
            if first and last:
                wiring |= _met(first, last, t, wiring)
            else:
                wiring |= _shrunk(*present[0], wiring)
                present = [(present[0][0], 1.0)]
            for layer, share in present:
                wiring |= summing(layer.entry, mix((share, uncovered)))
            uncovered = {layer.exit: 1.0 for layer, _ in present}
        for stack, share in zip(stacks, (1 - t, t), strict=True):
            wiring |= summing(stack.ground, mix((share, uncovered)))
        for index, channel in enumerate(like.outputs):
            wiring |= summing(channel, {stack.outputs[index]: 1.0 for stack in stacks})
        return wired(wiring, like)

    look = Probe().picture_of
    misses = [distance(look(at(t)), look(each)) for t, each in ((0, start), (1, end))]
    return at if max(misses) < _UNNOTICED else None


def _paired(first: Stack, last: Stack) -> list[Pair]:
    """The best pairing that keeps both stacking orders, as in aligning two sequences."""
    old, new = first.layers, last.layers
    if len(old) * len(new) > _MOST_PAIRINGS:
        return [*[(each, None) for each in old], *[(None, each) for each in new]]
    best = np.zeros((len(old) + 1, len(new) + 1))
    for i, a in enumerate(old):
        for j, b in enumerate(new):
            best[i + 1, j + 1] = max(best[i, j + 1], best[i + 1, j], best[i, j] + _kinship(a, b))
    pairs: list[Pair] = []
    i, j = len(old), len(new)
    while i or j:
        skips_old, skips_new = (
            i and best[i, j] == best[i - 1, j],
            j and best[i, j] == best[i, j - 1],
        )
        if skips_old and not (skips_new and new[j - 1].radius > old[i - 1].radius):
            pairs.append((old[i := i - 1], None))
        elif skips_new:
            pairs.append((None, new[j := j - 1]))
        else:
            pairs.append((old[i := i - 1], new[j := j - 1]))
    return pairs[::-1]


def _kinship(a: Layer, b: Layer) -> float:
    """Large ellipses, near each other and of a size, gain most by pairing."""
    if a.folds is None or a.folds != b.folds:
        return 0.0
    small, large = sorted((a.radius, b.radius))
    return small / large * (small + 0.1) / (0.4 + abs(a.centre - b.centre))


def _met(first: Layer, last: Layer, t: float, wiring: Wiring) -> Wiring:
    """Both planes, made one."""
    relabelling = ellipses.nearest_relabelling(last.ellipse, first.ellipse)
    ellipse = ellipses.between(first.ellipse, relabelling @ last.ellipse)(t)
    onto = [ellipse @ np.linalg.inv(layer.ellipse) for layer in (first, last)]
    result: Wiring = {}
    for layer, back in ((first, np.eye(3)), (last, relabelling.T)):
        for row, name in enumerate(layer.plane):
            old, new = _line(first, (back @ onto[0])[row]), _line(last, (back @ onto[1])[row])
            result[name] = wiring[name][0], mix((1 - t, old), (t, new))
    return result


def _shrunk(layer: Layer, size: float, wiring: Wiring) -> Wiring:
    size = max(size * size * (3 - 2 * size), _SMALLEST)
    rows = np.eye(3) / size
    return {name: (wiring[name][0], _line(layer, rows[i])) for i, name in enumerate(layer.plane)}


def _line(layer: Layer, row: Matrix) -> Sum:
    return dict(zip([*layer.own_plane, BIAS], row.tolist(), strict=True))
