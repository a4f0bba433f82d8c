"""Edits of a bred picture. Each returns a new genome; docs/python.md describes them."""

from ovule.core.edit.adding import add, add_shapes
from ovule.core.edit.copying import set_copies
from ovule.core.edit.halos import refit_halo
from ovule.core.edit.looks import copy_look
from ovule.core.edit.moving import Location, locate, locate_each, move, scale, transform, turn
from ovule.core.edit.painting import paint, paint_at, paints_of, recolour
from ovule.core.edit.patterns import patterns_of, set_pattern
from ovule.core.edit.regions import add_region
from ovule.core.edit.stacking import duplicate, remove, reorder
from ovule.core.edit.symmetry import symmetrise

__all__ = [
    "Location",
    "add",
    "add_region",
    "add_shapes",
    "copy_look",
    "duplicate",
    "locate",
    "locate_each",
    "move",
    "paint",
    "paint_at",
    "paints_of",
    "patterns_of",
    "recolour",
    "refit_halo",
    "remove",
    "reorder",
    "scale",
    "set_copies",
    "set_pattern",
    "symmetrise",
    "transform",
    "turn",
]
