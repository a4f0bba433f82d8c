"""An export dialog whose preview plays."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from ovule.app.widgets.controls import label, row, slider
from ovule.app.widgets.exporting.form import ExportDialog
from ovule.app.widgets.exporting.subject import Subject
from ovule.app.widgets.images import to_image
from ovule.app.widgets.progressive import Layer
from ovule.app.widgets.worker import Reporter, Worker
from ovule.core import limits
from ovule.core.files.animations import frame_painter
from ovule.core.framing import size_of
from ovule.core.genome import Genome
from ovule.core.rendering.cutouts import has_background

Pictures = Callable[[], Sequence[Genome]]
"""Call it on a worker."""

_MOST_PREVIEWED = 120
_USUAL_AMOUNT, _LEAST_AMOUNT = 10, 1
"""On the slider."""


class PlayingDialog(ExportDialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        subject: Subject,
        painter: Worker,
        genomes: Sequence[Genome],
    ) -> None:
        super().__init__(parent, title, subject, painter, genomes)
        most = round(limits.AMOUNT * _USUAL_AMOUNT)
        self.amount = slider("Amount", "How far things move", _LEAST_AMOUNT, most, _USUAL_AMOUNT)
        self.amount.setPageStep(_USUAL_AMOUNT // 2)
        self.amount_row = row(label("calm", "hint"), self.amount, label("lively", "hint"))
        self.played: list[tuple[Genome, Layer]] = []
        self._genome = subject.genome
        self._shown = 0
        self._playing: object = None
        self._player = QTimer(self)
        self._player.timeout.connect(self._advance)
        self.finished.connect(self._player.stop)

    @property
    def motion(self) -> float:
        return self.amount.value() / _USUAL_AMOUNT

    def shown_genome(self) -> Genome:
        return self._genome

    def learn_backgrounds(self, has_grounds: bool) -> None:
        """Told, once the film has been made, whether all of it has a background to remove."""

    def play(self, film: Pictures, frames: int, fps: float) -> None:
        """It starts over only if the film or its framing is new."""
        stride, place = -(-frames // _MOST_PREVIEWED), self.preview.place()
        width, height = self.sheet.pixels
        options = replace(self.options(), size=size_of(width / height, self.preview.picture_side()))

        def paint(report: Reporter) -> bool:
            """Whether every frame has a background, which only making them tells."""
            genomes, is_cut = film(), options.transparent
            has_grounds = has_background(genomes[0])
            if is_cut and not has_grounds:
                return False
            pixels = frame_painter(genomes[0], options).pixels
            for number in range(0, len(genomes), stride):
                genome = genomes[number]
                has_grounds &= has_background(genome)
                if is_cut and not has_grounds:
                    break
                report((genome, (to_image(pixels(genome)), place)))
            return has_grounds

        if (film, options) != self._playing:
            self._playing, self.played, self._shown = (film, options), [], 0
            self.painter.drop()
            self.painter.stream(paint, self.played.append, self.learn_backgrounds)
        self._player.start(round(1000 * stride / fps))

    def _advance(self) -> None:
        if self._shown >= len(self.played) and not self.painter.is_busy:
            self._shown = 0
        if self._shown < len(self.played):
            self._genome, layer = self.played[self._shown]
            self.preview.show_layer(layer)
            self._shown += 1
