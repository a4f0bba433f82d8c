"""A genome as its picture or, if it paints a substrate, as a graph."""

import math
from collections import defaultdict
from graphlib import TopologicalSorter
from random import Random

from ovule.core.framing import half_sides
from ovule.core.genome import Genome
from ovule.core.genome.graph import sources_of
from ovule.core.genome.model import PICTURE_INPUTS
from ovule.core.notebooks import svg
from ovule.core.rendering import render
from ovule.core.substrate.labels import label

_SIDE = 256
_COLUMN, _ROW, _TALLEST = 130, 30, 480
_MOST_LINKS = 500


def genome_png(genome: Genome) -> bytes | None:
    if genome.inputs != PICTURE_INPUTS:
        return None
    shares = half_sides(genome.aspect)
    width, height = [max(round(_SIDE * share), 1) for share in shares]
    return svg.png(render(genome, (width, height), samples=2))


def genome_svg(genome: Genome) -> str | None:
    if genome.inputs == PICTURE_INPUTS:
        return None
    columns, left = _columns(genome), 8 * svg.LETTER
    height = min(_ROW * max(map(len, columns)), _TALLEST)
    names = {node.id: str(node.activation) for node in genome.nodes}
    places, marks = {}, []
    for number, column in enumerate(columns):
        gap = height / len(column)
        for row, node in enumerate(column):
            at = places[node] = complex(left + number * _COLUMN, (row + 0.5) * gap)
            marks.append(svg.dot(at, min(5, gap / 2.5)))
            if not number:
                marks.append(svg.text(label(node), at - 9, "end"))
            elif gap >= _ROW:
                marks.append(svg.text(names[node], at - 13j))
    links = [link for link in genome.links if link.enabled]
    title = f"CPPN: {len(genome.nodes):,} nodes, {len(links):,} links"
    if len(links) > _MOST_LINKS:
        title += f", of which a sample of {_MOST_LINKS} is shown"
        links = Random(0).sample(links, _MOST_LINKS)
    strongest = max([abs(link.weight) for link in links], default=0.0) or 1.0
    lines = [
        svg.link(svg.across(places[it.source], places[it.target]), it.weight / strongest)
        for it in links
    ]
    width = 2 * left + (len(columns) - 1) * _COLUMN
    return svg.document(lines + marks, complex(width, height), title)


def _columns(genome: Genome) -> list[list[str]]:
    """The inputs, the hidden nodes by their distance from those, and the outputs."""
    sources, depths = sources_of(genome.links), dict.fromkeys(genome.inputs, 0)
    for node in TopologicalSorter({it.id: sources[it.id] for it in genome.nodes}).static_order():
        depths.setdefault(node, 1 + max([depths[each] for each in sources[node]], default=0))
    columns, outputs = defaultdict(list), set(genome.outputs)
    for node, depth in depths.items():
        columns[math.inf if node in outputs else depth].append(node)
    return [columns[depth] for depth in sorted(columns)]
