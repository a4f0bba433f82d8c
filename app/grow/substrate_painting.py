"""Painting a laid-out substrate."""

from collections.abc import Collection, Iterable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainterPath, QPen

from ovule.app.grow.number_text import plain
from ovule.app.grow.substrate_diagram import DrawnSheet, Neuron
from ovule.app.grow.substrate_layout import SubstrateLayout
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.view_painting import (
    LEFT,
    RIGHT,
    ViewPainter,
    heat_image,
    ink_on,
    sign_colour,
)
from ovule.core.substrate.individual import Kind

_DASHES: dict[Kind, tuple[float, ...]] = {"forward": (), "bypass": (9, 5), "recurrent": (2.5, 3)}
_SMALLEST_PICTURE, _SMALLEST_LABELLED, _SMALLEST_NUMBERED = 7, 10, 32


def stroke(
    painter: ViewPainter, path: QPainterPath, colour: QColor, width: float, kind: Kind
) -> None:
    line = QPen(colour, width, c=Qt.PenCapStyle.FlatCap)
    if _DASHES[kind]:
        line.setDashPattern([length / width for length in _DASHES[kind]])
    painter.strokePath(path, line)


def draw_link(
    painter: ViewPainter, path: QPainterPath, weight: float, strongest: float, kind: Kind
) -> None:
    if weight:
        strength = (abs(weight) / strongest) ** 0.7
        colour = faded(sign_colour(weight), 0.35 + 0.6 * strength)
        stroke(painter, path, colour, 0.8 + 2.8 * strength, kind)


def draw_mappings(
    painter: ViewPainter, layout: SubstrateLayout, nodes: Collection[str], is_lit: bool = False
) -> None:
    mappings, strongest = layout.diagram.mappings, layout.diagram.strongest
    for node in nodes:
        mapping = mappings[node]
        for path, weight in layout.paths[node]:
            if layout.is_dense and weight:
                # Gains differ with the sheets' sizes, so each mapping has its own scale.
                draw_link(
                    painter, path, weight, mapping.strongest * (1 if is_lit else 3), mapping.kind
                )
            elif layout.is_dense:
                is_bold = is_lit or mapping.kind != "forward" or len(mappings) < 24
                colour = COLOURS.text if is_lit else COLOURS.muted if is_bold else COLOURS.faint
                stroke(painter, path, colour, 1.6 if is_lit else 1, mapping.kind)
            elif mapping.links:
                draw_link(painter, path, weight, strongest, mapping.kind)
            else:
                # A mapping whose weights are all below the cut still exists, and may yet wake.
                stroke(painter, path, COLOURS.faint if is_lit else COLOURS.line, 1, mapping.kind)
        if mapping.kind == "recurrent":
            tip = layout.middle(node) - QPointF(4, 0)
            painter.setPen(QPen(COLOURS.text if is_lit else COLOURS.muted, 1.5))
            painter.drawPolyline([tip + QPointF(6, -5), tip, tip + QPointF(6, 5)])
    for node in nodes if layout.is_dense else ():
        painter.box(layout.heat_maps[node].adjusted(-1.5, -1.5, 1.5, 1.5), COLOURS.panel)
        painter.picture(layout.heat_maps[node], mappings[node].heat)


def response_of(sheet: DrawnSheet, number: int) -> QImage:
    """A neuron's picture, which on one example is a single pixel."""
    whole, (x, y) = sheet.picture, sheet.cell_of(number)
    side = whole.width() // sheet.shape[0]
    return whole.copy(x * side, y * side, side, side)


def draw_sheets(painter: ViewPainter, layout: SubstrateLayout, keys: Iterable[str]) -> None:
    for key in keys:
        sheet, box = layout.diagram.sheets[key], layout.boxes[key]
        if not layout.is_spaced(key):
            _draw_mosaic(painter, sheet, box)
            continue
        if sheet.size > 1:
            painter.box(box, COLOURS.panel)
            painter.box(box, faded(COLOURS.hover, 0.55), COLOURS.line)
        winners = _winners(sheet)
        for number in range(sheet.size):
            cell, picture = layout.neuron_box(Neuron(key, number)), response_of(sheet, number)
            painter.neuron(cell, picture, is_bold=number in winners)
            is_choice = bool(sheet.choices and sheet.columns[number].categories)
            if sheet.activity is not None and cell.width() >= _SMALLEST_NUMBERED and not is_choice:
                value = sheet.reading(number)
                text = f"{value:z.2f}".replace("-", "−") if abs(value) < 10 else plain(value)
                painter.write(cell, text, ink_on(picture.pixelColor(0, 0)))


def _draw_mosaic(painter: ViewPainter, sheet: DrawnSheet, box: QRectF) -> None:
    across, down = sheet.shape
    cell = box.width() / across
    painter.picture(box, sheet.picture if cell >= _SMALLEST_PICTURE else sheet.snapshot)
    if cell >= _SMALLEST_PICTURE * 0.75 and not sheet.is_image:
        xs = (box.left() + cell * step for step in range(1, across))
        ys = (box.top() + cell * step for step in range(1, down))
        painter.setPen(QPen(COLOURS.panel, 1))
        painter.drawLines([QLineF(x, box.top(), x, box.bottom()) for x in xs])
        painter.drawLines([QLineF(box.left(), y, box.right(), y) for y in ys])
    painter.box(box, None, COLOURS.muted, 1.5)


def side_labels(sheet: DrawnSheet) -> tuple[str, ...]:
    """The names that stand beside a column of neurons. A lone output's stands above it."""
    is_lone_output = sheet.size == 1 and sheet.place[0] > 0
    return sheet.labels if sheet.shape[0] == 1 and not is_lone_output else ()


def draw_names(painter: ViewPainter, layout: SubstrateLayout, width: float) -> None:
    last = layout.diagram.depth - 1
    for key, sheet in layout.diagram.sheets.items():
        box, (layer, position) = layout.boxes[key], sheet.place
        middle, labels = box.center().x(), side_labels(sheet)
        if position == 0:
            heading = sheet.name if layer in (0, last) else f"Layer {layer}"
            is_crowded = 0 < layer < last and layout.area.width() < 54 * last
            strip = QRectF(middle - 40, layout.area.top() - 34, 80, 16)
            painter.write(strip, str(layer) if is_crowded else heading, COLOURS.text)
        if 0 < layer < last or (layer and sheet.size == 1):
            name, half = sheet.neuron_name(0) if layer == last else sheet.name, width - middle
            painter.write(QRectF(middle - half, box.top() - 15, 2 * half, 14), name)
        elif labels and box.height() >= _SMALLEST_LABELLED * sheet.size:
            for number, name in enumerate(labels):
                strip = layout.neuron_box(Neuron(key, number)).adjusted(0, -4, 0, 4)
                strip.setLeft(box.right() + 5 if layer else 0)
                strip.setRight(width if layer else box.left() - 4)
                painter.write(strip, name, COLOURS.text, LEFT if layer else RIGHT)
        elif sheet.size > 1:
            count = f"{sheet.shape[1]} × {sheet.shape[0]}" if sheet.is_image else f"{sheet.size:,}"
            painter.write(QRectF(middle - 40, box.bottom() + 2, 80, 14), count)


def _winners(sheet: DrawnSheet) -> set[int]:
    """The classes or actions that are chosen on the example on show."""
    if (scores := sheet.activity) is None:
        return set()
    return {first + int(scores[first : first + count].argmax()) for first, count in sheet.choices}


def draw_legend(painter: ViewPainter, strip: QRectF, layout: SubstrateLayout) -> None:
    """Only for the marks in use, so that it fits a narrow view."""
    kinds = {"forward", *(mapping.kind for mapping in layout.diagram.mappings.values())}
    keys: list[tuple[str, QColor, Kind]] = [
        ("positive", COLOURS.positive, "forward"),
        ("negative", COLOURS.negative, "forward"),
        ("bypass", COLOURS.muted, "bypass"),
        ("recurrent", COLOURS.muted, "recurrent"),
    ]
    left, middle = strip.left(), strip.center().y()
    for text, colour, kind in keys:
        if kind not in kinds:
            continue
        sample = QPainterPath(QPointF(left, middle))
        sample.lineTo(left + 23, middle)
        stroke(painter, sample, colour, 2.5, kind)
        painter.write(QRectF(left + 28, strip.top(), 70, strip.height()), text, at=LEFT)
        left += 42 + painter.fontMetrics().horizontalAdvance(text)
    if layout.is_dense:
        painter.picture(QRectF(left, middle - 6, 12, 12), heat_image([[1, -0.3], [-1, 0.5]]))
        painter.write(
            strip.adjusted(left + 18 - strip.left(), 0, 0, 0), "a mapping's weights", at=LEFT
        )


def draw_tags(
    painter: ViewPainter, layout: SubstrateLayout, tags: dict[str, str], bounds: QRectF
) -> None:
    """Pills that name what is new, as far as they fit side by side."""
    pills: list[QRectF] = []
    for key, text in tags.items():
        if box := layout.boxes.get(key):
            centre = QPointF(box.center().x(), box.top() - 9)
            text = f"{text} {layout.diagram.sheets[key].name}"
        else:
            centre = layout.middle(key)
        width = painter.fontMetrics().horizontalAdvance(text) + 18
        left = max(bounds.left(), min(centre.x() - width / 2, bounds.right() - width))
        pill = QRectF(left, min(centre.y() - 9, bounds.bottom() - 18), width, 18)
        if not any(map(pill.intersects, pills)):
            pills.append(pill)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(COLOURS.text)
            painter.drawRoundedRect(pill, 9, 9)
            painter.write(pill, text, COLOURS.panel)
