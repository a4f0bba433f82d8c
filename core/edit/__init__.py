"""Edits of a bred picture. Each returns a new genome; docs/editing.md describes them."""

from ovule.core.edit.copying import set_copies
from ovule.core.edit.moving import Location, locate, move, scale, transform, turn
from ovule.core.edit.stacking import duplicate, remove, reorder

__all__ = [
    "Location",
    "duplicate",
    "locate",
    "move",
    "remove",
    "reorder",
    "scale",
    "set_copies",
    "transform",
    "turn",
]
