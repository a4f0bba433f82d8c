"""A checkpoint's bytes: a line that names the format, a SHA-256 of the rest, and MessagePack."""

import hashlib
import re
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import zstandard
from msgspec import Struct
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.substrate import Individual, Settings
from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.evolution import State
from ovule.core.substrate.validation import validated

_FORMAT = b"ovule-checkpoint "
_FIRST_LINE = _FORMAT + b"1\n"
HEAD_BYTES = len(_FIRST_LINE) + hashlib.sha256().digest_size
"""Checkpoints that begin alike for so long are the same."""
ADVICE = "to start another run, choose another file"

_encode = msgspec.msgpack.Encoder(enc_hook=lambda number: number.item()).encode  # Of numpy's.


class Checkpoint(NamedTuple):
    task_digest: bytes
    settings: Settings
    seed: int
    state: State


class _Contents(Struct):
    task_digest: bytes
    settings: Settings
    seed: str
    """MessagePack's numbers end at 64 bits."""
    state: State
    """Without its population, and without its champion's ancestors."""
    family: list[tuple[int | None, bytes]]
    """Everyone who lives or is an ancestor, parents first: the parent's place, and the rest."""
    living: list[int]
    """The places of the population, and then of the champion."""


class CheckpointWriter:
    """It remembers what it has compressed, since most of the next checkpoint is the same."""

    def __init__(self) -> None:
        self._packed: dict[Individual, bytes] = {}

    def encode(self, checkpoint: Checkpoint) -> bytes:
        task_digest, settings, seed, state = checkpoint
        report, compress = state.report, zstandard.ZstdCompressor(level=1).compress
        living = [*state.population, *([report.champion] if report else [])]
        places = _places(living)
        self._packed = {
            each: self._packed.get(each) or compress(_encode(replace(each, parent=None)))
            for each in places
        }
        family = [
            (places[it.parent] if it.parent else None, data) for it, data in self._packed.items()
        ]
        if report:
            report = replace(report, champion=replace(report.champion, parent=None))
        bare = replace(state, population=(), report=report)
        numbers = [places[each] for each in living]
        body = _encode(_Contents(task_digest, settings, str(seed), bare, family, numbers))
        return _FIRST_LINE + hashlib.sha256(body).digest() + body


def is_checkpoint(data: bytes) -> bool:
    return data.startswith(_FORMAT)


def read_checkpoint(path: Path, task_digest: bytes, encoding: Encoding) -> Checkpoint:
    """It must be sound, and of that task."""
    if not path.is_file():
        raise OvuleError("it is a folder or a device, not a file")
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
        if not is_checkpoint(head):
            raise OvuleError("it is not a checkpoint; choose another name")
        if re.match(_FORMAT + rb"\d+\n", head) and not head.startswith(_FIRST_LINE):
            raise OvuleError("it is from a newer Ovule than this one; update Ovule to go on")
        body = file.read()
    if head != _FIRST_LINE + hashlib.sha256(body).digest():
        raise OvuleError("the checkpoint is damaged or incomplete")
    try:
        contents = msgspec.msgpack.decode(body, type=_Contents)
        if contents.task_digest != task_digest:
            raise OvuleError(f"its run has another task or other data; {ADVICE}")
        state = _whole_state(contents, encoding)
        return Checkpoint(task_digest, contents.settings, int(contents.seed), state)
    except (ValueError, LookupError, OverflowError, zstandard.ZstdError) as error:
        raise OvuleError(f"the checkpoint is damaged: {error}") from error


def _places(living: list[Individual]) -> dict[Individual, int]:
    places: dict[Individual, int] = {}
    for individual in living:
        line: list[Individual] = []
        ancestor: Individual | None = individual
        while ancestor and ancestor not in places:
            line.append(ancestor)
            ancestor = ancestor.parent
        for each in reversed(line):
            places[each] = len(places)
    return places


def _whole_state(contents: _Contents, encoding: Encoding) -> State:
    family: list[Individual] = []
    decompressor = zstandard.ZstdDecompressor()
    for parent, packed in contents.family:
        if not 0 < zstandard.frame_content_size(packed) <= limits.FILE_BYTES:
            raise ValueError("a network is too large")
        alone = msgspec.msgpack.decode(decompressor.decompress(packed), type=Individual)
        family.append(
            replace(validated(alone, encoding), parent=None if parent is None else family[parent])
        )
    state, living = contents.state, [family[place] for place in contents.living]
    report = state.report and replace(state.report, champion=living.pop())
    if len(living) != contents.settings.members:
        raise ValueError("its population has the wrong size")
    Random().setstate(state.random)
    return replace(state, population=tuple(living), report=report)
