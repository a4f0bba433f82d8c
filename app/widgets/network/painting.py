"""Painting a diagram. It needs no widget, so a large one can be painted in the background."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen, QTransform

from ovule.app.widgets.network.diagram import Diagram
from ovule.app.widgets.network.layout import CAPTION, GAP, HEADER, NODE
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.view_painting import sign_colour
from ovule.core.genome.model import Gene

_READABLE = 0.55
_MOST_BOLD_MARKS = 30
_SMALLEST_TYPE, _NARROWEST_CAPTION = 9, 38
"""In pixels."""


class DiagramState(NamedTuple):
    """All that decides how the view looks."""

    diagram: Diagram
    pictures: Mapping[str, QImage]
    lit: frozenset[Gene]
    marked: frozenset[Gene]
    pointed: Gene | None
    selected: Gene | None
    transform: QTransform
    visible: QRectF
    font: QFont

    def paint(self, painter: QPainter) -> None:
        focus = self.lit | {gene for gene in (self.pointed, self.selected) if gene}
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        painter.setTransform(self.transform)
        painter.setFont(self.font)
        self._draw_parts(painter, self.diagram)
        self._draw_links(painter, self.diagram, focus)
        self._draw_nodes(painter, self.diagram, focus)

    def _draw_parts(self, painter: QPainter, diagram: Diagram) -> None:
        painter.setBrush(faded(COLOURS.muted, 0.09))
        for part, box in diagram.layout.open_parts.items():
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawRoundedRect(box, 8, 8)
            header = QRectF(box.left() + 8, box.top() + 2, box.width() - 12, HEADER)
            if self.transform.m11() >= _READABLE:
                _write(painter, header, f"▾ {part}", COLOURS.text, Qt.AlignmentFlag.AlignLeft)
        painter.setPen(_pen(COLOURS.faint, 1))
        painter.setBrush(COLOURS.raised)
        for box in diagram.layout.folded_parts.values():
            painter.drawRect(box.translated(6, -6))
            painter.drawRect(box.translated(3, -3))

    def _draw_links(self, painter: QPainter, diagram: Diagram, focus: frozenset[Gene]) -> None:
        dimming = 0.45 if self.lit or self.pointed else 1.0
        # Qt strokes hairlines many times faster than wider lines.
        width = 1.4 if len(diagram.links) < 80 else 0
        for (sign, prominence, _), path in diagram.bundles.items():
            painter.strokePath(path, _pen(faded(sign_colour(sign), prominence * dimming), width))
        # A new style changes hundreds of links, which would bury the captions.
        changed = faded(COLOURS.changed, 0.35 if len(self.marked) > _MOST_BOLD_MARKS else 1)
        for key, link in diagram.links.items():
            if key in focus:
                painter.strokePath(diagram.curve(key), _pen(sign_colour(link.weight), 3))
            elif isinstance(self.pointed, str) and self.pointed in key:
                painter.strokePath(diagram.curve(key), _pen(sign_colour(link.weight), width))
            elif key in self.marked:
                painter.strokePath(diagram.curve(key), _pen(changed, width))

    def _draw_nodes(self, painter: QPainter, diagram: Diagram, focus: frozenset[Gene]) -> None:
        squares, visible = diagram.layout.nodes, self.visible.adjusted(-NODE, -NODE, NODE, NODE)
        for name, caption in diagram.captions.items():
            if not visible.intersects(box := squares[name]):
                continue
            if name in self.pictures:
                painter.drawImage(box, self.pictures[name])
            else:
                painter.fillRect(box, COLOURS.hover)
            self._caption(painter, box, caption)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for genes, pen in (
            (self.marked, _pen(COLOURS.changed, 2)),
            (focus, _pen(COLOURS.accent, 3)),
        ):
            painter.setPen(pen)
            # A link inside a folded part shows on the part.
            inside = [
                gene[1] for gene in genes if isinstance(gene, tuple) and gene not in diagram.links
            ]
            names = [
                name for name in (*genes, *inside) if isinstance(name, str) and name in squares
            ]
            painter.drawRects([squares[name].adjusted(-1, -1, 1, 1) for name in names])

    def _caption(self, painter: QPainter, node: QRectF, text: str) -> None:
        """Without parts the nodes stand far enough apart for captions to stop shrinking."""
        scale, centred = self.transform.m11(), Qt.AlignmentFlag.AlignHCenter
        if self.diagram.part_of or scale * self.font.pixelSize() >= _SMALLEST_TYPE:
            if scale >= _READABLE:
                line = QRectF(node.left() - 13, node.bottom(), NODE + 26, CAPTION)
                _write(painter, line, text, COLOURS.muted, centred)
        elif (width := scale * (NODE + GAP.width())) >= _NARROWEST_CAPTION:
            shown, font = self.transform.mapRect(node), QFont(self.font)
            font.setPixelSize(_SMALLEST_TYPE)
            line = QRectF(shown.center().x() - width / 2, shown.bottom(), width, _SMALLEST_TYPE + 3)
            painter.save()
            painter.resetTransform()
            painter.setFont(font)
            _write(painter, line, text, COLOURS.muted, centred)
            painter.restore()


def _write(
    painter: QPainter, box: QRectF, text: str, colour: QColor, align: Qt.AlignmentFlag
) -> None:
    painter.setPen(colour)
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter, text)


def _pen(colour: QColor, pixels: float) -> QPen:
    pen = QPen(colour, pixels)
    pen.setCosmetic(True)
    return pen
