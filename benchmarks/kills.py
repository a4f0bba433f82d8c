"""Whether `kill -9` loses anything: `python -m benchmarks.kills [KILLS] [WORK...]`.

Each kind of work has a process that does it without a pause, and is killed at a random moment.
It says what it has `shown`, what it has `kept`, and on starting what came `back`. After each kill
the disk must hold the version that was last kept, or one shown since, and every file must open.
"""

import hashlib
import json
import os
import sqlite3
import sys
import time
import traceback
from collections import defaultdict
from contextlib import closing, suppress
from functools import partial
from itertools import count, cycle
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from PIL import Image, ImageSequence
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from benchmarks.harness import ROOT, print_table
from ovule.app.draw.drafts import Drafts
from ovule.app.widgets.exporting.form import ExportDialog
from ovule.app.widgets.theme import apply_theme
from ovule.app.window.studio import Studio
from ovule.core import load
from ovule.core.files.checkpoints import evolve_with_checkpoint
from ovule.core.formats.codec import to_json
from ovule.core.formats.drawings import encode_drawing
from ovule.core.library import Library, Session
from ovule.core.substrate import Settings, evolve
from ovule.core.substrate.builtin import built_in
from tests.support.window import choose_file, drag, press, settle

SEED = ROOT / "seeds" / "butterfly.svg"
LATEST = "latest"
"""Names the version that the next start must bring back."""
LONGEST_LIFE = 1.0
"""Seconds, from the first thing kept."""
SLOWEST_START = 600


def digest(data):
    return hashlib.sha256(data).hexdigest()


def digest_of(*things, encode=to_json):
    """Of their values: a weight that was bred as 1 reads back as 1.0."""
    values = [json.loads(encode(each), parse_int=float) for each in things]
    return digest(json.dumps(values).encode())


def window():
    apply_theme(QApplication(["ovule", "-platform", "offscreen"]), "dark")
    studio = Studio()
    studio.show()
    studio.activateWindow()
    settle(studio)
    press(studio, "Ctrl+2")
    if not studio.breed.controller.snapshot:
        studio.file_opener.open(SEED)
        settle(studio)
    return studio


def sessions(home):
    with closing(Library(home / "ovule")) as library:
        for each in library.sessions():
            yield Session.reopened(library, each.id)
        with closing(sqlite3.connect(library.store.path)) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


class Breeding:
    def work(self, home, say):
        def keep(snapshot):
            grid = snapshot.grid
            say("kept", grid.step.id, digest_of(*(each.genome for each in grid.tiles)))

        studio = window()
        say("back", LATEST, studio.breed.controller.snapshot.grid.step.id)
        studio.breed.controller.shown.connect(keep)
        while True:
            studio.breed.commands.breed.trigger()
            settle(studio)

    def found(self, home):
        for session in sessions(home):
            yield LATEST, session.place.step
            for key, step in session.steps.items():
                yield key, digest_of(*(session.picture(each).genome for each in step.tiles))


class Editing:
    def work(self, home, say):
        def tell(what):
            say(what, LATEST, digest_of(document.state.genome))

        studio = window()
        session = studio.breed.controller.snapshot.session
        for ref in session.family:
            say("back", LATEST, digest_of(session.picture(ref).genome))
        press(studio, "E")
        document = studio.editor.document
        document.select(["eyespot"])
        settle(studio)
        document.changed.connect(partial(tell, "shown"))
        for key in cycle(["Right", "Down"]):
            press(studio, key)
            tell("kept")

    def found(self, home):
        for session in sessions(home):
            for genome in session.library.edits(session.id).values():
                yield LATEST, digest_of(genome)


class Drawing:
    def work(self, home, say):
        def tell(what):
            say(what, LATEST, digest_of(document.drawing, encode=encode_drawing))

        studio, rng = window(), Random(os.getpid())
        press(studio, "Ctrl+1")
        document, canvas = studio.draw.document, studio.draw.canvas
        tell("back")
        document.changed.connect(partial(tell, "shown"))
        while True:
            press(studio, "U")
            start = QPoint(rng.randint(80, 380), rng.randint(120, 420))
            drag(canvas, start, start + QPoint(40, 30))
            tell("kept")

    def found(self, home):
        folder = Drafts()
        drafts = folder.waiting(100)
        folder.release()
        assert len(drafts) == len(list(home.glob("ovule/drafts/*.json")))
        for _, draft, _ in drafts[:1]:
            yield LATEST, digest_of(draft.drawing, encode=encode_drawing)


class Exporting:
    """Pictures and animations of every format, through their dialogs."""

    def work(self, home, say):
        def note(notice):
            if notice.text.startswith("Saved "):
                name = notice.text.removeprefix("Saved ")
                say("kept", name, digest((folder / name).read_bytes()))

        studio, rng, folder = window(), Random(os.getpid()), home / "exports"
        folder.mkdir(exist_ok=True)
        studio.breed.said.connect(note)
        for number in count():
            press(studio, rng.choice(["Ctrl+E", "Ctrl+E", "Ctrl+Shift+E"]) if number else "Ctrl+S")
            if dialog := studio.findChild(ExportDialog):
                dialog.format.setCurrentIndex(rng.randrange(dialog.format.count()))
                dialog.accept()
            choose_file(studio, folder / f"{os.getpid()}-{number}")

    def found(self, home):
        for path in home.glob("exports/[!.]*"):
            if path.suffix == ".json":
                load(path)
            elif path.suffix == ".svg":
                ElementTree.parse(path)
            elif path.suffix == ".pdf":
                assert path.read_bytes().rstrip().endswith(b"%%EOF")
            elif path.suffix == ".mp4":
                assert b"moov" in path.read_bytes()
            else:
                with Image.open(path) as image:
                    for frame in ImageSequence.Iterator(image):
                        frame.load()
            yield path.name, digest(path.read_bytes())
        assert len(list(home.glob("exports/.*.part"))) <= 1  # The next export clears it away.


class Running:
    """However often it is killed, a run must match one that never was."""

    def __init__(self):
        self._unbroken = []

    def work(self, home, say):
        path, written = home / "run", None
        if path.exists():
            say("back", LATEST, self._version(self._last(path)))
        for report in evolve_with_checkpoint(path, *self._run(100_000)):
            if written != (written := path.stat().st_mtime_ns):
                say("kept", report.generation, self._version(report))

    def found(self, home):
        last = self._last(home / "run")
        if not self._unbroken:
            self._reports = evolve(*self._run(100_000))
        while not self._unbroken or self._unbroken[-1][0] < last.generation:
            report = next(self._reports)
            self._unbroken.append((report.generation, self._version(report)))
        assert self._unbroken[-1] == (last.generation, self._version(last))
        return [*self._unbroken, (LATEST, self._version(last))]

    def _run(self, generations):
        return built_in("spirals"), Settings(generations=generations, learn=False), 1

    def _last(self, path):
        """A run that is past its limit repeats its last report."""
        return next(evolve_with_checkpoint(path, *self._run(1)))

    def _version(self, report):
        return f"{report.generation} {report.sse!r} {digest_of(report.champion.genome)}"


WORK = {kind.__name__.lower(): kind for kind in (Breeding, Editing, Drawing, Exporting, Running)}


def victim(name, home, pipe):
    WORK[name]().work(home, lambda *words: pipe.send(words))


def killed(name, home, life):
    """All that the process said."""
    context, said = get_context("spawn"), []
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=victim, args=(name, home, theirs))
    process.start()
    theirs.close()
    try:
        while not said or said[-1][0] != "kept":
            assert ours.poll(SLOWEST_START)
            said.append(ours.recv())
        end = time.monotonic() + life
        while (left := end - time.monotonic()) > 0 and ours.poll(left):
            said.append(ours.recv())
    finally:
        process.kill()
        process.join()
    with suppress(EOFError):
        while True:
            said.append(ours.recv())
    return said


def trial(name, kills, rng):
    work, allowed, latest = WORK[name](), defaultdict(list), None
    kept = lost = damaged = returned = expected = 0
    with TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        for _ in range(kills):
            said = killed(name, Path(folder), rng.uniform(0, LONGEST_LIFE))
            expected += latest is not None
            returned += ("back", LATEST, latest) in said
            for what, key, version in said:
                if what == "kept":
                    kept, allowed[key] = kept + 1, [version]
                elif what == "shown":
                    allowed[key].append(version)
            try:
                found = dict(work.found(Path(folder)))
            except Exception:
                traceback.print_exc()
                damaged += 1
                continue
            lost += sum(found.get(key) not in versions for key, versions in allowed.items())
            latest = found.get(LATEST)
    row = name, kills, kept, lost, damaged, f"{returned} of {expected}"
    return row, not lost and not damaged and returned == expected


def main(kills="50", *names):
    rng, names = Random(1), names or WORK
    rows, verdicts = zip(*(trial(it, int(kills) // len(names), rng) for it in names), strict=True)
    header = "Work", "Kills", "Times kept", "Lost", "Kills that damaged a file", "Came back"
    print_table("kill -9 at random moments", header, rows)
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
