"""One family's history: every grid that was shown, and where the user stands among them."""

import secrets
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from ovule.core.drawing import Drawing
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome
from ovule.core.library.family import Member
from ovule.core.library.library import (
    Library,
    heading_entry,
    place_entry,
    steering_entry,
    step_entry,
)
from ovule.core.library.packing import line_of, pack_lines, picture_from, unpack
from ovule.core.library.records import Grid, Picture, Place, Ref, Steering, Step
from ovule.core.remembering import LINK_BYTES, remembered

_remembering = remembered(96, lambda _, picture: LINK_BYTES * len(picture.genome.links))


class Batch:
    """The pictures that are born in the step being made."""

    def __init__(self, step: int) -> None:
        self.step = step
        self.lines: list[bytes] = []

    def add(self, genome: Genome, kind: str, parents: Iterable[Picture] = ()) -> Picture:
        ref = self.step, len(self.lines)
        picture = Picture(ref, genome, kind, tuple(each.ref for each in parents))
        self.lines.append(line_of(picture))
        return picture


class Session:
    """Steps are only ever added. One thread changes a session; any may call `picture`."""

    def __init__(self, library: Library, name: str, drawing: Drawing | None = None) -> None:
        """A new session, which enters the library with its first step."""
        self.library, self.name, self.drawing = library, name, drawing
        self.id = secrets.token_hex(16)
        self.steps: dict[int, Step] = {}
        self.family: dict[Ref, Member] = {}
        self.place = Place(0, 0)
        self.steering = Steering()
        self.preview = b""
        self._fresh: dict[int, Grid] = {}
        """The last grid that was bred and the one before, which an undo need not read."""
        self._lines = lru_cache(1)(lambda key, _: unpack(library.batch(self.id, key)))
        self.picture: Callable[[Ref], Picture] = _remembering(self._read)

    @classmethod
    def reopened(cls, library: Library, key: str) -> "Session":
        session = cls(library, *library.heading(key))
        session.id, session.place = key, library.place(key)
        session.steering = library.steering(key)
        for step in library.steps(key):
            session._learn(step)
        if not session.steps.keys() >= set(session.place):
            raise OvuleError(library.store.trouble or "This session is damaged in the library.")
        return session

    @property
    def step(self) -> Step:
        return self.steps[self.place.step]

    def new_batch(self) -> Batch:
        # Ids follow the clock, so they sort by age and two windows need not agree on them.
        now = time.time_ns() + secrets.randbelow(10**6)
        return Batch(max(now, max(self.steps, default=0) + 1))

    def record(
        self,
        batch: Batch,
        previous: Step | None,
        parents: Sequence[Picture],
        tiles: Sequence[Picture],
        pins: frozenset[int] = frozenset(),
        elders: Sequence[Picture] = (),
    ) -> Grid:
        """Store a step and stand on it. `elders` join the family tree beside the parents.

        A step that is still being bred may be recorded again, with more tiles.
        """
        parent_refs = tuple(each.ref for each in parents)
        step = Step(
            batch.step,
            previous.id if previous else None,
            previous.generation + (parent_refs != previous.parents) if previous else 1,
            parent_refs,
            tuple(each.ref for each in tiles),
            pins,
            tuple((each.ref, each.parents) for each in (*elders, *parents)),
        )
        entries = [
            ("litters", (self.id, step.id, pack_lines(batch.lines))),
            step_entry(self.id, step),
            place_entry(self.id, step, step.id, self.preview),
        ]
        if not self.steps:
            entries.append(heading_entry(self.id, self.name, self.drawing))
            entries.append(steering_entry(self.id, self.steering))
        self.library.store.write(entries)
        self._learn(step)
        self.place = Place(step.id, step.id)
        grid = Grid(step, tuple(parents), tuple(tiles))
        self._fresh = {key: each for key, each in self._fresh.items() if key == step.previous}
        self._fresh[step.id] = grid
        return grid

    def go_to(self, key: int) -> Grid:
        """Stand on another step. From an earlier one, `next_step` leads back here."""
        step = self.steps[key]
        grid = self._fresh.get(key) or Grid(
            step, *(tuple(map(self.picture, refs)) for refs in (step.parents, step.tiles))
        )
        self.place = Place(key, self.place.tip if key in self._trail() else key)
        self.remember(self.preview)
        return grid._replace(step=step)

    def remember(self, preview: bytes) -> None:
        """Store where the user stands, with a picture for lists of sessions."""
        self.preview = preview
        self.library.store.write([place_entry(self.id, self.step, self.place.tip, preview)])

    def pin(self, key: int, pins: frozenset[int]) -> None:
        self.steps[key] = replace(self.steps[key], pins=pins)
        self.library.store.write([step_entry(self.id, self.steps[key])])

    def pin_pictures(self, key: int, refs: Collection[Ref]) -> None:
        """Unlike their places, these stay true while the step gains tiles."""
        self.pin(key, frozenset(at for at, ref in enumerate(self.steps[key].tiles) if ref in refs))

    def steer(self, steering: Steering) -> None:
        if steering != self.steering:
            self.steering = steering
            self.library.store.write([steering_entry(self.id, steering)])

    def next_step(self) -> int | None:
        """Where redo goes: back the way that undo came, or else into the newest branch."""
        return self._best([s.id for s in self.steps.values() if s.previous == self.place.step])

    def brood_of(self, ref: Ref) -> int:
        """The step that shows this member's children, or failing that the one it was born in."""
        broods = [step for step in self.steps.values() if ref in step.parents]
        own = [step for step in broods if step.parents[0] == ref]
        return self._best([step.id for step in own or broods]) or ref[0]

    def alternatives(self) -> list[int]:
        """All the steps with the same first parent as this one: rerolls, and other branches."""
        first = self.step.parents[:1]
        return [step.id for step in self.steps.values() if step.parents[:1] == first]

    def _best(self, keys: list[int]) -> int | None:
        trail = self._trail()
        return max(keys, key=lambda key: (key in trail, key), default=None)

    def _trail(self) -> set[int]:
        trail = set()
        key: int | None = self.place.tip
        while key is not None and key in self.steps:
            trail.add(key)
            key = self.steps[key].previous
        return trail

    def _learn(self, step: Step) -> None:
        self.steps[step.id] = step
        for ref, parents in step.kin:
            if ref not in self.family:
                known = tuple(each for each in parents if each in self.family)
                older = (self.family[each].generation + 1 for each in known)
                self.family[ref] = Member(known, max(older, default=step.generation - 1))

    def _read(self, ref: Ref) -> Picture:
        try:
            # The step is part of the cache's key, for its batch grows with it.
            return picture_from(self._lines(ref[0], self.steps.get(ref[0])), ref)
        except OvuleError as error:
            raise OvuleError(f"A picture of “{self.name}” cannot be read: {error}") from error
