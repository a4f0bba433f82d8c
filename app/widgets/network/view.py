"""The widget that shows a diagram and answers the mouse."""

from collections.abc import Iterable, Mapping
from functools import partial

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent

from ovule.app.widgets.backdrop import Backdrop
from ovule.app.widgets.controls import plain_tip
from ovule.app.widgets.network.diagram import Diagram
from ovule.app.widgets.network.layout import members_by_part
from ovule.app.widgets.network.painting import DiagramState
from ovule.app.widgets.viewport import Viewport
from ovule.app.widgets.worker import Worker
from ovule.core.genome import Genome
from ovule.core.genome.model import Gene
from ovule.core.genome.naming import describe, find

_CROWDED = 60
"""With more nodes than this, parts start folded."""
_SLOW = 250
"""With more links than this, the diagram is laid out and painted in the background."""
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
        self._worker, self._backdrop = Worker(self), Backdrop(self)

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
        if self.diagram is None:
            return
        font = self.font()
        font.setPixelSize(10)
        genes = self.lit, self.marked, self._pointed, self.selected
        state = DiagramState(
            self.diagram, self._pictures, *genes, self.transform(), self.visible(), font
        )
        with QPainter(self) as painter:
            self._backdrop.paint(painter, state.paint, state, len(self.diagram.links) > _SLOW)

    def _gene_at(self, point: QPointF) -> Gene | None:
        """Never a gene that has gone, though the diagram may still show it."""
        gene = self.diagram.gene_at(point, _REACH / self.scale) if self.diagram else None
        return gene if gene and self.genome and _has(self.genome, gene) else None

    def _lay_out(self) -> None:
        def show(diagram: Diagram) -> None:
            before, self.diagram = self.diagram, diagram
            self.set_content(diagram.layout.bounds)
            squares = diagram.layout.nodes
            has_moved = before and before.layout.nodes != squares
            if has_moved and not any(
                self.visible().contains(it.center()) for it in squares.values()
            ):
                self.fit()  # The view was zoomed in on a place that is now empty.

        if self.genome:
            make = partial(Diagram, self.genome, frozenset(self.folded), self._titles)
            if len(self.genome.links) > _SLOW:
                self._worker.replace(make, show)
            else:
                self._worker.drop()
                show(make())


def _has(genome: Genome, gene: Gene) -> bool:
    return gene in genome.inputs or find(genome, gene) is not None
