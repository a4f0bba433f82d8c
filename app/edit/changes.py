"""What each gesture does to the picture. These run on a worker, and act on the selection."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from ovule.app.edit.state import KEPT, VARIED, State, leading
from ovule.core import edit
from ovule.core.drawing import Drawing, Oval, Paint, Shape
from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import shapes_in
from ovule.core.drawing.outlines import Matrix
from ovule.core.edit.rigid import Piece
from ovule.core.genome import Genome, Part
from ovule.core.genome.lookup import with_members
from ovule.core.genome.roles import BACKGROUND
from ovule.core.parts.structure import Structure


class Edit(NamedTuple):
    """A change that is yet to be worked out."""

    apply: Callable[[State], Genome]
    frame: Oval | None = None
    """Where it takes the handles."""


def on_picture(change: Callable[..., Genome], *arguments: Any) -> Edit:
    return Edit(lambda state: change(state.genome, *arguments))


def on_parts(change: Callable[..., Genome], *arguments: Any) -> Edit:
    """For a change that takes along what is attached to a part, or is in its module."""

    def apply(state: State) -> Genome:
        genome = state.genome
        regions = state.selection & with_members(genome, [KEPT, VARIED])
        # A ground is passed over, unless it is alone and so is refused.
        names = {*state.placed, *regions} or state.selection
        return change(genome, names, *arguments) if names else genome

    return Edit(apply)


def with_copies(**copies: Any) -> Edit:
    """Parts that have none yet, and hang from the same part, are copied as one."""

    def apply(state: State) -> Genome:
        genome, groups = state.genome, defaultdict(list)
        anchors = {part.name: part.attached_to for part in genome.parts}
        for name in leading(genome, state.placed):
            has_copies = len(state.placed[name].location.copies) > 1
            groups[name if has_copies else "", anchors[name]].append(name)
        for names in groups.values():
            genome = edit.set_copies(genome, names, **copies)
        return genome

    return Edit(apply)


def on_each(change: Callable[[Genome, str], Genome]) -> Edit:
    return Edit(lambda state: reduce(change, sorted(state.selection), state.genome))


def transforming(matrix: Matrix) -> Edit:
    """The copies that have the handles follow `matrix`, and the others follow them."""

    def apply(state: State) -> Genome:
        genome = state.genome
        if state.moves_as_one:
            return _piece(genome, frozenset(state.placed)).moved(matrix)
        for name in leading(genome, state.placed):
            copy = state.placed[name].matrix
            genome = edit.transform(genome, name, np.linalg.inv(copy) @ matrix @ copy)
        return genome

    return Edit(apply)


@lru_cache(maxsize=1)
def _piece(genome: Genome, names: frozenset[str]) -> Piece:
    return Piece(genome, Structure(genome).with_attached(with_members(genome, names)))


def reframing(before: Oval, after: Oval) -> Edit:
    if before == after:
        return Edit(lambda state: state.genome, after)
    return transforming(matrix_of(after) @ np.linalg.inv(matrix_of(before)))._replace(frame=after)


def recolouring(colour: Paint) -> Edit:
    def apply(state: State) -> Genome:
        if state.paint is None or np.allclose(state.paint.rgb, colour[:3], atol=0.5 / 255):
            return state.genome
        return edit.recolour(state.genome, state.paint, colour[:3])

    return Edit(apply)


def adding(drawn: Drawing, region: str = "") -> Edit:
    """The shapes as new parts or, given its name, as a region."""
    if region:
        return on_picture(_with_stroke, shapes_in(drawn.items)[-1], region)
    return on_picture(edit.add_shapes, drawn.items)


def _with_stroke(genome: Genome, stroke: Shape, region: str) -> Genome:
    """A region's strokes are one module, so that one name locks or varies them all."""
    known = {part.name for part in genome.parts} | {BACKGROUND}
    genome = edit.add_region(genome, stroke, f"{region} 1")
    parts = [each if each.name in known else replace(each, module=region) for each in genome.parts]
    return replace(genome, parts=(*parts, *[Part(region)] * (region not in known)))
