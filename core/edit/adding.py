"""Putting new parts on top of a picture."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from msgspec.structs import replace

from ovule.core.compiler.drawings import compile_drawing
from ovule.core.drawing import Drawing, Item, Page
from ovule.core.edit.painting import finished
from ovule.core.edit.stacking import free_names
from ovule.core.errors import OvuleError
from ovule.core.framing import half_sides
from ovule.core.genome import BIAS, Activation, Genome, Link, Node, Part
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import fresh_ids, prune, renamed
from ovule.core.genome.lookup import PaintShare, names_in, painted_as, paints_in
from ovule.core.genome.roles import BACKGROUND, PAGE, Role
from ovule.core.genome.sums import Sum
from ovule.core.genome.validation import check_size
from ovule.core.parts.fills import grounded, has_ground
from ovule.core.parts.frames import INPUTS, outer_page
from ovule.core.parts.paints import add_paint, add_shares, in_colour, with_channels
from ovule.core.parts.stack import links_from_entry
from ovule.core.parts.structure import Frame, Structure
from ovule.core.parts.touching import with_new_attached

_STACKED = Role.VISIBLE, Role.GROUND, Role.COAT, Role.REST, Role.SHARE


def add(genome: Genome, other: Genome) -> Genome:
    """With the other picture's parts on top, where they lie on its page. Not its background."""
    if not isinstance(other, Genome):
        raise OvuleError(f"only a genome can be added, not a {type(other).__name__}; load it first")
    if not has_ground(other):
        raise OvuleError("a network has no parts to add; only drawings have parts")
    host, page = opened(genome)
    figure, paints, is_stacked = _figure(other, host, page)
    check_size(len(host.nodes) + len(figure.nodes), len(host.links) + len(figure.links))
    is_stacked = is_stacked and is_one_stack(Structure(host))

    genes = Builder(host if is_stacked else with_channels(host))
    beneath = links_from_entry(genes, BIAS)
    genes.adopt(figure.nodes, figure.links)
    genes.parts += figure.parts
    (uncovered,) = figure.outputs
    if is_stacked:
        genes.rewire(beneath, source=uncovered)
    else:
        # A mix of strangers, or what plain NEAT has rewired, can only be covered as a whole.
        veil = genes.add(Activation.IDENTITY, {uncovered: 1.0}, PAGE, Role.MIX, label="cover")
        add_shares(genes, paints_in(host), veil)
    for each in paints:
        add_paint(genes, each.node, each.part, each.rgb, each.pattern)
    edited = finished(genes.genome(), genome)
    return with_new_attached(edited, {part.name for part in figure.parts})


def add_shapes(genome: Genome, items: Iterable[Item]) -> Genome:
    """With a drawing's items on top, as new parts. They are given in page units."""
    across, down = half_sides(genome.aspect)
    drawing = Drawing(Page(-across, -down, 2 * across, 2 * down), tuple(items))
    return add(genome, compile_drawing(drawing, sky=False))


def opened(genome: Genome) -> tuple[Genome, Frame]:
    """The same picture in colour and on a background, and an unbent frame to draw in."""
    host = outer_page(grounded(genome))
    page = Structure(host).page
    if page is None:
        raise OvuleError("the picture has lost its page's frame, so nothing can be drawn on it")
    return host, page


def is_one_stack(structure: Structure) -> bool:
    """Whether a layer on top of its stack would cover all of it."""
    return bool(structure.stack) and all(
        structure.role(each.node) in _STACKED for each in structure.paints
    )


def names_beside(parts: Sequence[Part], host: Genome) -> dict[str, str]:
    """For each part its own name or, if the host uses that, one with the next number."""
    used = {PAGE, BACKGROUND, *names_in(host), *[node.part for node in host.nodes]}
    clashing = [part.name for part in parts if part.name in used]
    return {part.name: part.name for part in parts} | free_names(clashing, (*host.parts, *parts))


def _figure(guest: Genome, host: Genome, page: Frame) -> tuple[Genome, list[PaintShare], bool]:
    """Genes for the host, whose output is what they leave uncovered, and their paints.

    Last comes whether they are a stack, which the host's can continue.
    """
    structure = Structure(in_colour(guest))
    grounds = painted_as(guest, [node.part for node in structure.with_role[Role.GROUND]])
    grounds -= {
        part.name for part in guest.parts if part.namesake and part.name in structure.shapes
    }
    paints = [each for each in structure.paints if each.part not in grounds]
    if not paints:
        raise OvuleError("there is nothing to add but a background")
    genes, is_stacked = Builder(structure.genome), is_one_stack(structure)
    if is_stacked:
        uncovered = [*takewhile(lambda each: each.part in grounds, structure.stack[::-1])][-1].entry
    else:
        left: Sum = {BIAS: 1.0} | {each.node: -1.0 for each in paints if each.part != PAGE}
        uncovered = genes.add(Activation.RELU, left, PAGE, Role.TONE)
    figure = prune(genes.genome(outputs=(uncovered, *[each.node for each in paints])))

    ids = _ids(structure, figure, host, page)
    dissolved = {name for name, new in ids.items() if new in page[:2]}
    own = [part for part in guest.parts if part.name not in grounds]
    names = names_beside(own, host)
    names |= dict.fromkeys(grounds, PAGE)
    first = 1 + max(node.instance for node in host.nodes if node.part == PAGE)

    def retagged(node: Node) -> Node:
        if node.part in grounds:  # What is left of it only says where the figure is not.
            return Node(node.id, node.activation, node.combine, PAGE, role=Role.TONE)
        instance = node.instance + first * (node.part == PAGE)
        return replace(node, part=names.get(node.part, node.part), instance=instance)

    def relabelled(link: Link) -> Link:
        return replace(link, part=names.get(link.part, link.part))

    nodes = [retagged(node) for node in figure.nodes if node.id not in dissolved]
    links = [relabelled(link) for link in figure.links if link.target not in dissolved]
    figure = Genome(tuple(nodes), tuple(links), (uncovered,), parts=_parts(own, names, host))
    paints = [
        p._replace(node=ids.get(p.node, p.node), part=names.get(p.part, p.part)) for p in paints
    ]
    return renamed(figure, ids), paints, is_stacked


def _ids(structure: Structure, figure: Genome, host: Genome, page: Frame) -> dict[str, str]:
    """What the guest's nodes and inputs are called in the host, where that differs."""
    taken = {node.id for node in host.nodes}
    ids = fresh_ids([node.id for node in figure.nodes if node.id in taken], host, figure)
    ids |= {"x": page.x, "y": page.y}
    # A page that was never bent need not stay as a frame within the host's.
    own = structure.page
    readers = {link.target for link in figure.links if link.source in ("x", "y")}
    if own and readers <= {own.x, own.y} and tuple(map(structure.inputs, own[:2])) == INPUTS[:2]:
        ids |= {own.x: page.x, own.y: page.y}
    return ids


def _parts(parts: list[Part], names: dict[str, str], host: Genome) -> tuple[Part, ...]:
    """Renamed, and found by no name that finds one of the host's."""
    used = names_in(host)
    taken, renamed_parts = used | {*names.values()}, []
    for part in parts:
        namesake = names.get(part.namesake, part.namesake)
        renamed_parts.append(
            Part(
                names[part.name],
                names.get(part.module, ""),
                "" if namesake in used or namesake == PAGE else namesake,
                names.get(part.attached_to, ""),
                tuple(alias for alias in part.aliases if alias not in taken),
            )
        )
    return tuple(renamed_parts)
