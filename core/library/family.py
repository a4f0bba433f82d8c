"""Who descends from whom, among the pictures that were bred from. It holds no genomes."""

from collections.abc import Mapping
from typing import NamedTuple

from ovule.core.library.records import Ref


class Member(NamedTuple):
    parents: tuple[Ref, ...]
    generation: int


Family = Mapping[Ref, Member]
"""Parents come before their children."""


def line_to(family: Family, ref: Ref) -> list[Ref]:
    """From the founder to `ref`, by way of each first parent."""
    line = [ref]
    while parents := family[line[-1]].parents:
        line.append(parents[0])
    return line[::-1]


def lanes(family: Family) -> dict[Ref, int]:
    """A row for each member: a first child carries on in its parent's, and others branch below."""
    lane_of: dict[Ref, int] = {}
    ends: list[int] = []
    for ref, (parents, generation) in family.items():
        lane = lane_of[parents[0]] if parents else 0
        if not parents or ends[lane] != family[parents[0]].generation:
            free = (each for each in range(lane, len(ends)) if ends[each] < generation - 1)
            lane = next(free, len(ends))
        ends[lane : lane + 1] = [generation]
        lane_of[ref] = lane
    return lane_of
