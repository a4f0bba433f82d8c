"""The substrate view: it animates growth, and answers the pointer and the arrow keys."""

from functools import partial
from itertools import islice

from PySide6.QtCore import (
    QEasingCurve,
    QEvent,
    QPoint,
    QRect,
    QRectF,
    QSize,
    Qt,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from ovule.app.grow import substrate_painting
from ovule.app.grow.details import Details, mapping_details, neuron_details
from ovule.app.grow.substrate_diagram import DrawnSheet, Neuron, SubstrateDiagram
from ovule.app.grow.substrate_layout import Boxes, SubstrateLayout, between, sheet_boxes
from ovule.app.widgets.controls import ARROWS
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.view_painting import KeptLayer, ViewPainter, small_font
from ovule.core.substrate import INPUT, OUTPUT

_GROWTH_MILLISECONDS = 550
_MOST_LIT_LINKS = 120
_LABEL_SHARE = 0.2


class SubstrateView(QWidget):
    pointed = Signal(list)
    """The CPPN's output nodes that paint whatever is pointed at."""
    details_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Substrate")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(350, 195)
        self.placed: SubstrateLayout | None = None
        self.details: Details | None = None
        self.lit: list[str] = []
        self.tags: dict[str, str] = {}
        """What to call each new sheet or mapping."""
        self._focus: Neuron | str | None = None
        self._pinned: Neuron | None = None
        self._origins: Boxes = {}
        self._newcomers: set[str] = set()
        self._backdrop = KeptLayer(self)
        self._growth = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._growth.setDuration(_GROWTH_MILLISECONDS)
        self._growth.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._growth.valueChanged.connect(self._advance)

    def show_diagram(self, diagram: SubstrateDiagram, tags: dict[str, str], animate: bool) -> None:
        before, self.tags = self.placed, tags
        self._growth.stop()
        self._origins, self._newcomers = {}, set()
        if before and animate:
            self._newcomers = diagram.mappings.keys() - before.diagram.mappings.keys()
            self._origins = before.boxes
        self._place(diagram, 0.0)
        boxes = sheet_boxes(diagram, self._area(diagram))
        if self._origins and (self._newcomers or self._origins != boxes):
            self._growth.start()
        if not self._exists(self._pinned):
            self._pinned = None
        self._point(self._focus if self._exists(self._focus) else None)

    def show_sheets(self, sheets: dict[str, DrawnSheet]) -> None:
        """The same substrate with other pictures in its neurons. Any growth plays on."""
        if self.placed and _shapes(sheets) == _shapes(self.placed.diagram.sheets):
            self.placed.diagram = self.placed.diagram._replace(sheets=sheets)
            self._backdrop.clear()
            self._point(self._focus)

    def light(self, nodes: list[str]) -> None:
        """Bring forward the mappings and biases that these CPPN nodes paint."""
        self.lit = nodes
        self.update()

    def free_corner(self, size: QSize) -> QRect | None:
        """Where a card hides least of what is pointed at; None if it would hide too much."""
        layout, focus = self.placed, self._focus
        if not layout or self.width() < 2 * size.width() or self.height() < 1.5 * size.height():
            return None
        if isinstance(focus, Neuron):
            spots = [layout.neuron_box(focus).center()]
        else:
            spots = [layout.boxes[end].center() for end in layout.diagram.mappings[str(focus)][:2]]
            spots = [layout.heat_maps[str(focus)].center()] if layout.is_dense else spots
        corners = [
            QRect(QPoint(left, top), size)
            for top in (self.height() - size.height(), 0)
            for left in (0, self.width() - size.width())
        ]

        def clearance(card: QRect) -> float:
            gaps = (spot - card.center() for spot in spots)
            return min(max(abs(it.x()) / size.width(), abs(it.y()) / size.height()) for it in gaps)

        return max(corners, key=clearance)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._growth.stop()
        self._advance(1.0)
        self._point(self._focus)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.placed and (thing := self.placed.thing_at(event.position())) != self._focus:
            self._point(thing)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._pin()

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if self.placed and key in ARROWS:
            self._point(self.placed.neighbour(self._focus, *ARROWS[key]))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pin()
        elif key == Qt.Key.Key_Escape:
            self._pinned = None
            self._point(None)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (layout := self.placed):
            return
        with ViewPainter(self) as painter:
            is_picking = bool(self._focus or self.lit)
            painter.setOpacity(0.3 if is_picking else 1)
            self._backdrop.draw(painter, partial(self._draw_substrate, layout))
            painter.setOpacity(1)
            if is_picking:
                self._draw_lit(painter, layout)
            substrate_painting.draw_names(painter, layout, self.width())
            substrate_painting.draw_legend(
                painter, QRectF(4, self.height() - 18, self.width() - 4, 16), layout
            )
            for neuron in {self._focus, self._pinned}:
                if isinstance(neuron, Neuron):
                    painter.box(
                        layout.neuron_box(neuron).adjusted(-2, -2, 2, 2), None, COLOURS.text, 2
                    )
            if not is_picking:
                painter.setOpacity(self._grown)
                substrate_painting.draw_tags(
                    painter, layout, self.tags, QRectF(self.rect()).adjusted(0, 0, 0, -16)
                )

    def _area(self, diagram: SubstrateDiagram) -> QRectF:
        """With room at the sides for the names of the inputs and the outputs."""
        metrics, margins = QFontMetrics(small_font(self.font())), []
        for key, least in (INPUT, 20), (OUTPUT, 30):
            names = substrate_painting.side_labels(diagram.sheets[key])
            widest = max(map(metrics.horizontalAdvance, names), default=0)
            margins.append(min(max(least, widest + 8), self.width() * _LABEL_SHARE))
        return QRectF(self.rect()).adjusted(margins[0], 36, -margins[1], -32)

    @property
    def _grown(self) -> float:
        is_growing = self._growth.state() == QVariantAnimation.State.Running
        return float(self._growth.currentValue()) if is_growing else 1.0

    def _advance(self, share: float) -> None:
        if self.placed:
            self._place(self.placed.diagram, share)

    def _place(self, diagram: SubstrateDiagram, share: float) -> None:
        area = self._area(diagram)
        boxes = sheet_boxes(diagram, area)
        for key, box in boxes.items() if self._origins and share < 1 else ():
            seed = QRectF(box.center(), box.center())
            boxes[key] = between(self._origins.get(key, seed), box, max(share, 0.01))
        self.placed = SubstrateLayout(diagram, boxes, area)
        self._backdrop.clear()

    def _exists(self, thing: Neuron | str | None) -> bool:
        assert self.placed
        sheets, mappings = self.placed.diagram
        if isinstance(thing, Neuron):
            return thing.sheet in sheets and thing.number < sheets[thing.sheet].size
        return thing in mappings

    def _pin(self) -> None:
        is_pinning = not self._pinned and isinstance(self._focus, Neuron)
        self._pinned = self._focus if is_pinning and isinstance(self._focus, Neuron) else None
        self._point(self._focus)

    def _point(self, thing: Neuron | str | None) -> None:
        was, self._focus, self.details, nodes = self._focus, thing, None, []
        if self.placed and isinstance(thing, Neuron):
            diagram = self.placed.diagram
            self.details = neuron_details(diagram, thing, self._pinned)
            nodes = [
                node for node, mapping in diagram.mappings.items() if mapping.target == thing.sheet
            ]
        elif self.placed and isinstance(thing, str):
            self.details, nodes = mapping_details(self.placed.diagram, thing), [thing]
        self.setAccessibleDescription(self.details.text if self.details else "")
        if thing or was:
            self.pointed.emit(nodes)
            self.details_changed.emit()
        self.update()

    def _draw_substrate(self, layout: SubstrateLayout, painter: ViewPainter) -> None:
        old = [node for node in layout.paths if node not in self._newcomers]
        substrate_painting.draw_mappings(painter, layout, old)
        painter.setOpacity(self._grown**2)
        substrate_painting.draw_mappings(painter, layout, sorted(self._newcomers))
        painter.setOpacity(1)
        for key in self.tags.keys() & layout.boxes.keys():
            spread = 5 + 22 * (1 - self._grown)
            halo = layout.boxes[key].adjusted(-spread, -spread, spread, spread)
            painter.box(halo, faded(COLOURS.accent, 0.16), faded(COLOURS.accent, 0.7))
        substrate_painting.draw_sheets(painter, layout, layout.boxes)

    def _draw_lit(self, painter: ViewPainter, layout: SubstrateLayout) -> None:
        diagram, focus = layout.diagram, self._focus
        if isinstance(focus, Neuron):
            nodes = [
                node for node, mapping in diagram.mappings.items() if focus.sheet in mapping[:2]
            ]
            links = list(islice(diagram.links_of(focus), _MOST_LIT_LINKS))
            if len(links) == _MOST_LIT_LINKS:
                substrate_painting.draw_mappings(painter, layout, nodes, is_lit=True)
            else:
                for node, source, target in links:
                    mapping, path = diagram.mappings[node], layout.link_path(node, source, target)
                    weight = float(mapping.weights[target, source])
                    substrate_painting.draw_link(
                        painter, path, weight, diagram.strongest, mapping.kind
                    )
            sheets = {focus.sheet}
        else:
            nodes = [focus] if focus else [node for node in self.lit if node in diagram.mappings]
            substrate_painting.draw_mappings(painter, layout, nodes, is_lit=True)
            sheets = {key for key, sheet in diagram.sheets.items() if sheet.bias_node in self.lit}
        sheets |= {key for node in nodes for key in diagram.mappings[node][:2]}
        substrate_painting.draw_sheets(painter, layout, sheets)


def _shapes(sheets: dict[str, DrawnSheet]) -> dict[str, tuple[tuple[int, int], int]]:
    return {key: (sheet.shape, sheet.size) for key, sheet in sheets.items()}
