"""The current picture: the one that Edit, Export, Inspect, Copy and Favourite act on."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from ovule.app.breed.session_controller import SessionController, Snapshot
from ovule.app.widgets.worker import Worker
from ovule.core.genome import Genome
from ovule.core.library import Favourite, Library, Picture, Ref
from ovule.core.library.family import line_to


class Choice(NamedTuple):
    """A picture of a snapshot's session or, without a snapshot, a favourite."""

    ref: Ref
    label: str
    """Tells the user which picture this is."""
    name: str
    """Of its session."""
    snapshot: Snapshot | None

    @property
    def is_tile(self) -> bool:
        return bool(self.snapshot and self.ref in self.snapshot.grid.step.tiles)

    @property
    def has_ancestors(self) -> bool:
        if self.snapshot and (member := self.snapshot.family.get(self.ref)):
            return bool(member.parents)
        return bool(self.snapshot and self.snapshot.grid.parents)

    def picture(self, library: Library) -> Picture:
        """It may have to be read from the library, so call this on a worker."""
        if not self.snapshot:
            return Picture(self.ref, library.favourite_genome(self.ref), "", ())
        shown = (*self.snapshot.grid.parents, *self.snapshot.grid.tiles)
        found = next((each for each in shown if each.ref == self.ref), None)
        return found or self.snapshot.session.picture(self.ref)


class Loaded(NamedTuple):
    """A choice with its genome, and its first parent's."""

    choice: Choice
    picture: Picture
    parent: Genome | None

    def lineage(self) -> Iterator[Genome]:
        """From the seed to this picture. Run through it on a worker."""
        if snapshot := self.choice.snapshot:
            known = [ref for ref in self.picture.parents if ref in snapshot.family]
            for ref in line_to(snapshot.family, known[0]) if known else ():
                yield snapshot.session.picture(ref).genome
        yield self.picture.genome


class CurrentPicture(QObject):
    """Holds the choice, and loads it for the actions."""

    changed = Signal()

    def __init__(self, controller: SessionController, reader: Worker) -> None:
        super().__init__(controller)
        self.choice: Choice | None = None
        self._controller, self._reader = controller, reader

    @property
    def ref(self) -> Ref | None:
        """If it is a picture of the session on show."""
        return self.choice.ref if self.choice and self.choice.snapshot else None

    def choose(self, ref: Ref | None) -> None:
        """A picture of the session on show, or none."""
        snapshot = self._controller.snapshot
        if snapshot and ref:
            self._set(Choice(ref, _label(snapshot, ref), snapshot.session.name, snapshot))
        else:
            self._set(None)

    def choose_favourite(self, favourite: Favourite) -> None:
        self._set(Choice(favourite.ref, "A favourite", favourite.name, None))

    def use(self, then: Callable[[Loaded], object]) -> None:
        """Load it in the background. A session that is being opened is waited for."""
        if self._controller.is_opening:
            self._controller.ask(lambda: None, lambda _: self._load(then))
        else:
            self._load(then)

    def _load(self, then: Callable[[Loaded], object]) -> None:
        if self.choice:
            self._reader.run(partial(_loaded, self.choice, self._controller.library), then)

    def _set(self, choice: Choice | None) -> None:
        self.choice = choice
        self.changed.emit()


def _label(snapshot: Snapshot, ref: Ref) -> str:
    step = snapshot.grid.step
    if ref in step.tiles:
        return f"Picture {step.tiles.index(ref) + 1}"
    if step.parents == (ref,) and snapshot.is_edited(ref):
        return "Your edit"
    if ref in step.parents:
        return f"Parent {step.parents.index(ref) + 1}" if len(step.parents) > 1 else "The parent"
    generation = snapshot.family[ref].generation
    return f"From generation {generation:,}" if generation else "The seed"


def _loaded(choice: Choice, library: Library) -> Loaded:
    picture = choice.picture(library)
    if not picture.parents:
        return Loaded(choice, picture, None)
    return Loaded(choice, picture, choice._replace(ref=picture.parents[0]).picture(library).genome)
