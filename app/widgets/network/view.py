"""The widget that shows a diagram and answers the mouse."""

from collections.abc import Iterable, Mapping
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen

from ovule.app.widgets.controls import plain_tip
from ovule.app.widgets.network.diagram import Diagram
from ovule.app.widgets.network.layout import CAPTION, HEADER, NODE, members_by_part
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.viewport import Viewport
from ovule.app.widgets.worker import Worker
from ovule.core.genome import Genome
from ovule.core.genome.model import Gene
from ovule.core.genome.naming import describe

_CROWDED = 60
"""With more nodes than this, parts start folded."""
_SLOW = 250
"""With more links than this, the diagram is laid out in the background."""
_READABLE = 0.55
_REACH = 5.0


class NetworkView(Viewport):
    """Positive links are blue and negative ones orange. A click on a part's name folds it."""

    pointed = Signal(object)
    """The gene under the mouse, or None."""
    chosen = Signal(object)

    greatest_fit = 1.5

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Network")
        self.genome: Genome | None = None
        self.diagram: Diagram | None = None
        self.lit: frozenset[Gene] = frozenset()
        self.marked: frozenset[Gene] = frozenset()
        self.selected: Gene | None = None
        self.folded: set[str] = set()
        self._parts: set[str] = set()
        self._titles: Mapping[str, str] = {}
        self._pictures: Mapping[str, QImage] = {}
        self._pointed: Gene | None = None
        self._worker = Worker(self)

    def set_genome(self, genome: Genome, titles: Mapping[str, str] | None = None) -> None:
        """`titles` replace the captions of some nodes."""
        parts = set(members_by_part(genome))
        if parts != self._parts:
            self._parts, self.folded = parts, set(parts) if len(genome.nodes) > _CROWDED else set()
        self.genome, self._titles = genome, titles or {}
        self._lay_out()

    def set_pictures(self, pictures: Mapping[str, QImage]) -> None:
        self._pictures = pictures
        self.update()

    def light(self, genes: Iterable[Gene]) -> None:
        self.lit = frozenset(genes)
        self.update()

    def mark(self, genes: Iterable[Gene]) -> None:
        """Show `genes` as changed."""
        self.marked = frozenset(genes)
        self.update()

    def select(self, gene: Gene | None) -> None:
        self.selected = gene
        self.update()

    def fold(self, parts: Iterable[str] | None = None) -> None:
        """Fold exactly these parts; by default all."""
        self.folded = set(self._parts if parts is None else parts)
        self._lay_out()

    def scale_range(self) -> tuple[float, float]:
        return self.fitting_scale() / 2, 4.0

    def hovered(self, point: QPointF | None) -> None:
        gene = part = None
        if self.diagram and point is not None:
            gene, part = self._gene_at(point), self.diagram.part_at(point)
        shape = Qt.CursorShape.PointingHandCursor if gene or part else Qt.CursorShape.ArrowCursor
        self.setCursor(shape)
        tip = describe(self.genome, gene) if self.genome and gene else ""
        if part:
            tip = f"{part}: click to {'unfold' if part in self.folded else 'fold'}"
        self.setToolTip(plain_tip(tip) if tip else "")
        if gene != self._pointed:
            self._pointed = gene
            self.pointed.emit(gene)
            self.update()

    def clicked(self, point: QPointF) -> None:
        if self.diagram and (part := self.diagram.part_at(point)):
            self.fold(self.folded ^ {part})
        else:
            self.chosen.emit(self._gene_at(point))

    def paintEvent(self, event: QPaintEvent) -> None:
        if (diagram := self.diagram) is None:
            return
        focus = self.lit | {gene for gene in (self._pointed, self.selected) if gene}
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setTransform(self.transform())
            font = self.font()
            font.setPixelSize(10)
            painter.setFont(font)
            self._draw_parts(painter, diagram)
            self._draw_links(painter, diagram, focus)
            self._draw_nodes(painter, diagram, focus)

    def _gene_at(self, point: QPointF) -> Gene | None:
        return self.diagram.gene_at(point, _REACH / self.scale) if self.diagram else None

    def _lay_out(self) -> None:
        def show(diagram: Diagram) -> None:
            self.diagram = diagram
            self.set_content(diagram.layout.bounds)

        if self.genome:
            make = partial(Diagram, self.genome, frozenset(self.folded), self._titles)
            if len(self.genome.links) > _SLOW:
                self._worker.replace(make, show)
            else:
                self._worker.drop()
                show(make())

    def _draw_parts(self, painter: QPainter, diagram: Diagram) -> None:
        painter.setBrush(faded(COLOURS.muted, 0.09))
        for part, box in diagram.layout.open_parts.items():
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawRoundedRect(box, 8, 8)
            header = QRectF(box.left() + 8, box.top() + 2, box.width() - 12, HEADER)
            self._write(painter, header, f"▾ {part}", COLOURS.text, Qt.AlignmentFlag.AlignLeft)
        painter.setPen(_pen(COLOURS.faint, 1))
        painter.setBrush(COLOURS.raised)
        for box in diagram.layout.folded_parts.values():
            painter.drawRect(box.translated(6, -6))
            painter.drawRect(box.translated(3, -3))

    def _draw_links(self, painter: QPainter, diagram: Diagram, focus: frozenset[Gene]) -> None:
        dimming = 0.45 if self.lit or self._pointed else 1.0
        # Qt strokes hairlines many times faster than wider lines.
        width = 1.4 if len(diagram.links) < 80 else 0
        for (is_positive, prominence), path in diagram.bundles.items():
            painter.strokePath(path, _pen(faded(_sign(is_positive), prominence * dimming), width))
        for key, link in diagram.links.items():
            if key in focus:
                painter.strokePath(diagram.curve(key), _pen(_sign(link.weight >= 0), 3))
            elif isinstance(self._pointed, str) and self._pointed in key:
                painter.strokePath(diagram.curve(key), _pen(_sign(link.weight >= 0), width))
            elif key in self.marked:
                painter.strokePath(diagram.curve(key), _pen(COLOURS.changed, width))

    def _draw_nodes(self, painter: QPainter, diagram: Diagram, focus: frozenset[Gene]) -> None:
        squares, visible = diagram.layout.nodes, self.visible().adjusted(-NODE, -NODE, NODE, NODE)
        for name, caption in diagram.captions.items():
            if not visible.intersects(box := squares[name]):
                continue
            if name in self._pictures:
                painter.drawImage(box, self._pictures[name])
            else:
                painter.fillRect(box, COLOURS.hover)
            line = QRectF(box.left() - 13, box.bottom(), NODE + 26, CAPTION)
            self._write(painter, line, caption, COLOURS.muted, Qt.AlignmentFlag.AlignHCenter)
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

    def _write(
        self, painter: QPainter, box: QRectF, text: str, colour: QColor, align: Qt.AlignmentFlag
    ) -> None:
        if self.scale >= _READABLE:
            painter.setPen(colour)
            text = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, int(box.width())
            )
            painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter, text)


def _sign(is_positive: bool) -> QColor:
    return COLOURS.positive if is_positive else COLOURS.negative


def _pen(colour: QColor, pixels: float) -> QPen:
    pen = QPen(colour, pixels)
    pen.setCosmetic(True)
    return pen
