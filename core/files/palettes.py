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
_COMMENT = re.compile(r"^;.*|(//|#\s|#$).*")
_WORD = re.compile(r"(#|0x|)(\w+)")
_HEX = re.compile(r"[0-9a-f]{6}([0-9a-f]{2})?")

_Line = tuple[int, str]


def read_palette(path: AnyPath) -> tuple[str, ...]:
    """The colours of a `.gpl` or `.hex` file in its order, or a picture's main ones."""
    suffix = suffix_among(path, *_SUFFIXES)
    with blaming(path):
        data = read_limited(path)
        if suffix in suffixes.PICTURES:
            # Only now: it needs numba.
            from ovule.core.palettes.pictures import colours_in

            return colours_in(picture_from(data, by_area=True))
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
    found = [each for number, line in lines for each in _hex_colours(number, line)]
    # Paint.NET and Android put the alpha first, and CSS last. Most of a palette is opaque.
    long = [code for _, code in found if len(code) == 8]
    first, last = (sum(code[at : at + 2] == "ff" for code in long) for at in (0, 6))
    is_first = first > last or (first == last and all(mark != "#" for mark, _ in found))
    codes = [code[2:] + code[:2] if is_first and len(code) == 8 else code for _, code in found]
    return [code for code in codes if code[6:] != "00"]


def _hex_colours(number: int, line: str) -> list[tuple[str, str]]:
    """A line's colours, each with its "#" or "0x". Other words are their names."""
    words = _WORD.findall(_COMMENT.sub("", line.lower()))
    is_plain = all(_HEX.fullmatch(word) for _, word in words)
    colours, is_mistyped = list[tuple[str, str]](), False
    for mark, word in words:
        has_digit, strange = bool(re.search(r"\d", word)), len(re.findall("[^0-9a-f]", word))
        is_full = _HEX.fullmatch(word) and (mark or is_plain or has_digit or not colours)
        if is_full or (len(word) == 3 and not strange and (mark or len(words) == 1)):
            colours.append((mark, word))
        elif has_digit and (mark or (len(word) >= 5 and strange <= 1)):
            is_mistyped = True
    if is_mistyped or (words and not colours and not line.startswith("#")):
        raise _not_a_colour(number, line, "a colour like f4d35e")
    return colours


def _not_a_colour(number: int, line: str, wanted: str) -> OvuleError:
    return OvuleError(f"line {number} should be {wanted}, not {shortened(line)!r}")
