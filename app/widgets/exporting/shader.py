"""Choosing how a shader is framed, and whether it moves."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial

from PySide6.QtWidgets import QWidget

from ovule.app.widgets.controls import number
from ovule.app.widgets.exporting.background import Format
from ovule.app.widgets.exporting.fields import tick_box
from ovule.app.widgets.exporting.playing import PlayingDialog
from ovule.app.widgets.exporting.queue import Write
from ovule.app.widgets.exporting.size import Preset
from ovule.app.widgets.exporting.subject import Size, Subject
from ovule.app.widgets.worker import Worker
from ovule.core import limits
from ovule.core.animation import sway
from ovule.core.files.shaders import save_shader
from ovule.core.framing import PRESETS
from ovule.core.genome import Genome

_FORMATS = {"GLSL shader": Format(".glsl")}
_SHAPES: dict[str, Preset] = {
    "Its own shape": 1024,
    "Wide (16:9)": PRESETS["hd"],
    "Tall (9:16)": PRESETS["9:16"],
}
_PREVIEW_RATE = 20


class ShaderDialog(PlayingDialog):
    formats, presets = _FORMATS, _SHAPES

    def __init__(self, parent: QWidget, subject: Subject, painter: Worker) -> None:
        super().__init__(parent, "Export shader", subject, painter, [subject.genome])
        self._films = lru_cache(1)(lambda *how: cache(partial(_frames, subject.genome, *how)))
        self.moves = tick_box("Move with iTime", "Sway in a loop, as an animation does")
        self.seconds = number("Loop", 0.5, 60, 1, " seconds")
        self.seconds.setValue(3)
        shape = self.sheet.preset
        shape.removeItem(shape.count() - 1)  # The host sets the pixels, so none can be typed.
        shape.setToolTip("The shape of the frame that it will run in")
        self.lay_out(
            [
                ("Frame", shape),
                ("", self.moves),
                ("Amount", self.amount_row),
                ("Loop", self.seconds),
            ],
            [shape, self.moves, self.amount, self.seconds],
        )
        for changed in (self.moves.toggled, self.amount.valueChanged, self.seconds.valueChanged):
            changed.connect(self.refresh)
        shape.setFocus()

    def writer(self) -> Write:
        genome, (_, view) = self.subject.genome, self.options().frame(self.subject.shape)
        motion = self.motion if self.moves.isChecked() else 0, self.seconds.value()
        return lambda path, progress: save_shader(genome, path, 1, view, *motion, progress)

    def most_pixels(self) -> Size:
        return limits.PNG_SIDE, limits.PNG_SIDE

    def remarks(self) -> Iterable[str]:
        yield "Paste the file into Shadertoy's Image tab."

    def draw_preview(self) -> None:
        moves, seconds = self.moves.isChecked(), self.seconds.value()
        for field in (self.amount, self.seconds):
            field.setEnabled(moves)
        count = round(seconds * _PREVIEW_RATE) if moves else 1
        self.play(self._films(count, self.motion), count, _PREVIEW_RATE)


def _frames(genome: Genome, count: int, amount: float) -> Sequence[Genome]:
    return sway(genome, count, amount) if count > 1 else [genome]
