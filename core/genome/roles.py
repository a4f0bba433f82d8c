"""What a node is for. Roles never affect the picture; docs/formats.md lists them for users."""

from enum import StrEnum

PAGE = "page"
"""The part that owns the whole picture's frame and its outputs."""
BACKGROUND = "background"


class Role(StrEnum):
    """The values are the words of the file format."""

    FREE = ""
    """No job: imported, or added by plain NEAT."""

    # Where a part lies.
    X = "x"
    Y = "y"
    BIAS = "bias"
    """With X and Y, the frame of the page or of a module."""
    U = "u"
    V = "v"
    """A shape's frame, which spans about −1 to 1 across it."""
    UNBENT = "unbent"
    """A frame's coordinate before any bend."""
    BEND = "bend"
    DISTANCE = "distance"
    """The input `d`, with any bends."""
    POLAR = "polar"
    """A step towards `d` or `angle`, as a part that has been moved sees them."""
    BORROWED = "borrowed"
    """What one part read of another, kept as it was when that other was edited."""

    # Where its copies lie.
    MIRROR = "mirror"
    PHASE = "phase"
    REPEAT = "repeat"
    TURN = "turn"
    GATE = "gate"

    # Its edge.
    GAUSSIAN = "gaussian"
    """1 in a shape's middle, and falling towards its edge."""
    EDGE = "edge"
    """A step towards the mask or the depth of a shape of any form."""
    SYMMETRY = "symmetry"
    """Folds u or v, so that one half of such a shape gives the other."""
    DEPTH = "depth"
    """0 in such a shape's middle and 1 at its edge."""
    MASK = "mask"
    """1 inside a shape and 0 outside."""
    HOLE = "hole"
    """0 inside and 1 outside."""

    # The stack.
    VISIBLE = "visible"
    """How much of a surface shows."""
    UNCOVERED = "uncovered"
    """How much is left for whatever lies beneath."""
    GROUND = "ground"
    """How much of the background shows."""

    # Paint.
    PATTERN = "pattern"
    """Grown by breeding, and free to take any value."""
    AURA = "aura"
    """Falls away from the whole figure."""
    COAT = "coat"
    """The share of a surface that a pattern paints."""
    REST = "rest"
    """The share that it leaves."""
    RAMP = "ramp"
    """A step towards the shares of a gradient or of tiles."""
    TONE = "tone"
    """A step from a network's own outputs to shares of paints."""
    MIX = "mix"
    """Where one of two unrelated networks shows."""
    SHARE = "share"
    """What shows of one of several paints that fill a surface."""
    CHANNEL = "channel"
    """An output that mixes paints."""

    CLOCK = "clock"
    """In a frame of a loop, the share of it that has passed."""

    DIAGONAL = "diagonal"
    """In a substrate's CPPN, paints the mapping that hands a sheet on unchanged."""


FOLDING = frozenset((Role.MIRROR, Role.PHASE, Role.REPEAT, Role.TURN, Role.GATE))
"""The roles that make copies."""


class Pattern(StrEnum):
    """What a coat shows. The values are the words of the file format."""

    NONE = ""
    GRADIENT = "gradient"
    RIM = "rim"
    GLOW = "glow"
    STRIPES = "stripes"
    SCALES = "scales"
    DOTS = "dots"
    RINGS = "rings"
    VEINS = "veins"
    MARBLING = "marbling"
    RAYS = "rays"
    MOON = "moon"
    HILLS = "hills"
    HALO = "halo"
    ECHOES = "echoes"
    PATCH = "patch"
    """A region of a network with a colour of its own. The region's mask has this too."""
