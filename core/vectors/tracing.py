"""A whole picture, or its outline, as a scene."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from ovule.core.breeding.palette_rule import adds_up
from ovule.core.breeding.probing import Probe
from ovule.core.edit.runs import Run, runs_of
from ovule.core.genome import Genome
from ovule.core.genome.graph import prune
from ovule.core.genome.lookup import paints_in
from ovule.core.parts.paints import as_network, in_colour
from ovule.core.rendering import View, size_of
from ovule.core.rendering.cutouts import figure_of, part_of
from ovule.core.vectors.layers import Job, Tracer
from ovule.core.vectors.levels import THRIFT
from ovule.core.vectors.scene import Fill, Group, Item, Scene

SIDE = 1024
"""How many samples the page's longer side is read at."""
MOST_CURVES = 270_000
"""A scene with more is traced again in coarser steps. As SVG, these take under 5 MB."""

Runner = Callable[[Sequence[Job]], Iterable[list[Item]]]
"""Does the jobs, perhaps several at once, and gives their results in order."""
Aside = Callable[[Callable[[], list[Job]]], list[Job]]
"""Does the slow work that comes before the jobs, open to a cancel meanwhile."""


def scene_of(
    genome: Genome, aspect: float, view: View, parts: set[str] | None, run: Runner, aside: Aside
) -> Scene:
    """With `parts`, only those, where they show."""
    size = size_of(aspect, SIDE)
    genome, probe = prune(in_colour(genome)), Probe(view=view)
    is_in_gamut = all(0 <= level <= 1.01 for each in paints_in(genome) for level in each.rgb)
    if parts is None and not (is_in_gamut and adds_up(genome, probe)):
        genome = in_colour(as_network(genome))  # Its paints would add light, which no ink can.
    items = _traced(Tracer(genome, size, view, parts), parts, run, aside)
    if (excess := _curves(items) / MOST_CURVES) > 1:
        # The number of steps falls with the root of the thrift, but for the first of each paint.
        items = _traced(
            Tracer(genome, size, view, parts, 1.3 * THRIFT * excess**3), parts, run, aside
        )
    return Scene(size, items)


def _curves(items: Iterable[Item]) -> int:
    return sum(len(it.rings.curves) if isinstance(it, Fill) else _curves(it.items) for it in items)


def _traced(tracer: Tracer, parts: set[str] | None, run: Runner, aside: Aside) -> tuple[Item, ...]:
    if not tracer.has_layers():
        jobs = aside(partial(tracer.unlayered, parts))
        return _merged([item for items in run(jobs) for item in items])
    structure = tracer.structure
    layers = [each for each in structure.stack if each.visible or each is structure.stack[-1]]
    layers = [each for each in layers if parts is None or each.part in parts]
    traced = dict(zip(layers, run([partial(tracer.layer, each) for each in layers]), strict=True))

    def stacked(runs: Sequence[Run]) -> tuple[Item, ...]:
        items: list[Item] = []
        for layer, faded in runs[::-1]:
            group = Group(layer.part, stacked(faded), layer.opacity)
            items += [group] if faded else traced.get(layer, [])
        return _merged(items)

    return stacked(runs_of(structure, structure.stack))


def outline_of(genome: Genome, aspect: float, view: View, parts: set[str]) -> Scene:
    """One shape round all that shows of the parts."""
    size = size_of(aspect, SIDE)
    tracer = Tracer(genome, size, view)
    rings = tracer.outline([each.node for each in tracer.structure.paints if each.part in parts])
    return Scene(size, (Fill(rings, (0, 0, 0)),) if rings else ())


def chosen_parts(genome: Genome, transparent: bool, part: str | None) -> set[str] | None:
    """Those that a render with these options shows; None for the whole picture."""
    if part is None and not transparent:
        return None
    return {
        paint.part
        for paint in (figure_of(genome) if part is None else part_of(genome, part)).paints
    }


def _merged(items: list[Item]) -> tuple[Item, ...]:
    """Neighbours of one name, such as a fill and its outline, in one group."""
    merged: list[Item] = []
    for item in items:
        if isinstance(item, Group) and not item.items:
            continue
        last = merged[-1] if merged else None
        if isinstance(item, Group) and isinstance(last, Group) and item.name == last.name:
            both = [g.items if g[2:] == (1, None) else (g._replace(name=""),) for g in (last, item)]
            merged[-1] = Group(item.name, both[0] + both[1])
        else:
            merged.append(item)
    return tuple(merged)
