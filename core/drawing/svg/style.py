"""An element's computed style: inherited, with variables filled in, and read as typed values."""

import re
from collections.abc import Callable, Hashable
from typing import TypeVar
from xml.etree.ElementTree import Element

from ovule.core.drawing.model import BLACK, Paint
from ovule.core.drawing.svg import values
from ovule.core.drawing.svg.cascade import CSS_WIDE, INHERITED, Cascade
from ovule.core.drawing.svg.colours import colour
from ovule.core.drawing.svg.document import Budget, SvgDocument
from ovule.core.drawing.svg.report import ChangeReport, Departure
from ovule.core.drawing.svg.sheets import TOO_INTRICATE
from ovule.core.drawing.svg.values import Scale
from ovule.core.text import shortened

_T = TypeVar("_T")
# An atomic group, because early releases of Python 3.11 mismatch a possessive one.
_INNERMOST_VAR = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,((?>(?:[^()]|(?<!var)\([^()]*+\))*)))?\)")
_VAR_DEPTH = 16
_CHARACTERS = 20_000_000
_IN_FONT_SIZES = re.compile(rf"(?<![\d.]){values.NUMBER}(?:em|ex|ch)\b", re.IGNORECASE)
_INHERITED_LENGTHS = frozenset(
    ("stroke-width", "stroke-dasharray", "stroke-dashoffset", "letter-spacing", "word-spacing")
)
_ACROSS = {"x", "x1", "x2", "cx", "rx", "width"}
_DOWN = {"y", "y1", "y2", "cy", "ry", "height"}


class StyleSource:
    """What all the styles of one reading share."""

    def __init__(self, document: SvgDocument, size: tuple[float, float]) -> None:
        self.document = document
        self.report = ChangeReport()
        self.cascade = Cascade(document, size, self.report)
        self.characters = Budget(_CHARACTERS, TOO_INTRICATE)
        self._parents: dict[Element, Element] = {}

    def style_in_place(self, element: Element, scale: Scale) -> "Style":
        """The style of something that inherits from where it is defined, not where it is used."""
        if not self._parents:
            self._parents = {child: each for each in self.document.root.iter() for child in each}
        parent = self._parents.get(element)
        inherited = None if parent is None else self.style_in_place(parent, scale)
        return Style(self, element, inherited, scale)


class Style:
    def __init__(
        self, source: StyleSource, element: Element, parent: "Style | None", scale: Scale
    ) -> None:
        self.source, self.element, self.scale = source, element, scale
        above = parent._values if parent else {}
        declared = source.cascade.declared(element)
        source.characters.spend(20 + len(above) + sum(map(len, declared.values())))
        self._values: dict[str, str] = {
            name: value for name, value in above.items() if name in INHERITED or name[0] == "-"
        }
        self._values |= declared
        for name, value in declared.items():
            if "var(" in value:
                value = self._values[name] = self._substituted(value)
                if value.startswith("font:"):
                    value = self._values[name] = values.font_parts(value[5:]).get(name, "")
            word = value.lower()
            inherits = word in ("", "unset", "revert") or (name, word) == ("color", "currentcolor")
            if name in above and (word == "inherit" or (inherits and name in INHERITED)):
                self._values[name] = above[name]
            elif inherits or word in CSS_WIDE:
                del self._values[name]
        if parent and scale is not parent.scale:
            self.scale = Scale(*scale[:2], *parent.scale[2:])
        if declared:
            self._resolve_fonts(declared, above)

    def _resolve_fonts(self, declared: dict[str, str], above: dict[str, str]) -> None:
        """What is relative to a font is worked out where it is set, and inherited as a number."""
        if "font-size" in declared:
            scale = self.scale
            usual = values.FONT_SIZE if declared["font-size"] == "initial" else scale.font_size
            size = self.read("font-size", lambda text: values.font_size(text, scale), usual)
            self._values["font-size"] = str(size)
            self.scale = scale._replace(font_size=size)
            if self.element is self.source.document.root:
                self.scale = self.scale._replace(root_font_size=size)
        if "font-weight" in declared:
            old = float(above.get("font-weight", 400))
            usual = old if "font-weight" in self._values else 400
            weight = self.read("font-weight", lambda text: values.font_weight(text, old), usual)
            self._values["font-weight"] = str(weight)
        for name in _INHERITED_LENGTHS.intersection(declared, self._values):
            self._values[name] = _IN_FONT_SIZES.sub(self._in_pixels, self._values[name])

    def _in_pixels(self, length: re.Match[str]) -> str:
        self.source.characters.spend(40)
        return str(values.length(length[0], 0, self.scale))

    def child(self, element: Element, scale: Scale | None = None) -> "Style":
        return Style(self.source, element, self, scale or self.scale)

    def key(self) -> Hashable:
        """Equal for two showings of an element that come out the same."""
        return self.element, self.scale, frozenset(self._values.items())

    def text(self, name: str, default: str = "") -> str:
        return self._values.get(name, default)

    def word(self, name: str) -> str:
        return self._values.get(name, "").lower()

    def has(self, name: str) -> bool:
        """Whether a property that is off by default is on."""
        return self.word(name) not in ("", "none", "normal", "auto")

    def read(self, name: str, parse: Callable[[str], _T], default: _T) -> _T:
        """A value that cannot be parsed counts as absent, as in a browser, and is reported."""
        text = self._values.get(name)
        if text is None or text == "auto":
            return default
        try:
            return parse(text)
        except ValueError:
            self.source.report.add(Departure.UNREADABLE, f'{name}="{shortened(text)}"')
            return default

    def length(self, name: str, default: float = 0.0) -> float:
        scale = self.scale
        whole = (
            scale.width if name in _ACROSS else scale.height if name in _DOWN else scale.diagonal
        )
        return self.read(name, lambda text: values.length(text, whole, scale), default)

    def opacity(self, name: str = "opacity") -> float:
        return min(max(self.read(name, values.fraction, 1.0), 0.0), 1.0)

    def colour(self, text: str) -> Paint | None:
        if text.lower() == "currentcolor":
            return colour(self.text("color")) or BLACK
        return colour(text)

    def _substituted(self, value: str) -> str:
        """Empty where a variable is undefined or refers to itself."""

        def lookup(match: re.Match[str]) -> str:
            found = self._values.get(match[1]) or match[2] or "var("
            self.source.characters.spend(20 + len(found))
            return found

        for _ in range(_VAR_DEPTH):
            value, count = _INNERMOST_VAR.subn(lookup, value)
            if not count:
                break
        return "" if "var(" in value else value.strip()
