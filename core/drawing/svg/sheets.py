"""Style sheets as a flat list of rules, with their nesting, layers and conditions resolved."""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import tinycss2

from ovule.core.drawing.svg.conditions import Truth, media_holds, supports
from ovule.core.drawing.svg.document import SVG, Budget, SvgDocument
from ovule.core.drawing.svg.report import ChangeReport, Departure
from ovule.core.text import shortened

TOO_INTRICATE = "its styles are past the limit of what Ovule reads; save it as plain SVG"

_CHARACTERS = 300_000
_NESTED_CHARACTERS = 300_000
_EMBEDDED_FILE = re.compile(r"(?<=data:)[\w/+.=;-]{0,80};base64,[\w+/=\s]*")
_FAMILY = re.compile(r"""font-family\s*:\s*["']?([^"';]*)""", re.IGNORECASE)
_PARENT = re.compile(r"""("[^"]*"|'[^']*'|\\.)|&""")
_DRAW_NOTHING = re.compile(
    r"(-\w+-)?(keyframes|viewport)|-moz-document|charset|page|starting-style|counter-style"
    r"|view-transition|font-\w+-values"
)


class Rule(NamedTuple):
    selectors: str = ""
    declarations: str = ""
    layer: tuple[float, ...] = (math.inf,)
    """Later layers sort later, and what is in no layer sorts after the layers beside it."""
    obstacle: str = ""
    """An at-rule around it that Ovule cannot apply."""


class StyleSheets:
    """The `rules` of all a document's <style> elements, on a screen of `size` pixels."""

    def __init__(
        self, document: SvgDocument, size: tuple[float, float], report: ChangeReport
    ) -> None:
        self._size, self._report = size, report
        self._layers: dict[tuple[tuple[float, ...], str], int] = {}
        self._nested = Budget(_NESTED_CHARACTERS, TOO_INTRICATE)
        self.namespaces: dict[str | None, str] = {}
        self.embedded_fonts = {
            face.get("font-family", "").casefold() for face in document.root.iter("font-face")
        }
        for address in document.linked_sheets:
            self._note_linked(address)
        sheets = [
            (style.get("media", ""), _EMBEDDED_FILE.sub("", "".join(style.itertext())))
            for style in document.root.iter("style")
            if _is_css(style)
        ]
        Budget(_CHARACTERS, TOO_INTRICATE).spend(sum(len(a) + len(b) for a, b in sheets))
        self.rules = [
            rule
            for media, text in sheets
            if (around := _under(Rule(), media_holds(media, *size), f"@media {media}"))
            for rule in self._rules(tinycss2.parse_stylesheet(text, True, True), around)
        ]

    def _rules(self, nodes: list[Any], around: Rule) -> Iterator[Rule]:
        for node in nodes:
            if node.type == "declaration":
                yield around._replace(declarations=node.serialize())
            elif node.type == "qualified-rule":
                selectors = self._selectors(node.prelude, around.selectors)
                yield from self._content(node, around._replace(selectors=selectors))
            elif node.type == "at-rule":
                inside = self._inside(node, around)
                if inside and node.content:
                    yield from self._content(node, inside)
            elif node.type == "error" and not around.selectors:
                self._report.add(Departure.STYLE, f"line {node.source_line} of a style sheet")

    def _content(self, node: Any, rule: Rule) -> Iterator[Rule]:
        if not rule.selectors:
            yield from self._rules(tinycss2.parse_rule_list(node.content, True, True), rule)
        elif any(token.type == "{} block" for token in node.content):
            yield from self._rules(tinycss2.parse_blocks_contents(node.content, True, True), rule)
        else:
            yield rule._replace(declarations=tinycss2.serialize(node.content))

    def _selectors(self, prelude: list[Any], parent: str) -> str:
        """With `&` spelt out, and put in front where a nested selector has none."""
        lists: list[list[Any]] = [[]]
        for token in prelude:
            if token == ",":
                lists.append([])
            else:
                lists[-1].append(token)
        texts = [tinycss2.serialize(tokens).strip() for tokens in lists]
        if parent:
            texts = [
                each if "&" in each and each[0] not in ">+~" else f"& {each}" for each in texts
            ]
        text, meaning = ", ".join(texts), f":is({parent})" if parent else ":root"
        self._nested.spend(text.count("&") * len(meaning))
        return _PARENT.sub(lambda match: match[1] or meaning, text)

    def _inside(self, node: Any, around: Rule) -> Rule | None:
        """What an at-rule makes of the rules in it. None if they do not count."""
        keyword, prelude = node.lower_at_keyword, tinycss2.serialize(node.prelude).strip()
        label = f"@{keyword} {prelude}".strip()
        if keyword == "media":
            return _under(around, media_holds(prelude, *self._size), label)
        if keyword == "supports":
            return _under(around, supports(node.prelude), label)
        if keyword in ("container", "scope"):
            return _under(around, None, label)
        if keyword == "layer":
            layers = [self._layer(name.strip(), around) for name in prelude.split(",")]
            return around._replace(layer=layers[0])
        if keyword == "import":
            self._note_linked(label)
        elif keyword == "namespace":
            prefix = [token.value for token in node.prelude if token.type == "ident"]
            address = re.sub(r"""^.*?(url\(|["'])["']?|["')]+$""", "", prelude)
            self.namespaces[prefix[0] if prefix else None] = "" if address == SVG else address
        elif keyword == "font-face":
            text = tinycss2.serialize(node.content or [])
            if "data:" in text and (family := _FAMILY.search(text)):
                self.embedded_fonts.add(family[1].strip().casefold())
        elif not _DRAW_NOTHING.fullmatch(keyword):
            self._report.add(Departure.STYLE, shortened(label))
        return None

    def _layer(self, name: str, around: Rule) -> tuple[float, ...]:
        path = around.layer[:-1]
        self._nested.spend((len(path) + name.count(".")) ** 2)
        for part in name.split(".") if name else [str(len(self._layers))]:
            path += (self._layers.setdefault((path, part), len(self._layers)),)
        return *path, math.inf

    def _note_linked(self, address: str) -> None:
        # A web font is named by the text that misses it.
        if "font" not in address:
            self._report.add(Departure.MISSING, shortened(address))


def _is_css(style: Element) -> bool:
    return style.get("type", "").strip().lower() in ("", "text/css")


def _under(rule: Rule, holds: Truth, label: str) -> Rule | None:
    if holds is None:
        return rule._replace(obstacle=shortened(label))
    return rule if holds else None
