"""Lines of descent as flat lists, which need no recursion to store."""

from collections.abc import Sequence

from msgspec.structs import replace

from ovule.core.substrate.individual import Growth, Individual


def thinned(lineage: Sequence[Individual], sizes: Sequence[int], room: int) -> list[Individual]:
    """The last, and as many before it as fit the room, each without its parent.

    The founder and those who grew come first, and the rest are spread evenly. Whoever follows a
    gap takes over the growth within it.
    """
    last = len(lineage) - 1
    # With their binary digits reversed, numbers visit a range coarsely first and then finely.
    spread = sorted(range(last), key=lambda at: f"{at:032b}"[::-1])
    kept, room = {last}, room - sizes[last]
    for at in sorted(spread, key=lambda at: at > 0 and not lineage[at].growth):
        if sizes[at] <= room:
            kept.add(at)
            room -= sizes[at]
    growth: list[Growth] = []
    line = []
    for at, ancestor in enumerate(lineage):
        growth += ancestor.growth
        if at in kept:
            line.append(replace(ancestor, growth=tuple(growth), parent=None))
            growth = []
    return line
