"""Which way a morph takes, and how far along it each frame lies."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from ovule.core.animation.blending import blend, paired_by_likeness
from ovule.core.animation.detours import late_blend, wipe
from ovule.core.animation.film import Film, Passage, check_length
from ovule.core.animation.travelling import travel
from ovule.core.breeding.measures import distance
from ovule.core.breeding.probing import PROBE_SIZE, Probe, probe_for
from ovule.core.edit.placement import placement_of
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome
from ovule.core.genome.roles import Role
from ovule.core.parts.kinship import are_related, lined_up
from ovule.core.parts.structure import Structure

_SLIGHT, _CLOSE_LOOK = 0.1, 3 * PROBE_SIZE
"""A slight change may lie in details that the usual probe misses."""
_FIRST_MARKS, _MOST_MARKS = 8, 96
_LONGEST_STRIDE = 0.2
"""Between two measured points of a passage, as a share of the change between its ends."""
_BY_THE_CLOCK = 0.15
"""The share of the pace that ignores measurement, so that small details do not jump."""
_TRIAL = [number / 39 for number in range(1, 39)]
_LONGEST_STEP, _UNSEEN = 0.35, 1e-5
"""A way flickers if one step of a 40-frame trial exceeds this share of the whole change."""
_SLIGHT_STEP = 0.25
"""The same for a slight change, whose few pixels give a rougher measure."""
_EASING = 0.7
_FRAMES_TO_EASE = 8


def morph(genomes: Sequence[Genome], frames: int) -> Sequence[Genome]:
    """Frames from the first genome to the last, through as many of the others as there is room for.

    Nothing is worked out until a frame is asked for.
    """
    check_length(frames)
    if len(genomes) < 2:
        raise OvuleError("a morph needs at least two pictures")
    chosen = np.linspace(0, len(genomes) - 1, min(len(genomes), frames)).round().astype(int)
    keys: list[Genome] = [genomes[index] for index in chosen.tolist()]

    @cache
    def key_frames() -> list[int]:
        return _key_frames(keys, frames)

    @lru_cache(maxsize=2)
    def leg(index: int, easing: float) -> Passage:
        return _passage(keys[index], keys[index + 1], easing)

    def frame(number: int) -> Genome:
        if number == 0:
            return keys[0]
        index = int(np.searchsorted(key_frames(), number))
        start, stop = key_frames()[index - 1 : index + 1]
        if number == stop:
            return keys[index]
        easing = _EASING if stop - start >= _FRAMES_TO_EASE else 0.0
        return leg(index - 1, easing)((number - start) / (stop - start))

    return Film(range(frames), frame)


def _key_frames(keys: list[Genome], frames: int) -> list[int]:
    """The frame of each picture. The more two differ, the more frames lie between them."""
    spare = frames - len(keys)
    if not spare:
        return list(range(frames))
    changes = [distance(*pair) + 0.01 for pair in pairwise(map(probe_for(keys).picture_of, keys))]
    shares = np.cumsum([0, *changes]) / sum(changes)
    return [index + round(spare * share) for index, share in enumerate(shares.tolist())]


def _passage(start: Genome, end: Genome, easing: float) -> Passage:
    """Strangers take the way that moves most; relatives the first that does not flicker."""
    probe = probe_for([start, end])
    if is_slight := distance(probe.picture_of(start), probe.picture_of(end)) <= _SLIGHT:
        probe = probe_for([start, end], _CLOSE_LOOK)
    pair = Structure(start), Structure(end)
    end = lined_up(pair[1], pair[0]).genome
    if not are_related(*pair):
        if any(each.with_role[Role.MIX] for each in pair):
            return _paced(wipe(start, end), probe)  # A mix has no single stack to shuffle.
        way = travel(start, end) or blend(start, paired_by_likeness(end, start))
        return _eased(_paced(way, probe), easing)
    ends = probe.picture_of(start), probe.picture_of(end)
    longest = (_SLIGHT_STEP if is_slight else _LONGEST_STEP) * distance(*ends) + _UNSEEN
    # Halfway between two rings' folds lies no ring, only shards.
    routes = (travel,) if _rings_differ(*pair) else (blend, late_blend, travel)
    for passage in filter(None, (route(start, end) for route in routes)):
        paced = _paced(passage, probe)
        for way in (_eased(paced, easing), paced):
            pictures = [ends[0], *[probe.picture_of(way(share)) for share in _TRIAL], ends[1]]
            if all(distance(*pair) <= longest for pair in pairwise(pictures)):
                return way
    return _paced(wipe(start, end), probe)


def _rings_differ(first: Structure, second: Structure) -> bool:
    def counts(structure: Structure, part: str) -> list[int | None]:
        placement = placement_of(structure, part)
        return [c.copies for c in placement.copyings if c.kind == "ring"] if placement else []

    if not (first.with_role[Role.TURN] and second.with_role[Role.TURN]):
        return False
    return any(counts(first, n) != counts(second, n) for n in first.shapes.keys() & second.shapes)


def _eased(passage: Passage, easing: float) -> Passage:
    return lambda share: passage(share - easing * math.sin(math.tau * share) / math.tau)


def _paced(passage: Passage, probe: Probe) -> Passage:
    """The same way, travelled so that the picture changes at an even rate."""
    marks = np.linspace(0, 1, _FIRST_MARKS + 1).tolist()
    pictures = [probe.picture_of(passage(mark)) for mark in marks]
    strides = [distance(*pair) for pair in pairwise(pictures)]
    longest = _LONGEST_STRIDE * distance(pictures[0], pictures[-1]) + 1e-4
    while len(marks) < _MOST_MARKS and max(strides) > longest:
        at = strides.index(max(strides))
        marks.insert(at + 1, (marks[at] + marks[at + 1]) / 2)
        pictures.insert(at + 1, probe.picture_of(passage(marks[at + 1])))
        strides[at : at + 1] = [distance(*pair) for pair in pairwise(pictures[at : at + 3])]
    covered = np.cumsum([0, *strides]) + (_BY_THE_CLOCK * sum(strides) + 1e-6) * np.array(marks)
    return lambda share: passage(float(np.interp(share * covered[-1], covered, marks)))
