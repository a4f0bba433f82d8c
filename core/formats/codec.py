"""The genome's JSON form, described in docs/formats.md."""

from codecs import BOM_UTF8
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.formats.migration import picture_from_version_1
from ovule.core.genome.model import ColourModel, Genome, Link, Node, Part
from ovule.core.genome.validation import check_size, validated
from ovule.core.text import shortened

FORMAT = "ovule-genome"
VERSION = 2

T = TypeVar("T")


class Header(Struct):
    """How each of Ovule's JSON files begins."""

    format: str = ""
    version: Raw = Raw(b"0")
    """Unread, for another program's file may have anything here."""


class _GenomeFile(Struct, omit_defaults=True):
    format: str
    version: int
    colour: ColourModel
    outputs: tuple[str, ...]
    nodes: tuple[Node, ...]
    links: tuple[Link, ...]
    aspect: Annotated[float, Meta(ge=1e-6, le=1e6)] = 1.0
    parts: tuple[Part, ...] = ()


class _Unread(Struct, gc=False):
    """A gene or part that is only counted."""


class _Lists(Struct):
    nodes: Raw = Raw(b"[]")
    links: Raw = Raw(b"[]")
    parts: Raw = Raw(b"[]")


def to_json(genome: Genome) -> bytes:
    """The genome as compact JSON that reads back identical."""
    fields = genome.colour, genome.outputs, genome.nodes, genome.links, genome.aspect, genome.parts
    return msgspec.json.encode(_GenomeFile(FORMAT, VERSION, *fields))


def from_json(data: bytes) -> Genome:
    """Read and check a picture's genome."""
    _check_counts(data)
    file = decode_file(data, _GenomeFile, FORMAT, VERSION)
    wanted = 1 if file.colour == "grey" else 3
    if len(file.outputs) != wanted:
        raise OvuleError(
            f"a {file.colour} genome has {wanted} output(s), but this lists {len(file.outputs)}"
        )
    fields = file.nodes, file.links, file.outputs, file.colour, file.aspect, file.parts
    genome = validated(Genome(*fields))
    return picture_from_version_1(genome) if file.version == 1 else genome


def read_header(data: bytes) -> Header:
    """The format and version of a JSON file."""
    return _decode(data, Header)


def decode_file(data: bytes, shape: type[T], format_name: str, newest: int) -> T:
    """Decode one of Ovule's JSON files, refusing another format or a version from the future."""
    header = read_header(data)
    if not header.format:
        raise OvuleError(f"it is not one of Ovule's files: its format, {format_name!r}, is missing")
    if header.format != format_name:
        raise OvuleError(f"its format is {shortened(header.format)!r}, not {format_name!r}")
    if (version := _version_in(header)) > newest:
        raise OvuleError(
            f"it is version {version}, from a newer Ovule than this one, which reads up to "
            f"version {newest}; update Ovule to open it"
        )
    if version < 1:
        raise OvuleError("its version is missing or below 1")
    return _decode(data, shape)


def _version_in(header: Header) -> int:
    try:
        return _decode(bytes(header.version), int)
    except OvuleError:
        found = shortened(" ".join(bytes(header.version).decode(errors="replace").split()))
        raise OvuleError(f"its version must be a whole number, but is {found}") from None


def _check_counts(data: bytes) -> None:
    """Refuse millions of genes before building them."""
    if data.count(b"{") <= limits.NODES + limits.LINKS:
        return
    lists = _decode(data, _Lists)
    nodes, links, parts = (
        len(_decode(bytes(each), list[_Unread])) for each in (lists.nodes, lists.links, lists.parts)
    )
    check_size(nodes, links)
    if parts > limits.NODES:
        raise OvuleError(f"the genome is past the limit of {limits.NODES:,} parts")


def _decode(data: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(data.removeprefix(BOM_UTF8), type=shape, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise OvuleError(f"the file is damaged: {error}") from error
