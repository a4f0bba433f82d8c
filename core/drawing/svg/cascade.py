"""Which declarations reach an element: attributes, style sheets and `style`, in CSS's order."""

import re
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import cssselect2

from ovule.core.drawing.svg.colours import colour
from ovule.core.drawing.svg.document import XML_SPACE, Budget, SvgDocument
from ovule.core.drawing.svg.report import ChangeReport, Departure
from ovule.core.drawing.svg.sheets import TOO_INTRICATE, Rule, StyleSheets
from ovule.core.drawing.svg.values import FONT_PARTS, font_parts
from ovule.core.errors import OvuleError
from ovule.core.text import shortened


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_INHERITED_ATTRIBUTES = _names(
    """color fill fill-opacity fill-rule clip-rule stroke stroke-opacity stroke-width
    stroke-dasharray stroke-dashoffset stroke-linecap stroke-linejoin stroke-miterlimit
    paint-order visibility marker marker-start marker-mid marker-end
    color-interpolation color-interpolation-filters
    font-family font-weight font-style font-stretch font-variant text-anchor
    letter-spacing word-spacing dominant-baseline direction writing-mode"""
)
INHERITED = _INHERITED_ATTRIBUTES | _names(
    """font-kerning font-feature-settings font-variant-ligatures font-variant-caps
    text-transform white-space"""
)
_ATTRIBUTES = _INHERITED_ATTRIBUTES | _names(
    """display opacity overflow clip-path mask filter font-size transform transform-origin
    vector-effect stop-color stop-opacity x y width height cx cy r rx ry x1 y1 x2 y2 fx fy fr
    offset mask-type flood-color flood-opacity alignment-baseline baseline-shift
    text-decoration unicode-bidi"""
)
_UNAPPLIED = _names(
    """all backdrop-filter background-image clip font-size-adjust font-variation-settings
    mask-composite mask-mode offset-path outline outline-style perspective text-shadow zoom"""
)
"""These change what a browser draws. Properties that are in no list here do not."""
_PROPERTIES = (INHERITED | _ATTRIBUTES | _UNAPPLIED) | _names(
    """background background-color mix-blend-mode transform-box translate rotate scale d
    animation animation-name font"""
)
_SYNONYMS = {"mask-image": "mask", "text-decoration-line": "text-decoration"}
_NO_EFFECT = _names("none normal auto initial unset inherit 0")
CSS_WIDE = _names("inherit initial unset revert")
_PAINT_WORDS = re.compile(r"none|currentcolor|context-(fill|stroke)|url\(.*|.*var\(.*", re.I | re.S)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_DECLARATION = re.compile(r"""(?:[^;"'(]+|"[^"]*"?|'[^']*'?|\([^)]*\)?)+""")
_IMPORTANT = re.compile(r"!\s*important\s*$", re.IGNORECASE)
_NEVER_IN_A_PICTURE = re.compile(r":(-\w+-|hover|focus|active)|::(?!first-)")

_SELECTORS = 5_000
_STYLE_CHARACTERS = 12_000_000
_MATCHING_STEPS = 1_000_000


class _Block(NamedTuple):
    normal: dict[str, str]
    important: dict[str, str]


class Cascade:
    """The declarations for a document, shown on a light screen of `size` pixels."""

    def __init__(
        self, document: SvgDocument, size: tuple[float, float], report: ChangeReport
    ) -> None:
        self._report = report
        self._characters = Budget(_STYLE_CHARACTERS, TOO_INTRICATE)
        self._steps = Budget(_MATCHING_STEPS, TOO_INTRICATE)
        self._blocks: dict[str, _Block] = {}
        self._declared: dict[Element, dict[str, str]] = {}
        self._named: set[str] = set()
        self._matcher = cssselect2.Matcher()
        try:
            self.sheets = StyleSheets(document, size, report)
            self._add_rules()
        except (RecursionError, SyntaxError, MemoryError):
            # Selectors are compiled to Python, whose parser gives up on deep nesting.
            raise OvuleError(TOO_INTRICATE) from None
        self._wrappers = _metered(document.root, self._steps) if self._matcher.order else {}

    def declared(self, element: Element) -> dict[str, str]:
        """The winning value of each property that is set on the element itself."""
        if element not in self._declared:
            self._declared[element] = self._merged(element)
        return self._declared[element]

    def _merged(self, element: Element) -> dict[str, str]:
        values = {
            name: value.strip()
            for name, value in element.attrib.items()
            if name in _ATTRIBUTES and self._usable(name, value.strip())
        }
        if space := element.get(XML_SPACE):
            values["white-space"] = "pre" if space == "preserve" else "normal"
        matched = self._matched(element) if self._wrappers else []
        if not matched and "style" not in element.attrib:
            return values
        own = self._block(element.get("style", ""))
        for _, block in sorted(matched, key=lambda match: match[0]):
            values |= block.normal
        values |= own.normal
        # Among important declarations, the earlier layer wins.
        for _, block in sorted(matched, key=lambda match: match[0], reverse=True):
            values |= block.important
        values |= own.important
        for name in sorted(_UNAPPLIED.intersection(values)):
            if (value := values.pop(name)).lower() not in _NO_EFFECT:
                self._name(f"{name}: {value}")
        return values

    def _matched(self, element: Element) -> list[tuple[tuple[float, ...], _Block]]:
        """Each block that applies and its layer, from the least specific up."""
        try:
            matches = self._matcher.match(self._wrappers[element])
        except RecursionError:
            raise OvuleError(TOO_INTRICATE) from None
        matched = []
        for _, _, pseudo, (rule, block) in matches:
            self._steps.spend(1 + (len(block.normal) + len(block.important)) // 8)
            if pseudo in ("first-letter", "first-line") and element.tag == "text":
                self._name(rule.selectors)
            elif pseudo is None and rule.obstacle:
                self._name(rule.obstacle)
            elif pseudo is None:
                matched.append((rule.layer, block))
        return matched

    def _name(self, unapplied: str) -> None:
        if (label := shortened(unapplied)) not in self._named:
            self._named.add(label)
            self._report.add(Departure.STYLE, label)

    def _block(self, text: str) -> _Block:
        if text not in self._blocks:
            self._characters.spend(len(text) + 4 * text.count(";"))
            block = _Block({}, {})
            # tinycss2 is some 30 times slower at this, and editors style every element.
            for declaration in _DECLARATION.findall(_COMMENT.sub("", text)):
                name, _, value = declaration.partition(":")
                name = name.strip()
                if not (custom := name.startswith("--")):
                    name = name.lower().removeprefix("-webkit-")
                    name = _SYNONYMS.get(name, name)
                if custom or name in _PROPERTIES:
                    value, important = _IMPORTANT.subn("", value)
                    if self._usable(name, value := value.strip()):
                        block[important].update(self._longhands(name, value))
            self._blocks[text] = block
        return self._blocks[text]

    def _longhands(self, name: str, value: str) -> dict[str, str]:
        if name == "marker":
            return dict.fromkeys(("marker", "marker-start", "marker-mid", "marker-end"), value)
        if name != "font":
            return {name: value}
        if value.lower() in CSS_WIDE:
            return dict.fromkeys(FONT_PARTS, value)
        if "var(" in value:  # It is taken apart once its variables are known.
            return dict.fromkeys(FONT_PARTS, f"font:{value}")
        if not (parts := font_parts(value)):
            self._report.add(Departure.UNREADABLE, f'font="{shortened(value)}"')
        return parts

    def _usable(self, name: str, value: str) -> bool:
        """A bad colour gives way to an earlier one, which is how editors write fallbacks."""
        is_paint = name in ("fill", "stroke", "color", "stop-color", "flood-color")
        if value in ("", "revert-layer"):
            return False
        if is_paint and not (
            colour(value) or value.lower() in CSS_WIDE or _PAINT_WORDS.fullmatch(value)
        ):
            self._report.add(Departure.UNREADABLE, f'{name}="{shortened(value)}"')
            return False
        return True

    def _add_rules(self) -> None:
        count = Budget(_SELECTORS, TOO_INTRICATE)
        for rule in self.sheets.rules:
            if any(block := self._block(rule.declarations)):
                count.spend(1 + rule.selectors.count(",") + len(rule.selectors) // 100)
                for selector in self._compiled(rule):
                    self._matcher.add_selector(selector, (rule, block))

    def _compiled(self, rule: Rule) -> list[Any]:
        try:
            return list(cssselect2.compile_selector_list(rule.selectors, self.sheets.namespaces))
        except (
            cssselect2.SelectorError,
            NotImplementedError,
            StopIteration,
            AttributeError,
            TypeError,
        ):
            # As in a browser, a rule with a bad selector is void.
            if not all(map(_NEVER_IN_A_PICTURE.search, rule.selectors.split(","))):
                self._name(rule.selectors)
            return []


def _metered(root: Element, steps: Budget) -> dict[Element, Any]:
    """A short selector can backtrack for years, so every look it takes at an element is counted."""

    class Metered(cssselect2.ElementWrapper):  # type: ignore[misc]
        def __getattribute__(self, name: str) -> Any:
            value = object.__getattribute__(self, name)
            steps.spend(1 + len(value) // 16 if isinstance(value, tuple | list | str) else 1)
            return value

    wrappers = {}
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        wrappers[wrapper.etree_element] = wrapper
    for wrapper in wrappers.values():
        wrapper.__class__ = Metered
    steps.spend(-20 * len(wrappers))
    return wrappers
