"""Choosing an animation while watching it play."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from ovule.app.widgets.controls import choice, number
from ovule.app.widgets.exporting.form import ExportDialog, tick_box
from ovule.app.widgets.exporting.queue import Write
from ovule.app.widgets.exporting.subject import Subject
from ovule.app.widgets.images import to_image
from ovule.app.widgets.worker import Reporter, Worker
from ovule.core import limits
from ovule.core.animation import morph, sway
from ovule.core.files.animations import available_suffixes, save_animation
from ovule.core.genome import Genome
from ovule.core.rendering import fitted_size, render

_NAMES = {".gif": "GIF", ".webp": "WebP", ".png": "PNG", ".mp4": "MP4"}
_MOST_PREVIEWED = 120

Pictures = Callable[[], Sequence[Genome]]


class AnimationDialog(ExportDialog):
    def __init__(self, parent: QWidget, subject: Subject, painter: Worker) -> None:
        super().__init__(parent, "Export animation", subject, painter)
        self._subject = subject
        self.images: list[QImage] = []
        self._shown = 0
        self._sources: dict[str, Pictures] = {"This picture, swaying": lambda: [subject.genome]}
        if subject.lineage:
            self._sources["From the seed to this picture"] = cache(partial(list, subject.lineage()))
        if len(subject.picked) > 1:
            self._sources["Through the picked pictures"] = lambda: subject.picked
        self.source = choice("What to animate", dict.fromkeys(self._sources))
        self.frames = number("Frames", 2, limits.FRAMES)
        self.fps = number("Speed", 1, limits.FRAME_RATE, suffix=" frames a second")
        self.side = number("Size", 16, limits.ANIMATION_SIDE, suffix=" px")
        for field, usual in ((self.frames, 60), (self.fps, 20), (self.side, 512)):
            field.setValue(usual)
        self.returns = tick_box(
            "There and back", "Return to the start, so that the loop is seamless"
        )
        self.format = choice("Format", {_NAMES[suffix]: suffix for suffix in available_suffixes()})
        self.lay_out(
            ("Show", self.source),
            ("", self.returns),
            ("Frames", self.frames),
            ("Speed", self.fps),
            ("Size", self.side),
            ("Format", self.format),
        )
        self.remember(self.source, self.returns, self.frames, self.fps, self.side, self.format)
        if len(subject.picked) > 1:
            self.source.setCurrentIndex(self.source.count() - 1)
        self._player = QTimer(self)
        self._player.timeout.connect(self._advance)
        self.finished.connect(self._player.stop)
        for changed in (
            self.source.currentIndexChanged,
            self.returns.toggled,
            self.frames.valueChanged,
            self.preview.pixels_changed,
        ):
            changed.connect(self._prepare)
        self.fps.valueChanged.connect(self._pace)
        self._prepare()

    def writer(self) -> Write:
        frames, fps = self._film(), round(self.fps.value())
        size = fitted_size(self._subject.genome, round(self.side.value()))
        return lambda path, progress: save_animation(frames(), path, size, fps, progress)

    def _film(self) -> Pictures:
        """What gives the frames, as the fields now stand. Call it on a worker."""
        pictures = self._sources[self.source.currentText()]
        return partial(_frames, pictures, round(self.frames.value()), self.returns.isChecked())

    def _stride(self) -> int:
        return -(-round(self.frames.value()) // _MOST_PREVIEWED)

    def _prepare(self) -> None:
        film, stride = self._film(), self._stride()
        size = fitted_size(self._subject.genome, self.preview.picture_side())

        def paint(report: Reporter) -> None:
            for genome in film()[::stride]:
                report(to_image(render(genome, size, 2)))

        self.show_row(self.returns, self.source.currentIndex() > 0)
        self.images, self._shown = [], 0
        self.painter.drop()
        self.painter.stream(paint, self.images.append)
        self._pace()

    def _pace(self) -> None:
        self._player.start(round(1000 * self._stride() / self.fps.value()))
        self.summary.setText(f"It lasts {self.frames.value() / self.fps.value():.1f} seconds.")

    def _advance(self) -> None:
        if self._shown >= len(self.images) and not self.painter.is_busy:
            self._shown = 0
        if self._shown < len(self.images):
            self.preview.set_image(self.images[self._shown])
            self._shown += 1


def _frames(pictures: Pictures, count: int, returns: bool) -> Sequence[Genome]:
    genomes = list(pictures())
    if len(genomes) == 1:
        return sway(genomes[0], count)
    if not returns:
        return morph(genomes, count)
    # The last frame would repeat the first.
    return morph(genomes + genomes[-2::-1], count + 1)[:-1]
