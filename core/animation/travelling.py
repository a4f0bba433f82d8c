"""The way between unrelated drawings: their shapes pair off and travel.

Both networks run, and their stacks of paint are shuffled into one. Two partners take one shape
and share its paint out between them; a shape without a partner shrinks or grows. Mirrors,
rows, bends and patterns come along, since each shape still reads its own network's frame.
"""

from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from ovule.core.animation import ellipses
from ovule.core.animation.film import Passage
from ovule.core.animation.pieces import Piece, take_apart
from ovule.core.breeding.measures import distance
from ovule.core.breeding.probing import Probe
from ovule.core.drawing.outlines import Matrix
from ovule.core.genome import BIAS, Activation, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import prune
from ovule.core.genome.roles import PAGE, Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.paints import in_colour
from ovule.core.parts.structure import Structure

Pair = tuple[Piece | None, Piece | None]

_UNNOTICED = 0.02
_MOST_PAIRINGS = 40_000


def travel(start: Genome, end: Genome) -> Passage | None:
    """None unless there are shapes to move, and moving them starts and ends where it should."""
    old = prune(in_colour(start))
    genes = Builder(old)
    old_pieces, old_ground = take_apart(genes, Structure(old))
    new = genes.include(prune(in_colour(end)))
    new_pieces, new_ground = take_apart(genes, Structure(new))
    if not (old_pieces or new_pieces):
        return None
    pairs = _paired(old_pieces, new_pieces)
    meetings = {first.entry: _meeting(first, last) for first, last in pairs if first and last}
    channels = zip(old.outputs, new.outputs, strict=True)
    outputs = tuple(_both(genes, a, b) for a, b in channels)
    parts = {part.name: part for part in (*new.parts, *old.parts)}
    genes = Builder(genes.genome(outputs=outputs, parts=tuple(parts.values())))

    def at(t: float) -> Genome:
        inputs: dict[str, Sum] = {}
        uncovered: Sum = {BIAS: 1.0}
        for first, last in pairs:
            present = [(each, share) for each, share in ((first, 1 - t), (last, t)) if each]
            if first and last:
                inputs |= meetings[first.entry](t)
            else:
                ((piece, size),) = present
                rows = np.eye(3) * ellipses.shrinking(size)
                inputs |= {name: _line(piece, rows[i]) for i, name in enumerate(piece.frame)}
                present = [(piece, 1.0)]
            inputs |= {piece.entry: mix((share, uncovered)) for piece, share in present}
            uncovered = {piece.exit: 1.0 for piece, _ in present}
        grounds = {old_ground: mix((1 - t, uncovered)), new_ground: mix((t, uncovered))}
        return genes.fed(inputs | grounds)

    look = Probe().picture_of
    misses = [distance(look(at(t)), look(each)) for t, each in ((0, start), (1, end))]
    return at if max(misses) < _UNNOTICED else None


def _both(genes: Builder, first: str, second: str) -> str:
    """The sum of two outputs. Paints stay paints, so that a frame's background can be left out."""
    paints = [genes.into(name) for name in (first, second)]
    are_channels = genes.role(first) is genes.role(second) is Role.CHANNEL
    if not are_channels or paints[0].keys() & paints[1].keys():
        return genes.add(Activation.IDENTITY, {first: 1.0, second: 1.0})
    channel = genes.add(Activation.IDENTITY, {}, PAGE, Role.CHANNEL)
    genes.adopt((), [replace(genes.links[i], target=channel) for p in paints for i in p.values()])
    return channel


def _paired(old: list[Piece], new: list[Piece]) -> list[Pair]:
    """The best pairing that keeps both stacking orders, as in aligning two sequences."""
    if len(old) * len(new) > _MOST_PAIRINGS:
        return [*[(each, None) for each in old], *[(None, each) for each in new]]
    best = np.zeros((len(old) + 1, len(new) + 1))
    for i, a in enumerate(old):
        for j, b in enumerate(new):
            best[i + 1, j + 1] = max(best[i, j + 1], best[i + 1, j], best[i, j] + _likeness(a, b))
    pairs: list[Pair] = []
    i, j = len(old), len(new)
    while i or j:
        skips_old = i and best[i, j] == best[i - 1, j]
        skips_new = j and best[i, j] == best[i, j - 1]
        if skips_old and not (skips_new and new[j - 1].radius > old[i - 1].radius):
            pairs.append((old[i := i - 1], None))
        elif skips_new:
            pairs.append((None, new[j := j - 1]))
        else:
            pairs.append((old[i := i - 1], new[j := j - 1]))
    return pairs[::-1]


def _likeness(a: Piece, b: Piece) -> float:
    """Large ellipses, near each other and of a size, gain most by pairing."""
    if a.folds is None or a.folds != b.folds:
        return 0.0
    small, large = sorted((a.radius, b.radius))
    return small / large * (small + 0.1) / (0.4 + abs(a.centre - b.centre))


def _meeting(first: Piece, last: Piece) -> Callable[[float], dict[str, Sum]]:
    """Both frames, made one."""
    relabelling = ellipses.nearest_relabelling(last.ellipse, first.ellipse)
    way = ellipses.between(first.ellipse, relabelling @ last.ellipse)
    inverses = np.linalg.inv([first.ellipse, last.ellipse])

    def at(t: float) -> dict[str, Sum]:
        onto = way(t) @ inverses
        return {
            name: mix((1 - t, _line(first, old[row])), (t, _line(last, new[row])))
            for piece, (old, new) in ((first, onto), (last, relabelling.T @ onto))
            for row, name in enumerate(piece.frame)
        }

    return at


def _line(piece: Piece, row: Matrix) -> Sum:
    return dict(zip([*piece.own_frame, BIAS], row.tolist(), strict=True))
