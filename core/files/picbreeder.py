"""Genomes from Picbreeder (zipped) and CPPN-X (plain XML)."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.genome import BIAS, Activation, Genome, Link, Node
from ovule.core.genome.model import ColourModel
from ovule.core.genome.validation import check_size, validated
from ovule.core.text import as_utf8

_ACTIVATIONS = {
    "identity(x)": Activation.IDENTITY,
    "gaussian(x)": Activation.SIGNED_GAUSSIAN,
    "sigmoid(x)": Activation.SIGMOID,
    "sin(x)": Activation.SIN,
    "cos(x)": Activation.COS,
}
_INPUT_SCALES = {"x": 1.0, "y": 1.0, "d": 1.4, BIAS: 1.0}
_OUTPUTS: list[tuple[ColourModel, tuple[str, ...]]] = [
    ("hsb", ("hue", "saturation", "brightness")),
    ("grey", ("ink",)),
    ("grey", ("brightness",)),
]
_MARKUP_PER_GENE = 24
"""More angle brackets than any node or link is written with."""
_OTHER_MARKUP = 200_000
_MOST_ZIP_ENTRIES = 1_000
_NO_GENOME = re.compile(r"(^|/)(\.|__MACOSX/)|\.(db|ini|png|jpe?g|gif)$", re.IGNORECASE)
"""What lies beside it in a zipped folder: its picture, and what macOS and Windows leave there."""


def unzipped(data: bytes) -> bytes:
    """The XML inside one of Picbreeder's zip files."""
    if data.count(b"PK\x01\x02") > _MOST_ZIP_ENTRIES:
        raise OvuleError(f"a Picbreeder zip holds one genome, not over {_MOST_ZIP_ENTRIES:,} files")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [
                member
                for member in archive.infolist()
                if not member.is_dir() and not _NO_GENOME.search(member.filename)
            ]
            if len(members) != 1:
                raise OvuleError(f"a Picbreeder zip holds one genome, not {len(members)} files")
            if members[0].file_size > limits.FILE_BYTES:
                raise OvuleError(f"unpacked, it is past the limit of {limits.FILE_BYTES >> 20} MB")
            with archive.open(members[0]) as member:
                return member.read(limits.FILE_BYTES)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise OvuleError(f"the zip file is damaged: {error}") from error


def read_picbreeder(data: bytes) -> tuple[Genome, tuple[str, ...]]:
    """The genome, and notices of anything that had to change."""
    root = _genome_element(as_utf8(data))
    labels = {
        _child(button, "color-label").get("id"): re.sub(r":=\d+$", "", button.findtext("text", ""))
        for button in root.iterfind("buttons/colorButton")
    }

    def label_of(gene: Element) -> str:
        marker = gene.find("color-label")
        own = gene.findtext("text", "").strip().strip('"')
        return own or (labels.get(marker.get("id"), "") if marker is not None else "")

    ids: dict[str, str] = {}
    nodes, links = [], []
    for gene in root.iterfind("nodes/node"):
        marking, name = _marking(gene, "marking"), gene.get("label", "")
        if gene.get("type") == "in" and name not in _INPUT_SCALES:
            raise OvuleError(f"it has an input {name!r}, which Picbreeder's pictures do not have")
        # Inputs and outputs go by name, so that they line up between unrelated genomes.
        ids[marking] = name if gene.get("type") in ("in", "out") else marking
        if gene.get("type") != "in":
            nodes.append(Node(ids[marking], _activation(gene), label=label_of(gene)))
            if bias := _number(gene.get("bias", "0")):
                links.append(Link(BIAS, ids[marking], bias))
    colour, outputs = _outputs_among(set(ids.values()))
    for gene in root.iterfind("links/link"):
        source, target = (ids.get(end := _marking(gene, tag), end) for tag in ("source", "target"))
        weight = _number(gene.findtext("weight", "")) * _INPUT_SCALES.get(source, 1.0)
        links.append(Link(source, target, weight, label=label_of(gene)))
    check_size(len(nodes), len(links))

    links, opened = _without_cycles(links, outputs)
    notices = [f"{opened} link(s) that closed a cycle were switched off"] if opened else []
    return validated(Genome(tuple(nodes), tuple(links), outputs, colour)), tuple(notices)


def _outputs_among(ids: set[str]) -> tuple[ColourModel, tuple[str, ...]]:
    for colour, outputs in _OUTPUTS:
        if set(outputs) <= ids:
            return colour, outputs
    raise OvuleError("it has neither an ink output nor hue, saturation and brightness")


def _genome_element(data: bytes) -> Element:
    nodes, links = data.count(b"<node "), data.count(b"<link>") + data.count(b"<link ")
    check_size(nodes - len(_INPUT_SCALES), links)
    if data.count(b"<") > _MARKUP_PER_GENE * (nodes + links) + _OTHER_MARKUP:
        raise OvuleError(f"it is past the limit of {_OTHER_MARKUP:,} XML tags that are not genes")
    # CPPN-X writes this before the root element, which makes its files ill-formed XML.
    data = re.sub(rb"<cppn-data\b[^>]*(/>|>\s*</cppn-data>)", b"", data, count=1)
    try:
        root = ElementTree.fromstring(data.lstrip(), ElementTree.XMLParser(encoding="utf-8"))
    except ElementTree.ParseError as error:
        raise OvuleError(f"the XML is damaged: {error}") from error
    genomes = list(root.iter("genome"))
    if not genomes:
        raise OvuleError("it is XML, but holds no Picbreeder or CPPN-X genome")
    if len(genomes) > 1:
        raise OvuleError(f"it holds {len(genomes)} genomes, and Ovule opens files that hold one")
    return genomes[0]


def _child(gene: Element, tag: str) -> Element:
    child = gene.find(tag)
    if child is None:
        raise OvuleError(f"the genome is damaged: a <{gene.tag}> has no <{tag}>")
    return child


def _marking(gene: Element, tag: str) -> str:
    marking = _child(gene, tag)
    return f"{marking.get('branch', '')}_{marking.get('id', '')}"


def _activation(gene: Element) -> Activation:
    name = (_child(gene, "activation").text or "").strip()
    if name not in _ACTIVATIONS:
        raise OvuleError(f"it uses the activation {name!r}, which Ovule does not know")
    return _ACTIVATIONS[name]


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise OvuleError(f"the genome is damaged: {text[:40]!r} is not a number") from None


def _without_cycles(links: list[Link], outputs: tuple[str, ...]) -> tuple[list[Link], int]:
    """Disable each link that, searching back from the outputs, leads to a node still waiting."""
    incoming = defaultdict(list)
    for index, link in enumerate(links):
        incoming[link.target].append(index)
    closing, seen = set(), set()
    for start in [*outputs, *incoming]:
        if start in seen:
            continue
        seen.add(start)
        waiting = {start: iter(incoming[start])}
        while waiting:
            following = next(waiting[next(reversed(waiting))], None)
            if following is None:
                waiting.popitem()
            elif (source := links[following].source) in waiting:
                closing.add(following)
            elif source not in seen:
                seen.add(source)
                waiting[source] = iter(incoming[source])
    kept = [replace(link, enabled=index not in closing) for index, link in enumerate(links)]
    return kept, len(closing)
