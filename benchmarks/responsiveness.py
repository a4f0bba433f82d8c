"""The longest that each action keeps the interface thread from its events, and idle CPU time.

Run with `python -m benchmarks.responsiveness`, or add `clicks` for only the times from a click to
its grid. The pause is by the clock, so it counts waiting for the interpreter and for a core; the
thread's own CPU time beside it does not. The WebP is 8,192 pixels a side for the seed, and 4K for
the large drawing.
"""

import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from PIL import Image, ImageFilter
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QWidget

from benchmarks.harness import OUTSIDE_DATA, ROOT, duration, print_table
from ovule.app.widgets.settings import settings
from ovule.app.widgets.theme import apply_theme
from ovule.app.widgets.worker import Worker
from ovule.app.window.launch import favour_the_interface
from ovule.app.window.studio import Studio

Step = Callable[[], object]
Script = Iterator[tuple[str, list[Step]]]

_LEFT, _NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
_FRAME = 0.016
_QUIET = 0.15
_IDLE_MS = 2000
_CLICKS = 5
_REST_FRAMES = 30
_HEAVIEST = OUTSIDE_DATA / "svg-art" / "flags" / "mx.svg"
"""It compiles to 65,000 links."""


def longest_pause(studio: Studio, steps: list[Step]) -> tuple[float, float]:
    """Take a step each frame, then wait for all work to end. Seconds by the clock, and of CPU."""
    workers: list[Worker] = []
    pause = work = due = 0.0
    busy_at = time.perf_counter()
    while (start := time.perf_counter()) < busy_at + _QUIET:
        used = time.thread_time()
        is_stepping = bool(steps) and start >= due
        if is_stepping:
            steps.pop(0)()
            due = start + _FRAME
        QApplication.processEvents()
        time.sleep(0.001)
        pause, work = max(pause, time.perf_counter() - start), max(work, time.thread_time() - used)
        if not any(worker.is_busy for worker in workers):
            workers = studio.findChildren(Worker)
        if is_stepping or steps or any(worker.is_busy for worker in workers):
            busy_at = time.perf_counter()
    return pause, work


def idle_share() -> float:
    """Of one core, for the whole process."""
    loop, used = QEventLoop(), time.process_time()
    QTimer.singleShot(_IDLE_MS, loop.quit)
    loop.exec()
    return (time.process_time() - used) / (_IDLE_MS / 1000)


def time_to_grid(studio: Studio, before: list[Step], click: Step) -> tuple[float, float, float]:
    """Seconds from the click until the first tiles and all are painted, and the longest pause."""
    times: list[float] = []

    def begin() -> None:
        times.append(time.perf_counter())
        click()

    def note() -> None:
        studio.repaint()
        times.append(time.perf_counter())

    connection = studio.breed.controller.shown.connect(note)
    pause, _ = longest_pause(studio, [*before, begin])
    studio.breed.controller.disconnect(connection)
    return times[1] - times[0], times[-1] - times[0], pause


def _breed_tile(studio: Studio, index: int, rests: bool) -> tuple[float, float, float]:
    tile = studio.breed.grid.tiles[index]
    rest = [partial(QTest.mouseMove, tile, QPoint(30, 20 + n % 2)) for n in range(_REST_FRAMES)]
    return time_to_grid(studio, rest if rests else [], partial(QTest.mouseDClick, tile, _LEFT))


def _time_clicks(studio: Studio) -> None:
    rows = []

    def add(name: str, action: str, times: list[tuple[float, float, float]]) -> None:
        first, whole, pause = zip(*times, strict=True)
        rows.append([name, action, *map(duration, (median(first), median(whole), max(pause)))])

    seeds = [ROOT / "seeds" / f"{name}.svg" for name in ("insect", "flower", "fox")]
    for path in [*seeds, *filter(Path.exists, [_HEAVIEST])]:
        add(path.name, "Open", [time_to_grid(studio, [], partial(studio.file_opener.open, path))])
        for rests in (False, True) if path in seeds else (False,):
            times = []
            for index in range(_CLICKS if path in seeds else 1):
                times.append(_breed_tile(studio, index, rests))
                longest_pause(studio, [studio.breed.commands.back.trigger])
            add(path.name, "Click, after half a second on the tile" if rests else "Click", times)
    print_table(
        f"From a click to a grid of 24, the median of {_CLICKS} for a seed",
        ["File", "Action", "First tiles", "Whole grid", "Longest pause"],
        rows,
    )


def _drag(widget: QWidget, start: QPoint) -> list[Step]:
    path = [start + QPoint(4 * step, 2 * step) for step in range(20)]
    return [
        partial(QTest.mousePress, widget, _LEFT, _NO_KEYS, start),
        *(partial(QTest.mouseMove, widget, point) for point in path),
        partial(QTest.mouseRelease, widget, _LEFT, _NO_KEYS, path[-1]),
    ]


def _script(studio: Studio, folder: Path, drawing: Path, photo: Path) -> Script:
    def press(*keys: str) -> list[Step]:
        return [partial(QTest.keySequence, studio.windowHandle(), QKeySequence(k)) for k in keys]

    def save() -> None:
        (dialog,) = [each for each in studio.findChildren(QFileDialog) if each.isVisible()]
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(folder / str(time.time_ns())))
        dialog.accept()

    def export(preset: str, form: str) -> Script:
        yield "Export: open the dialog", press("Ctrl+E")
        dialog = QApplication.activeModalWidget()
        assert isinstance(dialog, QDialog)
        dialog.sheet.preset.setCurrentText(preset)
        dialog.format.setCurrentText(form)
        assert (dialog.sheet.preset.currentText(), dialog.format.currentText()) == (preset, form)
        yield "Export: ask for a file", [dialog.accept]
        yield f"Export: write a {form}", [save, studio.activateWindow]

    yield "Seeds: show", press("Ctrl+0")
    yield "Seeds: open one", [partial(studio.gallery.seed_chosen.emit, drawing)]
    for _ in range(3):
        yield "Breed: a generation", press("Return")
    yield "Breed: undo", press("Ctrl+Z")
    yield "Breed: family tree", press("T", "G")
    yield from export("Its own shape, medium", "PNG")
    yield from export("Its own shape, large" if drawing.parent != folder else "Screen (4K)", "WebP")
    yield from export("Its own shape, medium", "SVG")
    yield "Inspector: open", press("I")
    inspector = studio.inspector
    network, link = inspector.network, inspector.genome.links[len(inspector.genome.links) // 2]
    yield "Inspector: choose a link", [partial(network.chosen.emit, link.key)]
    slider = inspector.editor.slider
    yield "Inspector: drag a weight", _drag(slider, slider.rect().center())
    yield "Inspector: unfold the network", [partial(network.fold, ())]
    yield "Inspector: point at the network", _drag(network, network.rect().center())[1:-1]
    yield "Inspector: pan the network", _drag(network, network.rect().center())
    yield "Inspector: undo and leave", press("Ctrl+Z", "Esc")
    yield "Draw: open the seed", press("Ctrl+D")
    canvas = studio.draw.canvas
    yield "Draw: an ellipse", press("E") + _drag(canvas, canvas.rect().center())
    yield "Draw: click", [partial(QTest.mouseClick, canvas, _LEFT, _NO_KEYS, QPoint(60, 60))]
    centre = QPointF(*studio.draw.document.drawing.items[-1].geometry[:2])
    yield "Draw: move one", press("V") + _drag(canvas, canvas.to_widget(centre).toPoint())
    yield "Draw: undo", press("Ctrl+Z")
    yield "Draw: select all", press("Ctrl+A")
    yield "Draw: move all", _drag(canvas, canvas.to_widget(centre).toPoint())
    yield "Draw: trace a picture", [partial(studio.file_opener.open, photo)]
    yield "Grow: show", press("Ctrl+3")
    studio.grow.runner.set_pace(0)
    yield "Grow: run XOR", [studio.grow.controls.run.trigger]


def _large_inputs(folder: Path) -> tuple[Path, Path, Path]:
    rng, drawing = random.Random(1), folder / "crowd.svg"
    ellipses = "".join(
        f'<ellipse cx="{rng.uniform(20, 380)}" cy="{rng.uniform(20, 380)}" rx="{rng.uniform(3, 9)}"'
        f' ry="{rng.uniform(3, 9)}" fill="#{rng.randrange(0x1000000):06x}"/>'
        for _ in range(999)
    )
    drawing.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 400">{ellipses}</svg>'
    )
    blots = Image.frombytes("RGB", (4, 3), rng.randbytes(36)).filter(ImageFilter.SMOOTH)
    for name, size in (("small", (400, 300)), ("large", (4000, 3000))):
        blots.resize(size).save(folder / f"{name}.jpg")
    return drawing, folder / "small.jpg", folder / "large.jpg"


def _time_actions(studio: Studio, folder: Path) -> None:
    crowd, small, large = _large_inputs(folder)
    pauses: dict[str, dict[Path, tuple[float, float]]] = {}
    idle: dict[str, float] = {}
    inputs = (ROOT / "seeds" / "insect.svg", small), (crowd, large)
    for drawing, photo in inputs:
        for name, steps in _script(studio, folder, drawing, photo):
            results = pauses.setdefault(name, {})
            results[drawing] = max(longest_pause(studio, steps), results.get(drawing, (0, 0)))
            if (notice := studio.banner.notice) and notice.is_problem:
                raise RuntimeError(f"{name}: {notice.text}")
            if (page := type(studio.pages.currentWidget()).__name__) not in idle:
                idle[page] = idle_share()
    nodes = len(studio.inspector.genome.nodes)
    print_table(
        "Longest pause in ms (the interface thread's own CPU time)",
        ["Action", "A bundled seed, first use", f"1,000 ellipses, {nodes:,} nodes, a 12 MP photo"],
        [
            [name, *(f"{1000 * pause:.0f} ({1000 * work:.0f})" for pause, work in results.values())]
            for name, results in pauses.items()
        ],
    )
    print_table("Idle", ["Page", "Of one core"], [(page, f"{idle[page]:.2%}") for page in idle])


def main(folder: Path) -> None:
    os.environ["XDG_DATA_HOME"] = str(folder)
    settings().setValue("folder", str(folder))
    favour_the_interface()
    apply_theme(QApplication(["ovule", "-platform", "offscreen"]), "dark")
    studio = Studio()
    studio.show()
    longest_pause(studio, [studio.activateWindow, studio.warm_up])
    if "clicks" not in sys.argv[1:]:
        _time_actions(studio, folder)
        longest_pause(studio, [studio.gallery.cards[0].click])
    _time_clicks(studio)
    studio.close()


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
