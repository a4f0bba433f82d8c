"""Layers of paint, each showing through what those above leave uncovered.

That is alpha compositing exactly, at two nodes a layer however the shapes overlap or later move,
and each colour ends up as plain weights into the outputs.
"""

from collections.abc import Sequence

from ovule.core.genome import BIAS, Activation, Link
from ovule.core.genome.builder import Builder
from ovule.core.genome.lookup import with_members
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.structure import Layer

STACK_ROLES = Role.VISIBLE, Role.UNCOVERED, Role.GROUND


def add_layer(
    genes: Builder, part: str, masks: Sum, entry: str, instance: int, fading: float = 1.0
) -> Layer:
    """A surface that covers what `entry` leaves, by the product of `masks`.

    Within a faded group it shows by `fading`, but hides the group's lower layers in full.
    """
    first = next(iter(masks))
    factors = masks | {first: masks[first] * fading, entry: 1.0}
    visible = genes.multiply(factors, part, Role.VISIBLE, label="opacity", instance=instance)
    return Layer(part, _add_cover(genes, part, {entry: 1.0, visible: -1 / fading}), entry, visible)


def add_fade(genes: Builder, part: str, entry: str, since: str, opacity: float) -> Layer:
    """Let through again what the layers from `since` to `entry` have covered, as one group."""
    return Layer(part, _add_cover(genes, part, _faded(entry, since, opacity)), entry, "", opacity)


def links_from_entry(genes: Builder, entry: str) -> list[int]:
    """The links by which the stack reads `entry`. Rewiring them puts something above it."""
    onward = genes.out_of(entry).items()
    return [i for target, i in onward if is_stacking(genes.role(entry), genes.role(target))]


def is_stacking(source: Role, target: Role) -> bool:
    """Whether such a link leads on to what lies beneath, which may be a whole mix of pictures."""
    return target in STACK_ROLES or (source, target) == (Role.UNCOVERED, Role.MIX)


def chain(genes: Builder, layers: Sequence[Layer]) -> None:
    """Stack layers that have lost the links from their entries, in this order from the top."""
    entries = [BIAS, *[layer.exit for layer in layers]]
    for depth, layer in enumerate(layers):
        inputs = {entries[depth]: 1.0}
        if layer.visible:
            genes.join(Link(entries[depth], layer.visible, 1.0, True, layer.part, "opacity"))
        elif layer.opacity < 1:
            members, top = with_members(genes.base, [layer.part]), depth
            while top and (above := layers[top - 1]).part in members:
                if above.part == layer.part and not above.visible:
                    break  # The fade of another copy of the same group.
                top -= 1
            inputs = _faded(entries[depth], entries[top], layer.opacity)
        for source, weight in inputs.items():
            genes.join(Link(source, layer.exit, weight, True, layer.part, "cover"))


def _faded(entry: str, since: str, opacity: float) -> Sum:
    return mix((opacity, {entry: 1.0}), (1 - opacity, {since: 1.0}))


def _add_cover(genes: Builder, part: str, inputs: Sum) -> str:
    return genes.add(Activation.IDENTITY, inputs, part, Role.UNCOVERED, label="cover")
