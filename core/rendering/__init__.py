"""Genome → program → values and pixels.

`program` orders a genome's nodes. `interpreter` runs them on batches of points, with the
`functions` of vector `lanes`. `painting` walks a picture in tiles, `pruning` what cannot show in
each, and `pictures` shares that work out over the `pool`.
"""

from ovule.core.framing import View, size_of
from ovule.core.rendering.interpreter import evaluate
from ovule.core.rendering.pictures import (
    fitted_size,
    inputs_at,
    probe,
    render,
    render_many,
    sample,
)
from ovule.core.rendering.program import Program, prepare

__all__ = [
    "Program",
    "View",
    "evaluate",
    "fitted_size",
    "inputs_at",
    "prepare",
    "probe",
    "render",
    "render_many",
    "sample",
    "size_of",
]
