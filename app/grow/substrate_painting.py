"""Painting a laid-out substrate."""

from collections.abc import Collection, Iterable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainterPath, QPen

from ovule.app.grow.painting import LEFT, RIGHT, ViewPainter, heat_image, sign_colour
from ovule.app.grow.substrate_diagram import DrawnSheet, Neuron
from ovule.app.grow.substrate_layout import SubstrateLayout
from ovule.app.widgets.theme import COLOURS, faded
from ovule.core.substrate.individual import Kind

_DASHES: dict[Kind, tuple[float, ...]] = {"forward": (), "bypass": (9, 5), "recurrent": (2.5, 3)}
_SMALLEST_PICTURE = 8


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
            if layout.is_dense:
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
        painter.picture(layout.heat_maps[node], mappings[node].heat)


def response_of(sheet: DrawnSheet, number: int) -> QImage:
    across, down = sheet.shape
    side = sheet.responses.width() // across
    x, y = divmod(number, down)
    return sheet.responses.copy(x * side, y * side, side, side)


def draw_sheets(painter: ViewPainter, layout: SubstrateLayout, keys: Iterable[str]) -> None:
    for key in keys:
        sheet, box = layout.diagram.sheets[key], layout.boxes[key]
        if not layout.is_spaced(key):
            _draw_mosaic(painter, sheet, box)
            continue
        if sheet.size > 1:
            painter.box(box, faded(COLOURS.hover, 0.55), COLOURS.line)
        for number in range(sheet.size):
            painter.neuron(layout.neuron_box(Neuron(key, number)), response_of(sheet, number))


def _draw_mosaic(painter: ViewPainter, sheet: DrawnSheet, box: QRectF) -> None:
    across, down = sheet.shape
    cell = box.width() / across
    painter.picture(box, sheet.responses if cell >= _SMALLEST_PICTURE else sheet.snapshot)
    if cell >= _SMALLEST_PICTURE / 2:
        xs = (box.left() + cell * step for step in range(1, across))
        ys = (box.top() + cell * step for step in range(1, down))
        painter.setPen(QPen(COLOURS.panel, 1))
        painter.drawLines([QLineF(x, box.top(), x, box.bottom()) for x in xs])
        painter.drawLines([QLineF(box.left(), y, box.right(), y) for y in ys])
    painter.box(box, None, COLOURS.muted, 1.5)


def draw_names(painter: ViewPainter, layout: SubstrateLayout) -> None:
    last = layout.diagram.depth - 1
    for key, sheet in layout.diagram.sheets.items():
        box, (layer, position) = layout.boxes[key], sheet.place
        if position == 0:
            heading = sheet.name if layer in (0, last) else f"Layer {layer}"
            top = layout.area.top() - 34
            painter.write(QRectF(box.center().x() - 40, top, 80, 16), heading, COLOURS.text)
        if layer:
            name = sheet.labels[0] if sheet.labels else sheet.name
            painter.write(QRectF(box.center().x() - 40, box.top() - 15, 80, 14), name)
        elif box.height() >= 12 * sheet.size:
            for number, name in enumerate(sheet.labels):
                cell = layout.neuron_box(Neuron(key, number))
                strip = QRectF(0, cell.top(), box.left() - 4, cell.height())
                painter.write(strip, name, COLOURS.text, RIGHT)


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
