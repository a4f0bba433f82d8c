"""The characters of a <text>, each with its style, its font and the position that it asks for."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import NamedTuple

from ovule.core import limits
from ovule.core.drawing import fonts
from ovule.core.drawing.fonts import Font, Look
from ovule.core.drawing.svg import values
from ovule.core.drawing.svg.document import Budget
from ovule.core.drawing.svg.report import Departure
from ovule.core.drawing.svg.style import Style, StyleSource
from ovule.core.text import shortened

_TOO_MANY = f"its text has more than {limits.LETTERS:,} letters, the limit; remove some"
_CHARACTERS = 200 * limits.LETTERS
_SPANS = "tspan", "textPath", "a"
_SPACES = str.maketrans("\t\r\n", "   ")
_FAMILY = re.compile(r"""\s*("[^"]*"|'[^']*'|[^,]+)""")
_FEATURE = re.compile(r"""["']([a-z0-9]{4})["']\s*(on|off|\d{1,4})?""")
_FAMILIES_TRIED = 20
_SMALL_CAPITAL = 0.7
_LINES = "underline", "overline", "line-through"
NO_LIGATURES = dict.fromkeys(("liga", "clig"), 0)


class Span(NamedTuple):
    """What the characters of one element share."""

    style: Style
    look: Look
    fonts: list[Font]  # the first is the one asked for, or what stands in for it
    features: dict[str, int]
    rise: float
    lines: frozenset[str]  # of text-decoration
    baseline: str
    path: Style | None  # the <textPath> that it is in
    fitted: Style | None  # the element whose textLength it helps to fill


@dataclass
class Letter:
    text: str
    span: Span
    font: Font
    size: float
    place: dict[str, float] = field(default_factory=dict)  # x, y, dx, dy and rotate, if given


class LetterReader:
    """Reads only so many letters in all."""

    def __init__(self, source: StyleSource) -> None:
        self._source = source
        self._letters = Budget(limits.LETTERS, _TOO_MANY)
        self._characters = Budget(_CHARACTERS, _TOO_MANY)

    def read(self, style: Style) -> list[Letter]:
        letters: list[Letter] = []
        self._add(self._span(style, None), letters)
        if letters and letters[-1].text == " " and not _keeps_spaces(letters[-1].span.style):
            letters.pop()
        return letters

    def substitutions(self, letters: list[Letter]) -> list[tuple[Departure, str]]:
        letters = [each for each in letters if each.size and not each.text.isspace()]
        notes = []
        borrowed: dict[str, dict[str, None]] = {}
        for letter in letters:
            if letter.font is not letter.span.fonts[0]:
                borrowed.setdefault(letter.font.family, {})[letter.text] = None
        for family, texts in borrowed.items():
            notes.append((Departure.BORROWED, f"“{shortened(''.join(texts))}” (set in {family})"))
        for span in {id(each.span): each.span for each in letters}.values():
            wanted = _families(span.style)[0]
            if not fonts.font_named(wanted, span.look):
                embedded = wanted.casefold() in self._source.cascade.sheets.embedded_fonts
                cause = Departure.EMBEDDED_FONT if embedded else Departure.FONT
                notes.append((cause, f"{shortened(wanted)} (set in {span.fonts[0].family})"))
        return list(dict.fromkeys(notes))

    def _add(self, span: Span, letters: list[Letter]) -> None:
        style, first = span.style, len(letters)
        self._append(style.element.text, span, letters)
        for child in style.element:
            self._characters.spend(100)
            if child.tag in _SPANS and (inner := style.child(child)).word("display") != "none":
                self._add(self._span(inner, span), letters)
            self._append(child.tail, span, letters)
        for name in ("x", "y", "dx", "dy", "rotate"):
            if text := style.element.get(name, "").strip():
                self._characters.spend(5 * len(text))
                numbers = _numbers(style, name, text)
                # The last turn holds for the remaining letters. Inner elements have come first.
                rest = repeat(numbers[-1]) if numbers and name == "rotate" else ()
                for letter, number in zip(letters[first:], chain(numbers, rest), strict=False):
                    letter.place.setdefault(name, number)

    def _append(self, text: str | None, span: Span, letters: list[Letter]) -> None:
        if not text:
            return
        style = span.style
        self._characters.spend(len(text))
        text, previous = text.translate(_SPACES), letters[-1].text if letters else " "
        if not _keeps_spaces(style):
            text = re.sub(" +", " ", text).removeprefix(" " * (previous == " "))
        self._letters.spend(len(text))
        match style.word("text-transform"):
            case "uppercase":
                text = text.upper()
            case "lowercase":
                text = text.lower()
            case "capitalize":
                text = re.sub(r"(?<=\s)\w", lambda first: first[0].upper(), previous + text)[1:]
        small = "small-caps" in style.word("font-variant") + style.word("font-variant-caps")
        for each in text:
            size = style.scale.font_size
            if small and each.islower():
                each, size = each.upper()[0], size * _SMALL_CAPITAL
            letters.append(Letter(each, span, _font_for(each, span, letters), size))

    def _span(self, style: Style, outer: Span | None) -> Span:
        look = Look(
            float(style.text("font-weight", "400")),
            style.read("font-stretch", _width, 100.0),
            style.word("font-style").startswith(("italic", "oblique")),
        )
        self._characters.spend(len(style.text("font-family")) // 20)
        found = _fonts(_families(style), look)
        lines = frozenset(line for line in _LINES if line in style.word("text-decoration"))
        baseline = style.word("alignment-baseline").replace("auto", "")
        span = Span(
            style,
            look,
            found,
            _features(style),
            _rise(style, outer),
            lines | (outer.lines if outer else lines),
            baseline or style.word("dominant-baseline"),
            outer and outer.path,
            outer and outer.fitted,
        )
        if style.element.tag == "textPath":
            span = span._replace(path=style)
        return span._replace(fitted=style) if "textLength" in style.element.attrib else span


def _keeps_spaces(style: Style) -> bool:
    return style.word("white-space") in ("pre", "pre-wrap", "break-spaces")


def _numbers(style: Style, name: str, text: str) -> list[float]:
    scale = style.scale
    whole = scale.width if "x" in name else scale.height
    try:
        return [values.length(word, whole, scale) for word in values.words(text)]
    except ValueError:
        style.source.report.add(Departure.UNREADABLE, f'{name}="{shortened(text)}"')
        return []


def _width(text: str) -> float:
    return values.FONT_WIDTHS.get(text.lower()) or 100 * values.fraction(text)


def _families(style: Style) -> list[str]:
    names = (name.strip().strip("\"'") for name in _FAMILY.findall(style.text("font-family")[:999]))
    return [name for name in names if name][:_FAMILIES_TRIED] or ["serif"]


def _fonts(families: list[str], look: Look) -> list[Font]:
    found = (fonts.font_named(each, look) or fonts.font_as_wide_as(each, look) for each in families)
    return [font for font in found if font] or [fonts.font_like(families[0], look)]


def _font_for(text: str, span: Span, before: list[Letter]) -> Font:
    # Accents and joiners stay with their letter, or they could not be placed on it.
    kind = unicodedata.category(text)
    if before and (kind == "Cf" or (kind[0] == "M" and before[-1].font.has(text))):
        return before[-1].font
    listed = next((font for font in span.fonts if font.has(text)), None)
    return listed or fonts.font_with(text, span.look) or span.fonts[0]


def _features(style: Style) -> dict[str, int]:
    features = {"kern": 0} if style.word("font-kerning") == "none" else {}
    if style.word("font-variant-ligatures") in ("none", "no-common-ligatures"):
        features |= NO_LIGATURES
    for tag, value in _FEATURE.findall(style.text("font-feature-settings")[:999]):
        features[tag] = int(value) if value.isdigit() else value != "off"
    return features


def _rise(style: Style, outer: Span | None) -> float:
    if outer is None:
        return 0.0
    font, size = outer.fonts[0], style.scale.font_size
    half = size * (font.metric("horizontal_ascender") - font.metric("horizontal_descender")) / 2
    named = {"baseline": 0.0, "super": half, "sub": -half}

    def parse(text: str) -> float:
        return named[text] if text in named else values.length(text, size, style.scale)

    return outer.rise + style.read("baseline-shift", parse, 0.0)
