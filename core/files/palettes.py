"""Reading a palette from a GIMP palette, a list of hex colours or a picture."""

import re
from pathlib import Path

from ovule.core.errors import OvuleError
from ovule.core.files import suffixes
from ovule.core.files.disk import AnyPath, blaming, read_limited, suffix_among
from ovule.core.files.photos import picture_from
from ovule.core.palettes import BUILT_IN, parse_palette
from ovule.core.text import decoded, shortened

_SUFFIXES = suffixes.PALETTE + suffixes.PICTURES
_GIMP_HEADER = re.compile(r"gimp\s+palette|#|(name|columns|channels)\s*:", re.IGNORECASE)
_GIMP_LEVELS = re.compile(r"(\d{1,3})\s+(\d{1,3})\s+(\d{1,3})(?:\s+|$)(\d*)")
_HEX = re.compile(r"[\s,;\"']*(#|0x|)([0-9a-f]{8}|[0-9a-f]{6}|[0-9a-f]{3})\b", re.IGNORECASE)
_COMMENT = re.compile(r";|//|#(?![0-9a-f]{3,}[0-9a-z]?\b)", re.IGNORECASE)
_NAME = re.compile(r"[\s,;\"']*$|[\s,;:\"']+(?!#?\w*\d\w*\d)|\s*(;|//|#\s)")
"""What may follow a line's colours: nothing, a comment, or words that are no mistyped colour."""

_Line = tuple[int, str]


def read_palette(path: AnyPath) -> tuple[str, ...]:
    """The colours of a `.gpl` or `.hex` file in its order, or a picture's main ones."""
    suffix = suffix_among(path, *_SUFFIXES)
    with blaming(path):
        data = read_limited(path)
        if suffix in suffixes.PICTURES:
            # Only now: it needs numba.
            from ovule.core.palettes.pictures import colours_in

            return colours_in(picture_from(data))
        numbered = enumerate(map(str.strip, decoded(data).splitlines()), 1)
        lines = [(number, line) for number, line in numbered if line]
        return parse_palette(_gimp(lines) if suffix == ".gpl" else _hex_list(lines))


def palette_from(text: str) -> tuple[str, ...]:
    """From a file's name, a built-in palette's name, or colours."""
    if Path(text).suffix[1:2].isalpha():
        return read_palette(text)
    try:
        return parse_palette(text)
    except OvuleError:
        if not text.isalpha():
            raise
        known = ", ".join(BUILT_IN)
        raise OvuleError(f"{shortened(text)!r} is no colour, nor one of {known}") from None


def _gimp(lines: list[_Line]) -> list[str]:
    """Aseprite adds an alpha after "Channels: RGBA", and its clear entry is no colour."""
    has_alpha = any(re.fullmatch(r"channels\s*:\s*rgba", line.lower()) for _, line in lines)
    colours = []
    for number, line in lines:
        if _GIMP_HEADER.match(line):
            continue
        match = _GIMP_LEVELS.match(line)
        if not match or max(levels := [int(each) for each in match.groups()[:3]]) > 255:
            raise _not_a_colour(number, line, "red, green and blue from 0 to 255")
        if not has_alpha or match[4] != "0":
            colours.append(bytes(levels).hex())
    return colours


def _hex_list(lines: list[_Line]) -> list[str]:
    found = []
    for number, line in lines:
        if _COMMENT.match(line):
            continue
        at = 0
        while match := _HEX.match(line, at):
            found.append((match[1], match[2].lower()))
            at = match.end()
        if not at or not _NAME.match(line, at):
            raise _not_a_colour(number, line, "a colour like f4d35e")
    # Paint.NET and Android put the alpha first, and CSS last. Most of a palette is opaque.
    long = [code for _, code in found if len(code) == 8]
    first, last = (sum(code[at : at + 2] == "ff" for code in long) for at in (0, 6))
    is_first = first > last or (first == last and all(mark != "#" for mark, _ in found))
    codes = [code[2:] + code[:2] if is_first and len(code) == 8 else code for _, code in found]
    return [code for code in codes if code[6:] != "00"]


def _not_a_colour(number: int, line: str, wanted: str) -> OvuleError:
    return OvuleError(f"line {number} should be {wanted}, not {shortened(line)!r}")
