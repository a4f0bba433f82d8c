"""Choosing an animation while watching it play."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial

from PySide6.QtWidgets import QWidget

from ovule.app.widgets.controls import choice, number
from ovule.app.widgets.exporting.background import Format, Wish
from ovule.app.widgets.exporting.fields import Field, tick_box
from ovule.app.widgets.exporting.playing import Pictures, PlayingDialog
from ovule.app.widgets.exporting.queue import Write
from ovule.app.widgets.exporting.size import Preset
from ovule.app.widgets.exporting.subject import Size, Subject
from ovule.app.widgets.worker import Worker
from ovule.core import limits
from ovule.core.animation import morph, sway
from ovule.core.files.animations import ALPHA_SUFFIXES, SUFFIXES, missing_for, save_animation
from ovule.core.framing import PRESETS
from ovule.core.genome import Genome

_NAMES = {".gif": "GIF", ".webp": "WebP", ".png": "Animated PNG", ".mp4": "MP4"}
_CLEAR = frozenset({Wish.ALPHA, Wish.KEY})
_FORMATS = {
    _NAMES[suffix]: Format(suffix, _CLEAR if suffix in ALPHA_SUFFIXES else frozenset())
    for suffix in SUFFIXES
}
_PRESETS: dict[str, Preset] = {
    "Its own shape, small": 512,
    "Its own shape, large": 1080,
    **{PRESETS[name].label: PRESETS[name] for name in ("hd", "9:16")},
}


class AnimationDialog(PlayingDialog):
    formats, presets = _FORMATS, _PRESETS

    def __init__(self, parent: QWidget, subject: Subject, painter: Worker) -> None:
        super().__init__(parent, "Export animation", subject, painter, [subject.genome])
        self._sources: dict[str, Pictures] = {"This picture, swaying": lambda: [subject.genome]}
        if subject.lineage:
            self._sources["From the seed to this picture"] = cache(partial(list, subject.lineage()))
        if len(subject.picked) > 1:
            self._sources["Through the picked pictures"] = lambda: subject.picked
        self._groundless: set[str] = set()
        self._films = lru_cache(1)(lambda *how: cache(partial(_frames, *how)))
        self.source = choice("What to animate", dict.fromkeys(self._sources))
        self.frames = number("Frames", 2, limits.FRAMES)
        self.fps = number("Speed", 1, limits.FRAME_RATE, suffix=" frames a second")
        self.frames.setValue(60)
        self.fps.setValue(20)
        tip = "Return to the start, so that the loop is seamless"
        self.returns = tick_box("There and back", tip, ticked=True)
        own: list[Field] = [self.source, self.returns, self.amount, self.frames, self.fps]
        self.lay_out(
            [
                ("Show", self.source),
                ("", self.returns),
                ("Amount", self.amount_row),
                ("Frames", self.frames),
                ("Speed", self.fps),
                *self.sheet.rows,
                ("Format", self.format),
            ],
            [*own, *self.sheet.remembered],
        )
        for changed in (
            self.source.currentIndexChanged, self.returns.toggled, self.amount.valueChanged,
            self.frames.valueChanged, self.fps.valueChanged,
        ):  # fmt: skip
            changed.connect(self.refresh)
        if len(subject.picked) > 1:
            self.source.setCurrentIndex(self.source.count() - 1)
        self.source.setFocus()

    def writer(self) -> Write:
        film, options, fps = self._film(), self.options(), round(self.fps.value())
        return lambda path, progress: save_animation(film(), path, options, fps, progress)

    def refresh(self) -> None:
        is_morph = self.source.currentIndex() > 0
        self.show_row(self.returns, is_morph)
        self.show_row(self.amount_row, not is_morph)
        self.background.suit_morph(
            self.source.currentText() not in self._groundless if is_morph else None
        )
        super().refresh()
        self.export.setEnabled(not missing_for(self.suffix))

    def learn_backgrounds(self, has_grounds: bool) -> None:
        if not has_grounds and self.source.currentText() not in self._groundless:
            self._groundless.add(self.source.currentText())
            self.refresh()

    def most_pixels(self) -> Size:
        return limits.ANIMATION_SIDE, limits.ANIMATION_SIDE

    def remarks(self) -> Iterable[str]:
        yield f"It lasts {self.frames.value() / self.fps.value():.1f} seconds."
        if self.sheet.is_reduced:
            yield f"Reduced to fit: an animation holds {limits.ANIMATION_SIDE:,} pixels a side."
        if missing := missing_for(self.suffix):
            yield f"{missing}."
        elif self.suffix == ".gif" and self.options().has_alpha:
            yield "A GIF's cut edges are hard; WebP keeps them smooth."

    def draw_preview(self) -> None:
        self.play(self._film(), round(self.frames.value()), self.fps.value())

    def _film(self) -> Pictures:
        """What gives the frames, as the fields now stand."""
        pictures, count = self._sources[self.source.currentText()], round(self.frames.value())
        return self._films(pictures, count, self.returns.isChecked(), self.motion)


def _frames(pictures: Pictures, count: int, returns: bool, amount: float) -> Sequence[Genome]:
    genomes = list(pictures())
    if len(genomes) == 1:
        return sway(genomes[0], count, amount)
    if not returns:
        return morph(genomes, count)
    # The last frame would repeat the first.
    return morph(genomes + genomes[-2::-1], count + 1)[:-1]
