"""Bytes to an element tree, within the limits. Nothing outside the bytes is ever read."""

import gzip
import io
import re
import zlib
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from xml.parsers.expat import ErrorString, errors

import tinycss2

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.text import as_utf8

INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"
SVG = "http://www.w3.org/2000/svg"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

_SVG = f"{{{SVG}}}"
_XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_ENTITY = re.compile(rb"""<!ENTITY[^"'<>]*+("[^"]*+"|'[^']*+')""")
_ENTITY_REFERENCE = re.compile(rb"&(?!amp;|lt;|gt;|quot;|apos;|#)|&#0*38;|&#x0*26;")
_URL = re.compile(r"""url\(\s*+("[^"]*"|'[^']*'|(?:\\.|[^"')\\])*)\s*+\)""", re.IGNORECASE)
_HREF = re.compile(r"""href\s*=\s*["']([^"']*)""")
_LONGEST_ESCAPED = 200

_ATTRIBUTES = 20 * limits.SVG_ELEMENTS

_WEB_PAGE = re.compile(rb"<(!doctype\s+)?html", re.IGNORECASE)
_A_WEB_PAGE = "it is a web page, not an SVG drawing; download the drawing itself"
_NOT_SVG = f"it is XML but not an SVG drawing, whose root is <svg xmlns={SVG!r}>; export it as SVG"
_XML_FAULTS = {
    errors.XML_ERROR_UNDEFINED_ENTITY: "has an HTML entity such as &nbsp;, so type the character",
    errors.XML_ERROR_UNBOUND_PREFIX: "has a prefix such as xlink:, so declare that with xmlns",
    errors.XML_ERROR_MISPLACED_XML_PI: "has the <?xml line, so move that to the very top",
    errors.XML_ERROR_INVALID_TOKEN: "lacks quotes, or has a stray character such as & for &amp;",
    errors.XML_ERROR_TAG_MISMATCH: "closes a tag that is not the open one",
    errors.XML_ERROR_DUPLICATE_ATTRIBUTE: "gives an attribute twice",
    **dict.fromkeys(
        (errors.XML_ERROR_NO_ELEMENTS, errors.XML_ERROR_UNCLOSED_TOKEN),
        "is where it was cut short, so save it again",
    ),
}
_TOO_BIG = f"it holds more than {limits.FILE_BYTES // 2**20} MB once unpacked, the limit for a file"
_TOO_DEEP = f"its elements are nested more than {limits.SVG_DEPTH} deep, the limit; ungroup some"
_TOO_MANY = (
    f"it has more than {limits.SVG_ELEMENTS:,} elements, counting each <use> in full, "
    "which is the limit; simplify the drawing"
)


class Budget:
    """An allowance of work, which keeps a small file from taking minutes."""

    def __init__(self, allowance: int, refusal: str) -> None:
        self._left = allowance
        self._refusal = refusal

    def spend(self, amount: int) -> None:
        self._left -= amount
        if self._left < 0:
            raise OvuleError(self._refusal)


class _Size(NamedTuple):
    """Of an element with every <use> in it expanded."""

    elements: int
    levels: int


_LEAF = _Size(1, 1)


class SvgDocument:
    """A parsed file. SVG's own tags have lost their namespace; all others keep theirs."""

    def __init__(self, data: bytes) -> None:
        builder = _BoundedBuilder()
        self.root = _parse(_unpacked(data), builder)
        self.linked_sheets = builder.linked_sheets
        if self.root.tag != "svg":
            is_page = self.root.tag.rpartition("}")[2] == "html"
            raise OvuleError(_A_WEB_PAGE if is_page else _NOT_SVG)
        self._by_id = {each.get("id"): each for each in reversed(list(self.root.iter()))}
        self._sizes: dict[Element, _Size | None] = {}  # None while it is being measured
        if self._measured(self.root, 1).elements > limits.SVG_ELEMENTS:
            raise OvuleError(_TOO_MANY)

    def linked(self, element: Element) -> Element | None:
        """What the element's `href` points at, if that is in this file."""
        return self._find(element.get("href") or element.get(_XLINK_HREF, ""))

    def content(self, element: Element) -> list[Element]:
        """An element's children, or what a <use> shows."""
        if element.tag != "use":
            return list(element)
        target = None if is_copy(element) else self.linked(element)
        return [] if target is None else [target]

    def referenced(self, value: str) -> Element | None:
        """What a `url(#id)` points at, if that is in this file."""
        return self._find(split_url(value)[0])

    def _find(self, address: str) -> Element | None:
        address = address.strip()
        if not address.startswith("#"):
            return None
        name = address[1:]
        return self._by_id.get(name if name in self._by_id else unquote(name[:_LONGEST_ESCAPED]))

    def _measured(self, element: Element, depth: int) -> _Size:
        """Each element is measured once, so that nothing is actually expanded."""
        if element in self._sizes:
            size = self._sizes[element]
            if size is None:
                raise OvuleError("a <use> refers to itself, so the drawing never ends; remove it")
        elif depth > limits.SVG_DEPTH:
            raise OvuleError(_TOO_DEEP)
        elif element.tag != "use" and not len(element):
            size = self._sizes[element] = _LEAF
        else:
            self._sizes[element] = None
            parts = [self._measured(child, depth + 1) for child in self.content(element)]
            size = self._sizes[element] = _Size(
                1 + sum(part.elements for part in parts),
                1 + max((part.levels for part in parts), default=0),
            )
        if depth + size.levels - 1 > limits.SVG_DEPTH:
            raise OvuleError(_TOO_DEEP)
        return size


def split_url(value: str) -> tuple[str, str]:
    """The address in a leading `url()`, and what follows it, such as a colour to fall back on."""
    match = _URL.match(value)
    if not match:
        return "", ""
    address = match[1].strip("\"'")
    if "\\" in address and len(address) <= _LONGEST_ESCAPED:
        address = getattr(tinycss2.parse_one_component_value(f'"{address}"'), "value", "")
    return address, value[match.end() :].strip()


def is_copy(element: Element) -> bool:
    """Whether Ovule wrote this only to show other viewers a copy."""
    return element.tag == "use" and "data-copy" in element.attrib


def name_of(element: Element) -> str:
    title = element.find("title")
    text = "" if title is None else "".join(title.itertext())
    names = element.get(INKSCAPE + "label", ""), text, element.get("id", "")
    return next((name.strip() for name in names if name.strip()), "")


class _BoundedBuilder:
    def __init__(self) -> None:
        self._tree = TreeBuilder()
        self._elements = Budget(limits.SVG_ELEMENTS, _TOO_MANY)
        self._characters = Budget(limits.FILE_BYTES, _TOO_BIG)
        self._depth = Budget(limits.SVG_DEPTH, _TOO_DEEP)
        self.data = self._tree.data
        self.close = self._tree.close
        self.linked_sheets: list[str] = []

    def pi(self, target: str, text: str) -> None:
        self._elements.spend(1)
        if target == "xml-stylesheet":
            self.linked_sheets += [each for each in _HREF.findall(text)[:1] if each[:1] != "#"]

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._elements.spend(1)
        self._depth.spend(1)
        # A doctype's default attributes are repeated on every element.
        self._characters.spend(sum(map(len, attributes.values())) + 4 * len(attributes))
        self._tree.start(tag.removeprefix(_SVG), attributes)

    def end(self, tag: str) -> None:
        self._depth.spend(-1)
        self._tree.end(tag.removeprefix(_SVG))


def _unpacked(data: bytes) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise OvuleError("its compressed data is damaged; save it again") from None
    if len(data) > limits.FILE_BYTES:
        raise OvuleError(_TOO_BIG)
    return data


def _check_entities(data: bytes) -> None:
    """Illustrator's entities are welcome, but expat alone would let a file grow a hundredfold."""
    longest = 0
    for count, match in enumerate(_ENTITY.finditer(data)):
        if count > limits.SVG_ELEMENTS or _ENTITY_REFERENCE.search(match[1]):
            raise OvuleError("its XML entities could expand past the limit; save it as plain SVG")
        longest = max(longest, len(match[1]))
    if longest and longest * data.count(b"&") > limits.FILE_BYTES:
        raise OvuleError(_TOO_BIG)


def _parse(data: bytes, builder: _BoundedBuilder) -> Element:
    data = as_utf8(data).lstrip()
    if not data:
        raise OvuleError("it is empty")
    _check_entities(data)
    if data.count(b'="') + data.count(b"='") > _ATTRIBUTES:
        raise OvuleError(f"it has more than {_ATTRIBUTES:,} attributes, the limit; simplify it")
    parser = XMLParser(target=builder, encoding="utf-8")
    try:
        # Expat finishes a piece after a refusal and rescans a token that spans two: double them.
        start, size = 0, 2**20
        while start < len(data):
            parser.feed(data[start : start + size])
            start, size = start + size, size * 2
        root: Element = parser.close()
    except ParseError as error:
        raise OvuleError(_why_unreadable(data, error)) from None
    return root


def _why_unreadable(data: bytes, error: ParseError) -> str:
    if _WEB_PAGE.match(data):
        return _A_WEB_PAGE
    if not data.startswith(b"<"):
        return "it is not readable as SVG, and may be another kind of file under that name"
    cause = _XML_FAULTS.get(ErrorString(error.code), "has an error in its XML")
    line, column = error.position
    return f"it is not readable as SVG: line {line}, column {column + 1} {cause}"
