"""The styles, and the kinds of pattern that can be banned, by name. It is quick to import."""

from collections.abc import Iterable
from typing import NamedTuple

from ovule.core.errors import OvuleError
from ovule.core.genome.roles import Pattern


class Choice(NamedTuple):
    """A name, and how a menu shows it."""

    name: str
    title: str
    description: str


def _choices(descriptions: dict[str, str]) -> dict[str, Choice]:
    return {
        str(name): Choice(str(name), name.replace("-", " ").capitalize(), description)
        for name, description in descriptions.items()
    }


ORNAMENT = "ornament"

STYLES = _choices(
    {
        "ink": "Pen outlines and hatching over pale tints",
        "woodcut": "Heavy black lines and gouged strokes",
        "watercolour": "Uneven washes that pool at their edges",
        "stained-glass": "Glowing panes between lines of lead",
        "cut-paper": "Flat sheets in layers that cast shadows",
        "glossy": "Lit, sculpted volume with highlights",
        ORNAMENT: "Bright stripes, dots and scales, with scenery behind",
    }
)

PATTERNS = _choices(
    {
        Pattern.STRIPES: "Bands and chevrons",
        Pattern.DOTS: "Rows of spots",
        Pattern.SCALES: "Rows of scales or waves",
        Pattern.RINGS: "Eyespots and concentric rings",
        Pattern.VEINS: "Fine lines that fan out",
        Pattern.MARBLING: "Waves that bend one another",
        Pattern.GRADIENT: "A fade into a second colour",
        Pattern.RIM: "A second colour along the edge",
        Pattern.GLOW: "A soft patch of light",
        Pattern.HATCHING: "Shading with pen strokes",
        Pattern.STIPPLE: "Shading with dots of ink",
        Pattern.SHADOW: "Shadows that parts cast",
    }
)
"""Kinds of pattern on parts. Some also turn up on the background."""

BACKGROUNDS = _choices(
    {
        Pattern.RAYS: "A sunburst",
        Pattern.MOON: "A disc or a ring behind the figure",
        Pattern.HILLS: "A rolling horizon",
        Pattern.HALO: "Light round the figure",
        Pattern.ECHOES: "Lines that follow the figure's outline",
    }
)

BANNABLE = STYLES | PATTERNS | BACKGROUNDS


def check_style(style: str | None, ban: Iterable[str] = ()) -> None:
    if style is not None and style not in list(STYLES):
        raise OvuleError(f"there is no style called {style!r}; there are {', '.join(STYLES)}")
    for name in ban:
        if name not in list(BANNABLE):
            raise OvuleError(f"{name!r} cannot be banned; these can: {', '.join(BANNABLE)}")
        if name == style:
            raise OvuleError(f"the style {style} is both asked for and banned")
