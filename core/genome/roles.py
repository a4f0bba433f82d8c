"""The labels by which the breeder recognises what a compiled or bred node is for."""

from enum import StrEnum

PAGE = "page"
"""The part that owns the whole drawing's frame and the outputs."""
BACKGROUND = "background"

GAUSSIAN_SCALE = 0.2
"""What an ellipse's Gaussians multiply u and v by. The smaller it is, the nearer a level set of
their sum is to an ellipse (here within 0.25% of a radius), and the more float32 noise shows."""

CHANNELS = {"grey": ("ink",), "rgb": ("red", "green", "blue")}

COAT_STRENGTH = " strength"
"""Follows a pattern's name in the label of the links into its coat."""
BEND_DEPTH = "depth of a bend"
"""Labels the link by which a bend displaces a coordinate."""
UNBENT = "unbent"
"""Labels the link that brings in a coordinate as it was before any bend."""


class Role(StrEnum):
    """What a node computes."""

    X = "x"
    Y = "y"
    BIAS = "bias"
    MIRROR = "mirror"
    PHASE = "phase"
    REPEAT = "repeat"
    TURN = "turn"
    GATE = "gate"
    U = "u"
    """Distance from an ellipse's centre along its width, in radii."""
    V = "v"
    """The same along its height."""
    GAUSSIAN = "gaussian"
    MASK = "mask"
    """1 inside an ellipse and 0 outside."""
    HOLE = "hole"
    """0 inside an ellipse and 1 outside."""
    VISIBLE = "visible"
    """How much of a coat of paint shows."""
    UNCOVERED = "uncovered"
    """How much is left for whatever lies beneath."""
    PATTERN = "pattern"
    """Grown by breeding, and free to take any value."""
    BEND = "bend"
    """Grown by breeding to displace a plane."""
    AURA = "aura"
    """Falls away from the whole figure."""
    COAT = "coat"
    """The share of a surface that a pattern paints."""
    REST = "rest"
    """The share that it leaves."""
    TONE = "tone"
    """A step from an imported picture to shares of paints."""
    MIX = "mix"
    """The share of the first of two unrelated parents."""
    SHARE = "share"
    """What shows of one parent's paint in a mix."""
