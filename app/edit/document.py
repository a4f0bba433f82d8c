"""The bred picture being edited, its selection and its history."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from functools import cache, partial
from threading import Lock
from uuid import uuid4

from PySide6.QtCore import QObject, QTimer

from ovule.app.draw.editable import Editable
from ovule.app.edit.changes import Edit, adding
from ovule.app.edit.state import State, following, selecting, state_of
from ovule.app.widgets.history import Change
from ovule.app.widgets.progressive import page_of
from ovule.app.widgets.worker import Worker
from ovule.core.drawing import Drawing, Page
from ovule.core.drawing.model import BLACK
from ovule.core.genome import Genome

_NOTHING = State(Genome((), (), ()), [], None)
_PATIENCE_MS = 400


class PictureDocument(Editable[Edit]):
    """The tools draw on a clear sheet over the picture, and what they leave there joins it.

    All work is done on the worker. What the user does meanwhile waits its turn, so that it acts on
    the result, however quick the hand or large the picture.
    """

    def __init__(self, parent: QObject, worker: Worker) -> None:
        self._sheet = Drawing(Page(-1, -1, 2, 2))
        super().__init__(parent, self._sheet)
        self.state = _NOTHING
        self.preview: Edit | None = None
        """The gesture under way, or the edit that is being worked out."""
        self.region = ""
        """The region that a drawn shape joins, if it is not to be a part."""
        self._key, self._worker = uuid4().hex, worker
        self._working: tuple[Callable[[], State], Callable[[State], object]] | None = None
        self._waiting: deque[Callable[[], object]] = deque()
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._note_slowness)
        self.is_slow = False
        """Whether the work in hand has taken long enough for the user to wonder."""
        worker.failed.connect(self._give_up)

    @property
    def key(self) -> str:
        return self._key

    @property
    def selection(self) -> frozenset[str]:
        return self.state.selection

    @property
    def is_open(self) -> bool:
        return self.state.genome is not _NOTHING.genome

    @property
    def is_working(self) -> bool:
        return self._working is not None

    def open(self, genome: Genome) -> None:
        """Coming back to the picture as it was left finds its history too."""

        def start(state: State) -> None:
            self._sheet = Drawing(Page(*page_of(genome).getRect()), (), state.ground or BLACK)  # type: ignore[misc]
            self._key = uuid4().hex
            self._show(state)

        self.finish()
        if genome != self.state.genome:
            self.history.clear()
            self.state = _NOTHING
            self.sketch(None)
            self.work(lambda _: state_of(genome), start)

    def in_turn(self, act: Callable[[], object]) -> None:
        """Call `act` once all earlier work is done, which is usually at once."""
        if self._working:
            self._waiting.append(act)
        else:
            act()

    def work(self, job: Callable[[State], State], done: Callable[[State], object]) -> None:
        def start() -> None:
            self._working = _once(partial(job, self.state)), done
            self._patience.start()
            self._worker.run(self._working[0], self._arrive)

        self.in_turn(start)

    def cancel(self) -> None:
        """Drop the work in hand, and all that was waiting for it."""
        self._worker.drop()
        self._waiting.clear()
        self._give_up()

    def finish(self) -> None:
        """Wait for whatever is still to do, for the user is leaving."""
        while self._working:
            self._worker.drop()
            try:
                state = self._working[0]()
            except Exception as error:
                self._worker.failed.emit(error)
            else:
                self._arrive(state)

    def select(self, names: Iterable[str]) -> None:
        if wanted := frozenset(names):
            self.work(lambda state: selecting(state, wanted), self.show_selection)
        else:
            self.in_turn(lambda: self.show_selection(self.state.unselected))

    def show_selection(self, state: State) -> None:
        self.state = state
        self.changed.emit()

    def sketch(self, outcome: Drawing | Edit | None, /) -> None:
        self.drawing = outcome if isinstance(outcome, Drawing) else self._sheet
        self.preview = outcome if isinstance(outcome, Edit) else None
        self.changed.emit()

    def commit(self, outcome: Drawing | Edit, /, gesture: Hashable = None) -> None:
        change = adding(outcome, self.region) if isinstance(outcome, Drawing) else outcome

        def job(state: State) -> State:
            genome = state.genome if state.genome is _NOTHING.genome else change.apply(state)
            return state if genome == state.genome else following(state, genome)

        def step(after: State) -> None:
            if after is self.state:
                self.sketch(None)
            else:
                self.history.push(Change(self._show, self.state, after, gesture))

        if isinstance(outcome, Drawing):
            self.sketch(outcome)
        self.work(job, step)

    def _arrive(self, state: State) -> None:
        if working := self._working:
            self._working, self.is_slow = None, False
            working[1](state)
            self._carry_on()

    def _give_up(self) -> None:
        self._working, self.is_slow = None, False
        self._show(self.state)
        self._carry_on()

    def _note_slowness(self) -> None:
        if self._working:
            self.is_slow = True
            self.changed.emit()

    def _carry_on(self) -> None:
        while self._waiting and not self._working:
            self._waiting.popleft()()

    def _show(self, state: State) -> None:
        self.state = state
        self.sketch(None)
        self.settled.emit()


def _once(job: Callable[[], State]) -> Callable[[], State]:
    """A second caller waits for the first one's result."""
    lock, remembered = Lock(), cache(job)

    def result() -> State:
        with lock:
            return remembered()

    return result
