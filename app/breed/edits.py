"""Keeping what the inspector makes of a picture."""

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

    def __init__(self, controller: SessionController) -> None:
        super().__init__(controller)
        self._controller = controller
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

    def keep(self, edited: Genome) -> None:
        """The user has left the inspector. The grid stays as it is."""
        if self._original and (snapshot := self._original.choice.snapshot):
            self._controller.adopt(snapshot.session, self._original.choice.ref, edited, show=False)
            self.said.emit(Notice("Your edited picture is in the family tree.", brief=True))
        else:
            self.note(edited)
            self.said.emit(Notice("Your edited picture is a new favourite.", brief=True))

    def breed(self, edited: Genome) -> None:
        if self._original and (snapshot := self._original.choice.snapshot):
            self._controller.adopt(snapshot.session, self._original.choice.ref, edited, show=True)
        else:
            self.guest_wanted.emit(edited)
