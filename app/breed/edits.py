"""Keeping what the inspector makes of a picture."""

import time
from functools import partial

from PySide6.QtCore import QObject, Signal

from ovule.app.breed.current import Loaded
from ovule.app.breed.keeper import Keeper
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.images import cover_for
from ovule.core.genome import Genome
from ovule.core.library import Ref


class Edits(QObject):
    """An edited picture joins its family tree. An edited favourite is a new favourite.

    Each edit is stored as it is made, so a crash loses none.
    """

    said = Signal(Notice)
    guest_wanted = Signal(Genome)
    """A picture from outside the session is to be bred."""

    def __init__(self, keeper: Keeper) -> None:
        super().__init__(keeper)
        self._keeper = keeper
        self._original: Loaded | None = None
        self._noted: Genome | None = None
        self._new_favourite: Ref | None = None

    def begin(self, original: Loaded) -> None:
        self._original, self._noted, self._new_favourite = original, None, None

    def note(self, edited: Genome | None) -> None:
        """Store how the edit stands. None means that there is nothing new to keep."""
        if not self._original or edited is self._noted:
            return
        self._noted = edited
        choice, library = self._original.choice, self._keeper.library
        if choice.scene:
            self._keeper.ask(partial(library.set_edit, choice.scene.session.id, choice.ref, edited))
        elif edited:
            ref = self._new_favourite = self._new_favourite or (time.time_ns(), 0)
            self._keeper.ask(
                lambda: library.add_favourite(ref, edited, choice.name, cover_for(edited))
            )
        elif self._new_favourite:
            self._keeper.ask(partial(library.remove_favourite, self._new_favourite))
            self._new_favourite = None

    def keep(self, edited: Genome) -> None:
        """The user has left the inspector. The grid stays as it is."""
        if self._original and (scene := self._original.choice.scene):
            self._keeper.adopt(scene.session, self._original.choice.ref, edited, show=False)
            self.said.emit(Notice("Your edited picture is in the family tree.", brief=True))
        else:
            self.note(edited)
            self.said.emit(Notice("Your edited picture is a new favourite.", brief=True))

    def breed(self, edited: Genome) -> None:
        if self._original and (scene := self._original.choice.scene):
            self._keeper.adopt(scene.session, self._original.choice.ref, edited, show=True)
        else:
            self.guest_wanted.emit(edited)
