"""Which declarations reach an element: attributes, style sheets and `style`, in CSS's order."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from ovule.core.drawing.svg.colours import colour
from ovule.core.drawing.svg.document import Budget
from ovule.core.drawing.svg.report import ChangeReport, Departure
from ovule.core.errors import OvuleError
from ovule.core.text import shortened

INHERITED = frozenset(
    """color fill fill-opacity fill-rule clip-rule stroke stroke-opacity stroke-width
    stroke-dasharray stroke-dashoffset stroke-linecap stroke-linejoin stroke-miterlimit
    paint-order visibility marker marker-start marker-mid marker-end
    color-interpolation color-interpolation-filters
    font-family font-weight font-style font-stretch font-variant font-kerning text-anchor
    letter-spacing word-spacing dominant-baseline direction writing-mode""".split()  # noqa: SIM905
)
_ATTRIBUTES = INHERITED | frozenset(
    """display opacity overflow clip-path mask filter font-size transform transform-origin
    vector-effect stop-color stop-opacity x y width height cx cy r rx ry x1 y1 x2 y2 fx fy fr
    offset mask-type flood-color flood-opacity alignment-baseline baseline-shift
    text-decoration unicode-bidi""".split()  # noqa: SIM905
)
_PROPERTIES = _ATTRIBUTES | frozenset(
    """background background-color mix-blend-mode transform-box translate rotate scale d
    animation animation-name""".split()  # noqa: SIM905
)
_PAINT_WORDS = re.compile(
    r"none|inherit|initial|unset|currentcolor|context-(fill|stroke)|url\(.*|.*var\(.*", re.I | re.S
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_EMBEDDED_FILE = re.compile(r"data:[\w/+.=;-]{0,80};base64,[\w+/=]*")
_IMPORTANT = re.compile(r"!\s*important\s*$", re.IGNORECASE)
_MEDIA_SIZE = re.compile(r"\((min|max)-(width|height):([\d]{1,9})(?:px)?\)")
_MEDIA_TRUTHS = {"", "all", "screen", "(color)", "(prefers-color-scheme:light)"}

TOO_INTRICATE = "its styles are past the limit of what Ovule reads; save it as plain SVG"
_SHEET_CHARACTERS = 300_000
_SELECTORS = 5_000
_STYLE_CHARACTERS = 12_000_000
_MATCHING_STEPS = 1_000_000

_Block = tuple[dict[str, str], dict[str, str]]  # the normal declarations, and the important ones


class Cascade:
    """The declarations for a document, shown on a light screen of `size` pixels."""

    def __init__(self, root: Element, size: tuple[float, float], report: ChangeReport) -> None:
        self._report = report
        self._size = dict(zip(("width", "height"), size, strict=True))
        self._characters = Budget(_STYLE_CHARACTERS, TOO_INTRICATE)
        self._steps = Budget(_MATCHING_STEPS, TOO_INTRICATE)
        self._blocks: dict[str, _Block] = {}
        self._declared: dict[Element, dict[str, str]] = {}
        self._matcher = cssselect2.Matcher()
        self._wrappers: dict[Element, Any] = {}
        try:
            self._load_sheets(root)
        except (RecursionError, SyntaxError, MemoryError):
            # Selectors are compiled to Python, whose parser gives up on deep nesting.
            raise OvuleError(TOO_INTRICATE) from None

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
        blocks = []
        if self._wrappers:
            try:
                matches = self._matcher.match(self._wrappers[element])
            except RecursionError:
                raise OvuleError(TOO_INTRICATE) from None
            blocks = [block for _, _, pseudo, block in matches if pseudo is None]
            self._steps.spend(sum(1 + (len(a) + len(b)) // 8 for a, b in blocks))
        if "style" in element.attrib:
            blocks.append(self._block(element.attrib["style"]))
        for rank in (0, 1):
            for block in blocks:
                values |= block[rank]
        return values

    def _block(self, text: str) -> _Block:
        if text not in self._blocks:
            self._characters.spend(len(text) + 4 * text.count(";"))
            block: _Block = {}, {}
            # tinycss2 is some 30 times slower at this, and editors style every element.
            for declaration in _COMMENT.sub("", text).split(";"):
                name, _, value = declaration.partition(":")
                name = name.strip()
                custom = name.startswith("--")
                if custom or (name := name.lower()) in _PROPERTIES:
                    value, important = _IMPORTANT.subn("", value)
                    if self._usable(name, value := value.strip()):
                        block[important][name] = value
            self._blocks[text] = block
        return self._blocks[text]

    def _usable(self, name: str, value: str) -> bool:
        """A bad colour gives way to an earlier one, which is how editors write fallbacks."""
        is_paint = name in ("fill", "stroke", "color", "stop-color", "flood-color")
        if value and is_paint and not (_PAINT_WORDS.fullmatch(value) or colour(value)):
            self._report.add(Departure.UNREADABLE, f'{name}="{shortened(value)}"')
            return False
        return bool(value)

    def _load_sheets(self, root: Element) -> None:
        sheets = [
            _EMBEDDED_FILE.sub("", "".join(style.itertext()))
            for style in root.iter("style")
            if self._shows(style.get("media", ""))
        ]
        Budget(_SHEET_CHARACTERS, TOO_INTRICATE).spend(sum(map(len, sheets)))
        selectors = Budget(_SELECTORS, TOO_INTRICATE)
        for sheet in sheets:
            for rule in self._rules(tinycss2.parse_stylesheet(sheet, True, True)):
                block = self._block(tinycss2.serialize(rule.content))
                if any(block):
                    selectors.spend(1 + rule.prelude.count(","))
                    for selector in _compiled(rule.prelude):
                        self._matcher.add_selector(selector, block)
        if self._matcher.order:
            self._wrappers = _metered_wrappers(root, self._steps)

    def _rules(self, rules: list[Any]) -> Iterator[Any]:
        for rule in rules:
            if rule.type == "qualified-rule":
                yield rule
            elif rule.type == "at-rule":
                keyword, condition = rule.lower_at_keyword, tinycss2.serialize(rule.prelude).strip()
                if keyword == "import" and "font" not in condition:
                    self._report.add(Departure.MISSING, f"@import {shortened(condition)}")
                elif rule.content and (
                    keyword == "layer"
                    or (keyword == "supports" and not condition.startswith("not"))
                    or (keyword == "media" and self._shows(condition))
                ):
                    yield from self._rules(tinycss2.parse_rule_list(rule.content, True, True))

    def _shows(self, media: str) -> bool:
        self._steps.spend(len(media))
        for query in media.lower().split(","):
            terms = "".join(query.split()).removeprefix("only")
            holds = all(map(self._holds, terms.removeprefix("not").split("and")))
            if holds != terms.startswith("not"):
                return True
        return False

    def _holds(self, term: str) -> bool:
        if match := _MEDIA_SIZE.fullmatch(term):
            size, bound = self._size[match[2]], int(match[3])
            return size >= bound if match[1] == "min" else size <= bound
        return term in _MEDIA_TRUTHS


def _compiled(prelude: list[Any]) -> list[Any]:
    try:
        return list(cssselect2.compile_selector_list(prelude))
    except (
        cssselect2.SelectorError,
        NotImplementedError,
        StopIteration,
        AttributeError,
        TypeError,
    ):
        # As in a browser, a rule with a bad selector is void.
        return []


def _metered_wrappers(root: Element, steps: Budget) -> dict[Element, Any]:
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
