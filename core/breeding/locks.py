"""What a lock costs, in words."""

from collections.abc import Sequence

from ovule.core.breeding.options import BreedOptions
from ovule.core.genome import Genome
from ovule.core.genome.lookup import names_in, paints_in, with_members
from ovule.core.genome.roles import Role
from ovule.core.palettes import hex_of
from ovule.core.text import shortened


def held_back(parents: Sequence[Genome], options: BreedOptions) -> str:
    """A short note on what a lock stops besides changes to its own part, or else "".

    It renders nothing, so the window can ask at every click.
    """
    known = names_in(*parents)
    names = [name for name in options.lock if name in known]
    if not names or options.paper:
        return ""
    genome = max(parents, key=lambda each: len(names_in(each).intersection(names)))
    locked, paints = with_members(genome, names), paints_in(genome)
    free = {paint.part for paint in paints} - locked
    if options.vary:
        free &= with_members(genome, [options.vary])
    grounds = {node.part for node in genome.nodes if node.role is Role.GROUND}
    lock = f"The lock on {shortened(names[0])}" if len(names) == 1 else "Locking these parts"
    if not free:
        return f"{lock} leaves nothing to change."
    colours = {hex_of(paint.rgb) for paint in paints if paint.part in locked}
    if options.palette and not colours <= {*options.palette}:
        return f"{lock} keeps shape and patterns, but the colours must move to the palette."
    if options.only == "colour" or (options.vary and not locked & grounds):
        return ""
    if locked & grounds:
        return f"{lock} also leaves the figure little room to grow or move."
    said = f"{lock} also stops the whole picture from stretching or bending."
    for part in genome.parts:
        if part.name in locked and part.attached_to and part.attached_to in free:
            holder, held = shortened(part.attached_to), shortened(part.name)
            return f"{said} If {holder} moves, {held} stays put."
    return said
