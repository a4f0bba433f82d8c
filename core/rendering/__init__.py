"""Genome → program → values and pixels.

`program` orders a genome's nodes, and `merging` puts siblings on one `tape`. `interpreter` runs it
on batches of points, with the `functions` of vector `lanes`. `painting` walks pictures in tiles,
and saves work by `pruning`, `fitting` and `mirroring`. `jobs` shares it out over the `pool`.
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
