"""Keeping what the editor and the inspector make of a picture."""

import time
from functools import partial

from PySide6.QtCore import QObject, Signal

from ovule.app.breed.current import Loaded
from ovule.app.breed.session_controller import SessionController
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.images import preview_for
from ovule.core.genome import Genome
from ovule.core.library import Ref


class Edits(QObject):
    """An edited picture joins its family tree. An edited favourite is a new favourite.

    Each edit is stored as it is made, so a crash loses none.
    """

    said = Signal(Notice)
    guest_wanted = Signal(Genome)
    """A picture from outside the session is to be bred."""
    grid_wanted = Signal()
    """An edit's children are on their way."""
    favourite_added = Signal(object)

    def __init__(self, controller: SessionController) -> None:
        super().__init__(controller)
        self._controller = controller
        self._original: Loaded | None = None
        self._noted: Genome | None = None
        self._kept: Genome | None = None
        self._new_favourite: Ref | None = None

    def begin(self, original: Loaded) -> None:
        self._original, self._noted, self._new_favourite = original, None, None
        self._kept = original.picture.genome

    def note(self, edited: Genome | None) -> None:
        """Store how the edit stands. None means that there is nothing new to keep."""
        if not self._original or edited is self._noted:
            return
        self._noted = edited
        choice, library = self._original.choice, self._controller.library
        if choice.snapshot:
            self._controller.ask(
                partial(library.set_edit, choice.snapshot.session.id, choice.ref, edited)
            )
        elif edited:
            ref = self._new_favourite = self._new_favourite or (time.time_ns(), 0)
            self._controller.ask(
                lambda: library.add_favourite(ref, edited, choice.name, preview_for(edited))
            )
        elif self._new_favourite:
            self._controller.ask(partial(library.remove_favourite, self._new_favourite))
            self._new_favourite = None

    def keep(self, edited: Genome, show: bool = False) -> None:
        """The user has left. The grid stays as it is or, with `show`, gets the edit's children."""
        if not self._original or edited == self._kept:
            return
        self._kept = edited
        if self._adopt(edited, show):
            where = "the parent now. Undo steps back" if show else "in the family tree"
        else:
            self.note(edited)
            self._controller.ask(lambda: None, self.favourite_added.emit)
            where = "a new favourite"
        self.said.emit(Notice(f"Your edited picture is {where}.", brief=True))

    def breed(self, edited: Genome) -> None:
        self._kept = edited
        if not self._adopt(edited, show=True):
            self.guest_wanted.emit(edited)

    def _adopt(self, edited: Genome, show: bool) -> bool:
        """False for a favourite, which has no family tree to join."""
        if not (self._original and (snapshot := self._original.choice.snapshot)):
            return False
        if show:
            self.grid_wanted.emit()
        self._controller.adopt(snapshot.session, self._original.choice.ref, edited, show)
        return True
