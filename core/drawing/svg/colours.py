"""CSS colours as sRGB paint."""

import math
from functools import lru_cache

import numpy as np
import tinycss2
from tinycss2 import color4

from ovule.core.drawing.model import Paint
from ovule.core.srgb import from_linear, to_linear

CLEAR = Paint(0.0, 0.0, 0.0, 0.0)

_LONGEST = 200
_FROM_XYZ = np.array(
    [[3.24097, -1.53738, -0.49861], [-0.96924, 1.87597, 0.04156], [0.05563, -0.20398, 1.05697]]
)
_FROM_XYZ_D50 = np.array(
    [[3.13414, -1.61739, -0.49066], [-0.97880, 1.91625, 0.03344], [0.07196, -0.22898, 1.40539]]
)
_FROM_P3 = np.array([[1.22494, -0.22494, 0], [-0.04206, 1.04206, 0], [-0.01964, -0.07864, 1.09827]])
# Each space, the space that tinycss2 can take it to, and the map from there to linear sRGB.
_TO_LINEAR = {
    "srgb-linear": ("srgb-linear", np.eye(3)),
    **dict.fromkeys(("oklab", "oklch", "xyz-d65"), ("xyz-d65", _FROM_XYZ)),
    **dict.fromkeys(("lab", "lch", "xyz-d50"), ("xyz-d50", _FROM_XYZ_D50)),
}


@lru_cache(maxsize=4096)
def _parsed(text: str) -> Paint | None:
    # SVG 1.1 lets a print colour follow the sRGB one.
    token = tinycss2.parse_one_component_value(text.partition("icc-color")[0], skip_comments=True)
    if token.type == "function" and token.lower_name == "light-dark":
        return _parsed(tinycss2.serialize(token.arguments[: token.arguments.index(",")]))
    parsed = color4.parse_color(token)
    if not isinstance(parsed, color4.Color):
        return None
    channels = [*_srgb(parsed), parsed.alpha]
    if not all(map(math.isfinite, channels)):
        return None
    return Paint(*(min(max(float(channel), 0.0), 1.0) for channel in channels))


def _srgb(parsed: "color4.Color") -> list[float]:
    if parsed.space == "display-p3":
        linear = _FROM_P3 @ [to_linear(level) for level in parsed.to("display-p3").coordinates]
    elif parsed.space in _TO_LINEAR:
        space, matrix = _TO_LINEAR[parsed.space]
        linear = matrix @ parsed.to(space).coordinates
    else:
        return list(parsed.to("srgb").coordinates)
    return [from_linear(light) for light in linear]


def colour(text: str) -> Paint | None:
    """None for text that is no colour. `light-dark()` gives its light colour."""
    try:
        return _parsed(text) if len(text) <= _LONGEST else None
    except (
        ValueError,
        ArithmeticError,
        NotImplementedError,
        LookupError,
        TypeError,
        AttributeError,
    ):
        # tinycss2 lets these out for malformed colour functions.
        return None


def faded(paint: Paint, opacity: float) -> Paint:
    return paint._replace(alpha=paint.alpha * opacity)


def over(top: Paint, bottom: Paint) -> Paint:
    """One paint laid on another."""
    if top.alpha == 1 or bottom.alpha == 0:
        return top
    alpha = 1 - (1 - top.alpha) * (1 - bottom.alpha)
    share = top.alpha / alpha if alpha else 0.0
    red, green, blue = (b + (t - b) * min(share, 1) for t, b in zip(top[:3], bottom, strict=False))
    return Paint(red, green, blue, alpha)
