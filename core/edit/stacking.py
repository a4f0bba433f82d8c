"""Removing, duplicating and reordering parts."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import count

import numpy as np
from msgspec.structs import replace

from ovule.core.edit.layers import Instance, erase, handed_on, instance_of, lay
from ovule.core.edit.moving import move
from ovule.core.edit.refolding import Layout, draw_again
from ovule.core.edit.runs import Run, runs_of
from ovule.core.edit.selection import Names, Selection
from ovule.core.errors import OvuleError
from ovule.core.genome import BIAS, Genome, Node, Part
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import prune, reachable
from ovule.core.genome.roles import PAGE, Role
from ovule.core.genome.validation import check_size
from ovule.core.parts.stack import chain, links_from_entry
from ovule.core.parts.structure import Structure
from ovule.core.rendering import prepare, sample

_ASIDE = 0.06
_SIDE, _MOSTLY = 192, 0.8


def remove(genome: Genome, name: Names) -> Genome:
    """Without a part, and without what is attached to it."""
    selection = Selection(Structure(prune(genome)), name)
    genes = Builder(selection.structure.genome)
    remove_parts(genes, selection.structure, selection.parts)
    return without_lost_parts(genes)


def remove_parts(genes: Builder, structure: Structure, names: set[str]) -> None:
    """Take parts out of the stack and off the list, with any module that they leave empty."""
    modules = {part.name: [part.module] for part in genes.parts}
    holders = {part.module for part in genes.parts}
    kept = reachable(modules.keys() - holders - names, modules)
    gone = modules.keys() - kept
    erase(genes, [n.id for n in structure.with_role[Role.VISIBLE] if n.part in gone], gone)
    genes.parts = tuple([part for part in genes.parts if part.name in kept])


def without_lost_parts(genes: Builder) -> Genome:
    """Pruned. What other parts still read of a removed one now belongs to the page."""
    genome = genes.pruned()
    if not (gone := {part.name for part in genes.base.parts} - {part.name for part in genes.parts}):
        return genome
    return replace(
        genome,
        nodes=tuple([handed_on(node) if node.part in gone else node for node in genome.nodes]),
        links=tuple([replace(k, part=PAGE) if k.part in gone else k for k in genome.links]),
    )


def duplicate(genome: Genome, name: Names, aside: tuple[float, float] = (_ASIDE, _ASIDE)) -> Genome:
    """With a second such part, and what is attached to it, over the first and a little aside."""
    selection = Selection(Structure(prune(genome)), name)
    structure, genes = selection.structure, Builder(selection.structure.genome)
    # What merely touches a mirrored part, as a body does its wings, is not part of it.
    parts = {each.footprint.part for each in selection.followers} if selection.copyings else None
    parts = selection.named | (parts or selection.parts)
    names = free_names([part.name for part in genome.parts if part.name in parts], genome.parts)
    found = [
        instance_of(structure, surface)
        for part, shape in structure.shapes.items()
        if part in names
        for surface in shape.surfaces
    ]
    instances = [each for each in found if each]
    if len(instances) < len(found):
        raise OvuleError(f"the genes of {selection.title!r} have changed too much to duplicate it")

    retag = partial(_as_duplicate, names)
    for entry, run in _places_for_copies(structure, instances):
        beneath = links_from_entry(genes, entry)
        for instance in run:
            entry = lay(genes, structure, instance, entry, retag)[instance.exit]
        genes.rewire(beneath, source=entry)
    check_size(len(genes.nodes), len(genes.links))
    _list_duplicates(genes, names, grown=False)
    return move(genes.genome(), [names[part] for part in selection.own], *aside)


def reorder(genome: Genome, name: Names, steps: int) -> Genome:
    """So many parts nearer the front, or if negative the back, with whatever lies on it."""
    selection = Selection(Structure(prune(genome)), name)
    structure = selection.structure
    if not isinstance(steps, int | np.integer):
        raise OvuleError(f"a part moves by a whole number of steps, not {steps!r}")
    if not structure.stacks:
        raise OvuleError("this picture's genes have changed too much to reorder its parts")
    moving = selection.named | _lying_on(selection)
    genes = Builder(structure.genome)
    for stack in structure.stacks:
        runs = _shifted(runs_of(structure, stack[:-1]), moving, selection.named, steps)
        layers = [*[layer for run in runs for layer in run.layers()], stack[-1]]
        if layers != stack:
            entries = {BIAS, *[layer.exit for layer in layers]}
            for node in [node for layer in layers for node in (layer.exit, layer.visible) if node]:
                genes.cut([i for source, i in genes.into(node).items() if source in entries])
            chain(genes, layers)
    return genes.genome() if genes.changed else genome


def add_duplicate(genes: Builder, structure: Structure, layouts: list[Layout]) -> dict[str, str]:
    """Grow parts a second time, elsewhere. Returns the new names by the old."""
    names = free_names([each.footprint.part for each in layouts], _ever_listed(genes))
    draw_again(genes, structure, layouts, partial(_as_duplicate, names))
    _list_duplicates(genes, names, grown=True)
    return names


def free_name(name: str, genes: Builder) -> str:
    parts = _ever_listed(genes)
    return free_names([name], parts)[name] if name in _taken(parts) else name


def free_names(names: Iterable[str], parts: Sequence[Part]) -> dict[str, str]:
    """For "wing" or "wing 2", the first "wing N" that finds nothing yet."""
    taken, found = _taken(parts), {}
    for name in names:
        stem = re.sub(r" \d+$", "", name)
        found[name] = next(new for n in count(2) if (new := f"{stem} {n}") not in taken)
        taken.add(found[name])
    return found


def _ever_listed(genes: Builder) -> tuple[Part, ...]:
    """A part that has just been removed still has its genes there."""
    return genes.base.parts + genes.parts


def _taken(parts: Sequence[Part]) -> set[str]:
    return {PAGE} | {name for part in parts for name in (part.name, part.namesake, *part.aliases)}


def _as_duplicate(names: dict[str, str], node: Node) -> Node:
    part = names.get(node.part, node.part)
    return replace(node, id=f"{part}:{node.role}", part=part)


def _list_duplicates(genes: Builder, names: dict[str, str], grown: bool) -> None:
    for old in [part for part in genes.parts if part.name in names]:
        module, holder = (names.get(each, each) for each in (old.module, old.attached_to))
        genes.parts += (Part(names[old.name], module, "", holder, grown=grown),)


def _places_for_copies(
    structure: Structure, instances: list[Instance]
) -> list[tuple[str, list[Instance]]]:
    """All on top of the originals; but within a faded group, each beside its own."""
    stack = structure.stack
    depths = {layer.exit: depth for depth, layer in enumerate(stack)}
    groups = [run.parts() for run in runs_of(structure, stack[:-1])]
    faded = {part for parts in groups if len(parts) > 1 for part in parts}
    if any(each.exit not in depths or each.surface.frame.part in faded for each in instances):
        return [(each.exit, [each]) for each in instances]
    instances = sorted(instances, key=lambda each: depths[each.exit])
    return [(instances[0].entry, instances)]


def _shifted(
    runs: tuple[Run, ...], moving: set[str], leading: set[str], steps: int
) -> tuple[Run, ...]:
    """A part of a faded group stays within it."""
    is_moving = [run.parts() <= moving for run in runs]
    places = [at for at, run in enumerate(runs) if is_moving[at] and run.parts() & leading]
    runs = tuple(
        run if is_whole else run._replace(faded=_shifted(run.faded, moving, leading, steps))
        for run, is_whole in zip(runs, is_moving, strict=True)
    )
    if not places:
        return runs
    others = [at for at in range(len(runs)) if not is_moving[at]]
    ahead = [at for at in others[::-1] if at < places[0]]
    behind = [at for at in others if at > places[-1]]
    passing = ahead if steps > 0 else behind
    passed = [*dict.fromkeys(runs[at].layer.part for at in passing)][: abs(steps)]
    if not passed:
        return runs
    last = [at for at in passing if runs[at].layer.part in passed][-1]
    going = [at for at in range(len(runs)) if is_moving[at] and (at > last) == (steps > 0)]
    staying = [at for at in range(len(runs)) if at not in going]
    cut = staying.index(last) + (steps < 0)
    return tuple(runs[at] for at in (*staying[:cut], *going, *staying[cut:]))


def _lying_on(selection: Selection) -> set[str]:
    """The attached parts that show mostly within the part's edge."""
    structure, shapes = selection.structure, selection.structure.shapes
    held = [part for part in shapes if part in selection.parts - selection.named]
    masks = [each.mask for part in selection.own for each in shapes[part].surfaces if each.mask]
    if not (held and masks):
        return set()
    genome = structure.genome
    inside = sample(prepare(genome, masks), _SIDE).max(axis=0) > 0.5
    shown = sample(prepare(genome, [shapes[part].surfaces[-1].node for part in held]), _SIDE)
    totals = zip(held, shown[:, inside].sum(axis=1), shown.sum(axis=(1, 2)), strict=True)
    return {part for part, within, total in totals if within >= _MOSTLY * total}
