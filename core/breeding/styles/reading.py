"""The style that a picture has, as its coats tell it."""

from collections import Counter
from collections.abc import Iterable, Mapping

from ovule.core.breeding.styles.manner import Manner
from ovule.core.genome import Node
from ovule.core.genome.roles import Pattern, Role
from ovule.core.styles import ORNAMENT, STYLES


def style_of_coat(node: Node) -> str:
    """Empty for any other node, and for a network's coloured region."""
    if node.role is not Role.COAT or node.pattern in (Pattern.NONE, Pattern.PATCH):
        return ""
    return node.style if node.style in STYLES else ORNAMENT


def manners_in(nodes: Iterable[Node]) -> dict[str, Manner]:
    """For each part that has coats. Ornament counts only where there is nothing else."""
    found: dict[str, Manner] = {}
    for node in nodes:
        style = style_of_coat(node)
        if style and (style != ORNAMENT or node.part not in found):
            found[node.part] = Manner(style, node.manner)
    return found


def prevailing(manners: Mapping[str, Manner], areas: Mapping[str, float]) -> Manner | None:
    """Of the parts in `areas`, the commonest manner of the commonest style."""
    styles, variants = Counter[str](), Counter[Manner]()
    for part in [name for name in manners if name in areas]:
        votes = 1 + round(1000 * areas[part])
        styles[manners[part].style] += votes
        variants[manners[part]] += votes
    return max(variants, key=lambda each: (styles[each.style], variants[each]), default=None)
