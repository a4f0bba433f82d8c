"""Pictures in motion: every frame is a genome of its own.

`morphs` paces the way between pictures, which `blending` finds for networks and `travelling` for
unrelated drawings; both move `ellipses` as shapes, and `detours` stand in where a blend would
flicker. `swaying` loops one picture: the `limbs` of its `skeleton` and its `protrusions` get
`warps`, its patterns are set `flowing`, and all run by `clockwork`.
docs/method.md has an outline.
"""

from ovule.core.animation.morphs import morph
from ovule.core.animation.swaying import sway

__all__ = ["morph", "sway"]
