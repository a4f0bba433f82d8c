"""Colours as people type them."""

import re
from collections.abc import Iterable, Sequence
from numbers import Real

from ovule.core.errors import OvuleError
from ovule.core.palettes.built_in import BUILT_IN
from ovule.core.text import shortened

MOST_COLOURS = 256

_WORD = re.compile(r"[\w-]{1,20}\([^()]*\)|#?[^\s,;#\"'\[\]-]+|#")
_BARE_HEX = re.compile(r"[0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8}", re.IGNORECASE)


def parse_palette(colours: str | Iterable[str | Sequence[float]]) -> tuple[str, ...]:
    """From a built-in palette's name, or from CSS colours in a list or in one text.

    Hex needs no "#", and a list may hold three levels from 0 to 1 for a colour. Opacity is ignored,
    and so are repeats.
    """
    if isinstance(colours, str):
        colours = BUILT_IN.get(colours.strip().lower()) or _WORD.findall(colours)
    if not isinstance(colours, Iterable):
        raise OvuleError(f"a palette is a list of colours, not {shortened(repr(colours))}")
    palette = tuple(dict.fromkeys(map(_parsed, colours)))
    if not palette:
        raise OvuleError("the palette is empty; it needs at least one colour, such as #0b132b")
    if len(palette) > MOST_COLOURS:
        raise OvuleError(f"{len(palette):,} colours are past a palette's limit of {MOST_COLOURS}")
    return palette


def hex_of(rgb: Iterable[float]) -> str:
    """Of levels from 0 to 1, to which others are clipped."""
    return "#" + bytes(round(255 * min(max(level, 0), 1)) for level in rgb).hex()


def rgb_of(code: str) -> tuple[float, ...]:
    """The levels of "#rrggbb", from 0 to 1."""
    return tuple(level / 255 for level in bytes.fromhex(code[1:]))


def _parsed(given: object) -> str:
    # Only now: the command line's help lists the palettes, and should not wait for numpy.
    from ovule.core.drawing.svg.colours import colour

    advice = "write one like #f4d35e"
    if isinstance(given, str):
        text = given.strip()
        paint = colour(f"#{text}" if _BARE_HEX.fullmatch(text) else text)
        if paint and text.lower() != "transparent":
            return hex_of(paint[:3])
    elif isinstance(given, Iterable):
        levels = [float(each) if isinstance(each, Real) else -1.0 for each in given]
        if len(levels) == 3 and all(0 <= level <= 1 for level in levels):
            return hex_of(levels)
        advice = "give three levels from 0 to 1"
    raise OvuleError(f"{shortened(str(given))!r} is not a colour; {advice}")
