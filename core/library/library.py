"""The library: sessions and favourites, as rows of the store."""

import time
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ovule.core.drawing import Drawing
from ovule.core.errors import OvuleError
from ovule.core.formats.drawings import decode_drawing, encode_drawing
from ovule.core.genome import Genome
from ovule.core.library.packing import pack, picture_from, unpack
from ovule.core.library.records import (
    Archive,
    Favourite,
    Picture,
    Place,
    Ref,
    Steering,
    Step,
    Summary,
)
from ovule.core.library.store import Entry, Store

FILE_NAME = "library.sqlite"
_SESSION_TABLES = "sessions", "places", "steps", "litters", "steering", "edits"

T = TypeVar("T")


class Library:
    def __init__(self, folder: Path) -> None:
        self.store = Store(folder / FILE_NAME)

    def sessions(self) -> list[Summary]:
        """The most recently visited first."""
        names: dict[str, str] = dict(self.store.read("SELECT session, name FROM sessions"))
        rows = self.store.read("SELECT session, generation, visited, cover FROM places")
        found = {key: Summary(key, names[key], *rest) for key, *rest in rows if key in names}
        return sorted(found.values(), key=lambda each: -each.visited)

    def heading(self, session: str) -> tuple[str, Drawing | None]:
        """A session's name and the drawing that it began with."""
        name, drawing = self._one("SELECT name, drawing FROM sessions WHERE session = ?", session)
        return name, decode_drawing(drawing) if drawing else None

    def place(self, session: str) -> Place:
        return Place(*self._one("SELECT step, tip FROM places WHERE session = ?", session))

    def steps(self, session: str) -> list[Step]:
        """The oldest first."""
        query = "SELECT step, record FROM steps WHERE session = ?"
        rows: dict[int, bytes] = dict(self.store.read(query, session))
        return [_decoded(rows[step], Step) for step in sorted(rows)]

    def batch(self, session: str, step: int) -> bytes:
        query = "SELECT pictures FROM litters WHERE session = ? AND step = ?"
        return bytes(self._one(query, session, step)[0])

    def preview_genome(self, session: str) -> Genome:
        """What the session's preview shows: the first parent, or else the first tile."""
        query = "SELECT record FROM steps WHERE session = ? AND step = ?"
        step = _decoded(self._one(query, session, self.place(session).step)[0], Step)
        ref = (step.parents or step.tiles)[0]
        return picture_from(unpack(self.batch(session, ref[0])), ref).genome

    def steering(self, session: str) -> Steering:
        rows = self.store.read("SELECT record FROM steering WHERE session = ?", session)
        return _decoded(rows[-1][0], Steering) if rows else Steering()

    def edits(self, session: str) -> dict[Ref, Genome]:
        """Edited pictures that have not joined the family tree yet, by their originals."""
        query = "SELECT step, position, picture FROM edits WHERE session = ?"
        rows = {row[:2]: row[2] for row in self.store.read(query, session)}
        return {ref: _unpacked(packed) for ref, packed in rows.items() if packed}

    def set_edit(self, session: str, original: Ref, edited: Genome | None) -> None:
        # None is written like any edit: unlike a deletion, that can wait for a full disk.
        self.store.write([("edits", (session, *original, _packed(edited) if edited else None))])

    def rename(self, session: str, name: str) -> None:
        self.store.write([heading_entry(session, name, self.heading(session)[1])])

    def delete(self, session: str) -> None:
        self.store.delete(_SESSION_TABLES, "session = ?", session)

    def archive(self, session: str) -> Archive:
        place = self.place(session)  # First, for another window may be adding steps.
        steps = [(step, self.batch(session, step.id)) for step in self.steps(session)]
        return Archive(session, *self.heading(session), place, steps, self.steering(session))

    def receive(self, archive: Archive) -> None:
        """Add a session, unless it is here already and may have grown since."""
        if self.store.read("SELECT 1 FROM sessions WHERE session = ?", archive.id):
            return
        entries = [
            heading_entry(archive.id, archive.name, archive.drawing),
            steering_entry(archive.id, archive.steering),
        ]
        for step, batch in archive.steps:
            entries += [step_entry(archive.id, step), ("litters", (archive.id, step.id, batch))]
            if step.id == archive.place.step:
                entries.append(place_entry(archive.id, step, archive.place.tip, b""))
        self.store.write(entries)

    def favourites(self) -> list[Favourite]:
        """The newest first."""
        rows = self.store.read("SELECT step, position, name, added, cover FROM favourites")
        found = {row[:2]: Favourite(row[:2], *row[2:]) for row in rows}
        return sorted(found.values(), key=lambda each: -each.added)

    def favourite_refs(self) -> frozenset[Ref]:
        return frozenset(self.store.read("SELECT step, position FROM favourites"))

    def favourite_genome(self, ref: Ref) -> Genome:
        (packed,) = self._one(
            "SELECT picture FROM favourites WHERE step = ? AND position = ?", *ref
        )
        return _unpacked(packed)

    def add_favourite(self, ref: Ref, genome: Genome, name: str, preview: bytes) -> None:
        """It has its own copy of the genome, and so outlives its session."""
        self.store.write([("favourites", (*ref, name, time.time(), preview, _packed(genome)))])

    def remove_favourite(self, ref: Ref) -> None:
        self.store.delete(("favourites",), "step = ? AND position = ?", *ref)

    def close(self) -> None:
        self.store.close()

    def _one(self, query: str, *values: object) -> tuple[Any, ...]:
        if rows := self.store.read(query, *values):
            return rows[-1]
        raise OvuleError(self.store.trouble or "That is no longer in the library.")


def heading_entry(session: str, name: str, drawing: Drawing | None) -> Entry:
    return "sessions", (session, name, encode_drawing(drawing) if drawing else None)


def step_entry(session: str, step: Step) -> Entry:
    return "steps", (session, step.id, msgspec.msgpack.encode(step))


def place_entry(session: str, step: Step, tip: int, preview: bytes) -> Entry:
    return "places", (session, step.id, tip, step.generation, time.time(), preview)


def steering_entry(session: str, steering: Steering) -> Entry:
    return "steering", (session, msgspec.msgpack.encode(steering))


def _packed(genome: Genome) -> bytes:
    return pack([Picture((0, 0), genome, "", ())])


def _unpacked(packed: bytes) -> Genome:
    return picture_from(unpack(packed), (0, 0)).genome


def _decoded(data: bytes, shape: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(data, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise OvuleError("This session is damaged in the library, and is left as it is.") from error
