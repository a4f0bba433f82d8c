"""The current picture: the one that Export, Inspect, Copy and Favourite act on."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from ovule.app.breed.keeper import Keeper, Scene
from ovule.app.widgets.worker import Worker
from ovule.core.genome import Genome
from ovule.core.library import Favourite, Library, Picture, Ref
from ovule.core.library.family import line_to


class Choice(NamedTuple):
    """A picture of a scene's session or, without a scene, a favourite."""

    ref: Ref
    label: str
    """Tells the user which picture this is."""
    name: str
    """Of its session."""
    scene: Scene | None

    @property
    def is_tile(self) -> bool:
        return bool(self.scene and self.ref in self.scene.grid.step.tiles)

    @property
    def has_ancestors(self) -> bool:
        if self.scene and (member := self.scene.family.get(self.ref)):
            return bool(member.parents)
        return bool(self.scene and self.scene.grid.parents)

    def picture(self, library: Library) -> Picture:
        """It may have to be read from the library, so call this on a worker."""
        if not self.scene:
            return Picture(self.ref, library.favourite_genome(self.ref), "", ())
        shown = (*self.scene.grid.parents, *self.scene.grid.tiles)
        found = next((each for each in shown if each.ref == self.ref), None)
        return found or self.scene.session.picture(self.ref)


class Loaded(NamedTuple):
    """A choice with its genome, and its first parent's."""

    choice: Choice
    picture: Picture
    parent: Genome | None

    def lineage(self) -> Iterator[Genome]:
        """From the seed to this picture. Run through it on a worker."""
        if scene := self.choice.scene:
            known = [ref for ref in self.picture.parents if ref in scene.family]
            for ref in line_to(scene.family, known[0]) if known else ():
                yield scene.session.picture(ref).genome
        yield self.picture.genome


class CurrentPicture(QObject):
    """Holds the choice, and loads it for the actions."""

    changed = Signal()

    def __init__(self, keeper: Keeper, reader: Worker) -> None:
        super().__init__(keeper)
        self.choice: Choice | None = None
        self._keeper, self._reader = keeper, reader

    @property
    def ref(self) -> Ref | None:
        """If it is a picture of the session on show."""
        return self.choice.ref if self.choice and self.choice.scene else None

    def choose(self, ref: Ref | None) -> None:
        """A picture of the session on show, or none."""
        scene = self._keeper.scene
        if scene and ref:
            self._set(Choice(ref, _label(scene, ref), scene.session.name, scene))
        else:
            self._set(None)

    def choose_favourite(self, favourite: Favourite) -> None:
        self._set(Choice(favourite.ref, "A favourite", favourite.name, None))

    def use(self, then: Callable[[Loaded], object]) -> None:
        """Load it in the background. A session that is being opened is waited for."""
        if self._keeper.is_opening:
            self._keeper.ask(lambda: None, lambda _: self._load(then))
        else:
            self._load(then)

    def _load(self, then: Callable[[Loaded], object]) -> None:
        if self.choice:
            self._reader.run(partial(_loaded, self.choice, self._keeper.library), then)

    def _set(self, choice: Choice | None) -> None:
        self.choice = choice
        self.changed.emit()


def _label(scene: Scene, ref: Ref) -> str:
    step = scene.grid.step
    if ref in step.tiles:
        return f"Picture {step.tiles.index(ref) + 1}"
    if ref in step.parents:
        return f"Parent {step.parents.index(ref) + 1}" if len(step.parents) > 1 else "The parent"
    generation = scene.family[ref].generation
    return f"From generation {generation:,}" if generation else "The seed"


def _loaded(choice: Choice, library: Library) -> Loaded:
    picture = choice.picture(library)
    if not picture.parents:
        return Loaded(choice, picture, None)
    return Loaded(choice, picture, choice._replace(ref=picture.parents[0]).picture(library).genome)
