"""The selection as numbers and colours."""

from collections.abc import Callable
from functools import partial
from math import isclose
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QGridLayout, QSlider, QWidget

from ovule.app.draw.commands import PAGE_SHAPES, shaded
from ovule.app.draw.document import Document
from ovule.app.draw.part_actions import MIRRORS
from ovule.app.draw.swatch import Swatch
from ovule.app.widgets.controls import (
    action,
    button,
    choice,
    column,
    label,
    number,
    row,
    section,
    slider,
)
from ovule.core import limits
from ovule.core.drawing import Drawing, Gradient, Item, Paint, Shape, editing, shading
from ovule.core.drawing.model import Fill, shapes_in
from ovule.core.drawing.shapes import frame_around, mean_paint

_FAR = 1e7
_MOST_ASPECT = 16
_MOST_STOPS, _STOPS_A_ROW = 19, 5
_FRAME_FIELDS = {
    "cx": "Centre x",
    "cy": "Centre y",
    "rx": "Width",
    "ry": "Height",
    "angle": "Angle",
}


class Properties(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._gesture = 0
        self._is_showing = False
        self.frame = {
            field: number(name, 0.001 if field[0] == "r" else -_FAR, _FAR, 1)
            for field, name in _FRAME_FIELDS.items()
        }
        self.frame["angle"].setSuffix("°")
        self.fill, self.stroke = Swatch("Fill"), Swatch("Outline")
        self.background = Swatch("Background", optional=False)
        self.shading = choice(
            "One colour, or a gradient", {"Flat": "flat", "Linear": "linear", "Radial": "radial"}
        )
        self.stops = [
            Swatch(f"Colour {index + 1} of the gradient", none="Remove")
            for index in range(_MOST_STOPS)
        ]
        self.add_stop = action(
            self,
            "Add a colour to the gradient",
            "Add a colour to the gradient",
            self._add_stop,
            symbol="plus",
        )
        self._adder, self._stops = button(self.add_stop), QGridLayout()
        self.page_shape = choice("Shape of the page", PAGE_SHAPES)
        self.page_shape.setPlaceholderText("Other")
        self.page_size = [number(f"{name} of the page", 0, _FAR, 1) for name in ("Width", "Height")]
        self.stroke_width = number("Outline width", 0, _FAR, 1)
        self.opacity = slider("Opacity", "How much it hides what lies beneath", 1, 100, 100)
        self.softness = slider("Softness", "From a crisp edge to a glow", 0, 100, 0)
        self.mirror = choice("Mirror", MIRRORS)
        self.radial = number("Copies around the centre", 1, limits.COPIES, suffix=" copies")
        self.radial.setSpecialValueText("None")
        self.axis = choice("Direction of the row", {"Down": "y", "Right": "x"})
        self.wave = choice(
            "Saw copies exactly; sine is the paper's", {"Saw": "saw", "Sine": "sine"}
        )
        self.spacing = number("Spacing", 0.001, _FAR, 1)
        self.count = number("Copies in all", 1, limits.COPIES)
        self.count.setSpecialValueText("Fill the page")

        for field, box in self.frame.items():
            self._bind(box, partial(self._reframed, field))
        self._bind(self.fill, partial(self._restyled, "fill"))
        self._bind(self.stroke, self._outlined)
        self._bind(self.shading, lambda kind: shaded(kind, document.drawing, document.selection))
        self._stops.setSpacing(0)
        self._stops.setColumnStretch(_STOPS_A_ROW, 1)
        for index, swatch in enumerate(self.stops):
            swatch.setIconSize(QSize(18, 18))
            swatch.setFixedWidth(32)
            self._stops.addWidget(swatch, *divmod(index, _STOPS_A_ROW))
            self._bind(swatch, partial(self._stop_painted, index))
        self._adder.setFixedSize(32, 32)  # Else it is squeezed to nothing as its row appears.
        self._stops.addWidget(self._adder, *divmod(_MOST_STOPS, _STOPS_A_ROW))
        self._bind(self.page_shape, lambda aspect: editing.with_aspect(document.drawing, aspect))
        for index, box in enumerate(self.page_size):
            self._bind(box, partial(self._page_resized, index))
        self._bind(self.stroke_width, partial(self._restyled, "stroke_width"))
        self._bind(self.softness, lambda value: self._restyled("softness", value / 100))
        self._bind(self.opacity, lambda value: self._each(partial(replace, opacity=value / 100)))
        self._bind(self.mirror, lambda value: self._annotated(mirror=value))
        self._bind(self.radial, lambda value: self._annotated(radial=int(value)))
        self._bind(self.axis, lambda value: self._repeated(axis=value))
        self._bind(self.wave, lambda value: self._repeated(wave=value))
        self._bind(self.spacing, lambda value: self._repeated(spacing=value))
        self._bind(
            self.count, lambda value: self._repeated(count=int(value) if value > 1 else None)
        )
        self._bind(self.background, lambda paint: replace(document.drawing, background=paint))

        self._hint = label(
            "Draw or click a shape to set its size, colour and copies.", "hint", wrap=True
        )
        self._shape = section(
            "Shape",
            Centre=row(self.frame["cx"], self.frame["cy"]),
            Size=row(self.frame["rx"], self.frame["ry"]),
            Angle=self.frame["angle"],
        )
        self._paint = section(
            "Paint",
            Fill=row(self.fill, self.shading),
            Outline=row(self.stroke, self.stroke_width),
        )
        self._gradient = section("", Colours=self._stops)
        self._fading = section("", Opacity=self.opacity, Softness=self.softness)
        self._copies = section("Copies", Mirror=self.mirror, Radial=self.radial)
        self._row = section(
            "", Repeat=row(self.axis, self.wave), Spacing=self.spacing, Count=self.count
        )
        page = section(
            "Page", Ground=self.background, Shape=self.page_shape, Size=row(*self.page_size)
        )
        painting = column(self._paint, self._gradient, self._fading, spacing=5)
        sections = self._hint, self._shape, painting, self._copies, self._row, page
        self.setLayout(column(*sections, None, spacing=10))
        document.changed.connect(self._show)
        self._show()

    def _bind(self, field: QWidget, edit: Callable[[Any], Drawing]) -> None:
        """A run of values from one field, as when a slider is dragged, is one step."""

        def apply(value: object) -> None:
            if not self._is_showing:
                runs = isinstance(field, QSlider | QDoubleSpinBox)
                gesture = (id(field), self._document.selection, self._gesture) if runs else None
                self._document.commit(edit(value), gesture)

        def finish() -> None:
            self._gesture += 1

        if isinstance(field, Swatch):
            field.chosen.connect(apply)
        elif isinstance(field, QComboBox):
            field.activated.connect(lambda: apply(field.currentData()))
        elif isinstance(field, QSlider | QDoubleSpinBox):
            field.valueChanged.connect(apply)
            (field.sliderReleased if isinstance(field, QSlider) else field.editingFinished).connect(
                finish
            )

    def _each(self, change: Callable[[Item], Item]) -> Drawing:
        return editing.changed(self._document.drawing, self._document.selection, change)

    def _reframed(self, field: str, value: float) -> Drawing:
        document = self._document
        if not document.selected:
            return document.drawing
        frame = frame_around(document.selected)
        frame = frame._replace(**{field: value / 2 if field[0] == "r" else value})
        return editing.reframed(document.drawing, document.selection, frame)

    def _restyled(self, field: str, value: object) -> Drawing:
        change = partial(replace, **{field: value})
        return editing.restyled(self._document.drawing, self._document.selection, change)

    def _outlined(self, paint: Paint | None) -> Drawing:
        drawing = self._document.drawing
        usual = max(drawing.page[2:]) / 100
        return editing.restyled(
            drawing,
            self._document.selection,
            lambda e: replace(
                e, stroke=paint, stroke_width=(e.stroke_width or usual) if paint else 0.0
            ),
        )

    def _regraded(self, change: Callable[[Gradient], Gradient | Paint]) -> Drawing:
        def restyle(shape: Shape) -> Shape:
            fill = shading.main_fill(shape)
            return (
                shading.with_main_fill(shape, change(fill)) if isinstance(fill, Gradient) else shape
            )

        return editing.restyled(self._document.drawing, self._document.selection, restyle)

    def _stop_painted(self, index: int, paint: Paint | None) -> Drawing:
        return self._regraded(lambda gradient: shading.stop_painted(gradient, index, paint))

    def _add_stop(self) -> None:
        self._document.commit(self._regraded(shading.stop_added))

    def _page_resized(self, index: int, side: float) -> Drawing:
        sides = list(self._document.drawing.page[2:])
        sides[index], other = side, sides[1 - index]
        sides[1 - index] = min(max(other, side / _MOST_ASPECT), side * _MOST_ASPECT)
        return editing.with_page(self._document.drawing, *sides)

    def _annotated(self, **fields: object) -> Drawing:
        return editing.annotated(self._document.drawing, self._document.selection, **fields)

    def _repeated(self, **fields: object) -> Drawing:
        def change(item: Item) -> Item:
            repeat = item.regularity.repeat and replace(item.regularity.repeat, **fields)
            return replace(item, regularity=replace(item.regularity, repeat=repeat))

        return self._each(change)

    def _show(self) -> None:
        items = self._document.selected
        self.background.show_paint(self._document.drawing.background)
        self._hint.setVisible(not items)
        for each in (self._shape, self._paint, self._fading, self._copies):
            each.setVisible(bool(items))
        self._row.setVisible(bool(items and items[0].regularity.repeat))
        self._is_showing = True
        self._show_gradient(shading.main_fill(shapes_in(items)[0]) if items else None)
        self._show_page()
        if items:
            self._show_values(items)
        self._is_showing = False

    @property
    def _decimals(self) -> int:
        return 1 if max(self._document.drawing.page[2:]) >= 100 else 3

    def _show_page(self) -> None:
        page = self._document.drawing.page
        for box, side in zip(self.page_size, page[2:], strict=True):
            box.setDecimals(self._decimals)
            box.setMinimum(10 * 0.1**self._decimals)
            box.setValue(side)
        fits = [
            isclose(page.width, page.height * each, rel_tol=1e-3) for each in PAGE_SHAPES.values()
        ]
        self.page_shape.setCurrentIndex(fits.index(True) if any(fits) else -1)

    def _show_gradient(self, fill: Fill | None) -> None:
        stops = fill.stops[:_MOST_STOPS] if isinstance(fill, Gradient) else ()
        self._gradient.setVisible(bool(stops))
        self.add_stop.setEnabled(0 < len(stops) < _MOST_STOPS)
        if not stops:
            return
        for swatch, stop in zip(self.stops, stops, strict=False):
            swatch.show_paint(stop.paint)
        if sum(not each.isHidden() for each in self.stops) != len(stops):
            for index, swatch in enumerate(self.stops):
                swatch.setVisible(index < len(stops))
            self._stops.addWidget(self._adder, *divmod(len(stops), _STOPS_A_ROW))

    def _show_values(self, items: list[Item]) -> None:
        frame, first = frame_around(items), shapes_in(items)[0]
        decimals = self._decimals
        for box in (*self.frame.values(), self.stroke_width, self.spacing):
            box.setDecimals(decimals)
        for field, box in self.frame.items():
            box.setMinimum(0.1**decimals if field[0] == "r" else -_FAR)
            box.setValue(getattr(frame, field) * (2 if field[0] == "r" else 1))
        self.fill.show_paint(mean_paint(first.fill))
        self.stroke.show_paint(mean_paint(first.stroke))
        self.shading.setCurrentIndex(self.shading.findData(shading.shading_of(first)))
        self.stroke_width.setEnabled(first.stroke is not None)
        self.stroke_width.setValue(first.stroke_width)
        self.opacity.setValue(round(100 * items[0].opacity))
        self.softness.setValue(round(100 * first.softness))
        regularity = items[0].regularity
        self.mirror.setCurrentIndex(self.mirror.findData(regularity.mirror))
        self.radial.setValue(regularity.radial)
        if repeat := regularity.repeat:
            self.axis.setCurrentIndex(self.axis.findData(repeat.axis))
            self.wave.setCurrentIndex(self.wave.findData(repeat.wave))
            self.spacing.setMinimum(0.1**decimals)
            self.spacing.setValue(repeat.spacing)
            self.count.setValue(repeat.count or 1)
