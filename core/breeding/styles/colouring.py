"""What keeps a style whole while a picture's colours change."""

from ovule.core.breeding.colours import DEEP, Oklch, colour_of
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.styles.canvas import Setting
from ovule.core.breeding.styles.dressing import RECIPES
from ovule.core.breeding.styles.manner import Manner
from ovule.core.breeding.styles.recipe import GREYISH, ink_of, paper_of
from ovule.core.genome import Node
from ovule.core.genome.roles import Pattern, Role

_PRINTED = "ink", "woodcut"
_FIXED = Pattern.PAPER, Pattern.BORDER, Pattern.LEADING, Pattern.SHADOW, Pattern.HIGHLIGHT
_PAPER = 0.9


def in_keeping(
    draft: Draft, parent: Parent, links: dict[str, list[int]], new: dict[str, Oklch]
) -> dict[str, Oklch]:
    """New colours by paint, corrected for the parts that are in a style. `links` are the paints'.

    Such a part's own colour stays within the style's range, and its shades follow that colour.
    Ink, lead, paper and highlights stay as they are.
    """
    coats: dict[str, list[Node]] = {}
    for node in filter(None, map(draft.node, new)):
        if node.style in RECIPES and node.id in links:
            coats.setdefault(node.part, []).append(node)
    if not coats:
        return new

    def old(node: str) -> Oklch:
        return colour_of(draft.weights(links[node]))

    new, changes = dict(new), dict[str, tuple[Oklch, Oklch, bool]]()
    grounds = {node.part for node in parent.structure.with_role[Role.GROUND]}
    for name in [name for name in new if name in links and draft.role(name) is not Role.COAT]:
        if own := coats.get(part := draft.links[links[name][0]].part):
            recipe, manner = RECIPES[own[0].style], Manner(own[0].style, own[0].manner)
            is_ground = part in grounds
            setting = Setting(manner, new[name].lightness < DEEP, False, 0, frozenset())
            new[name] = (recipe.ground if is_ground else recipe.colour)(new[name], setting)
            changes.setdefault(part, (old(name), new[name], is_ground))
    for part, own in coats.items():
        for coat in own:
            colour = old(coat.id)
            new[coat.id] = _following(coat, colour, *changes[part]) if part in changes else colour
    return new | _pieces(draft, links, new)


def _pieces(draft: Draft, links: dict[str, list[int]], new: dict[str, Oklch]) -> dict[str, Oklch]:
    """A part that shows another's patterns is a piece of that one, and takes its colours."""
    masks, leaders, bases = {}, {}, dict[str, Oklch]()
    for coat in filter(None, map(draft.node, links)):
        own = [n for n in map(draft.node, draft.into(coat.id) if coat.style else ()) if n]
        for mask in [node for node in own if node.role is Role.PATTERN]:
            masks[coat.id] = mask.id
            if mask.part != coat.part:
                leaders[coat.part] = mask.part
    if not leaders:
        return {}
    parts = {name: draft.links[own[0]].part for name, own in links.items()}
    colours = {masks[n]: new[n] for n in masks if n in new and parts[n] not in leaders}
    for name in [each for each in new if each in links and draft.role(each) is not Role.COAT]:
        bases.setdefault(parts[name], new[name])
    found = {
        name: colours.get(masks.get(name, ""))
        if draft.role(name) is Role.COAT
        else bases.get(leaders[part])
        for name, part in parts.items()
        if part in leaders
    }
    return {name: colour or colour_of(draft.weights(links[name])) for name, colour in found.items()}


def _following(coat: Node, colour: Oklch, was: Oklch, now: Oklch, is_ground: bool) -> Oklch:
    is_paper = coat.pattern is Pattern.WASH and colour.lightness > _PAPER
    if is_paper or (coat.pattern in _FIXED and coat.style != "ink"):
        return colour
    if coat.style in _PRINTED:
        if not is_ground or (was.lightness < DEEP) == (now.lightness < DEEP):
            return colour
        return (paper_of if now.lightness < DEEP else ink_of)(Manner(coat.style, coat.manner))
    # A shade stays the same share of the way to black, and a light of the way to white.
    if colour.lightness <= was.lightness:
        lightness = now.lightness * colour.lightness / max(was.lightness, 1e-3)
    else:
        lightness = min(now.lightness + colour.lightness - was.lightness, 0.98)
    if was.chroma < GREYISH:
        return now._replace(lightness=lightness)
    chroma = now.chroma * min(colour.chroma / was.chroma, 1.5)
    return Oklch(lightness, chroma, colour.hue + now.hue - was.hue)
