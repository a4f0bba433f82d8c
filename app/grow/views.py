"""The panel's views, arranged, and kept pointing at the same things."""

from typing import Any

from PySide6.QtCore import QPoint, QRectF, Signal
from PySide6.QtGui import QAction, QColor, QImage, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSplitter, QStackedWidget, QWidget

from ovule.app.grow.answer_view import AnswerView
from ovule.app.grow.answers import view_for
from ovule.app.grow.chart_row import ChartRow
from ovule.app.grow.charts import SERIES
from ovule.app.grow.details import DetailsCard
from ovule.app.grow.display_data import DisplayData
from ovule.app.grow.field_card import FieldCard
from ovule.app.grow.fitted import ElidedHint
from ovule.app.grow.number_text import figure
from ovule.app.grow.plane_view import PlaneView
from ovule.app.grow.runner import RunSetup
from ovule.app.grow.substrate_view import SubstrateView
from ovule.app.grow.timeline import Timeline
from ovule.app.grow.waiting import WaitingCard
from ovule.app.widgets.controls import Cell, button, column, holding, label, panel, row
from ovule.app.widgets.network import NetworkView
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import RIGHT, ViewPainter
from ovule.core.genome.model import Gene
from ovule.core.substrate import DataSet, Individual, Problem, Task
from ovule.core.substrate.problems import Verdict
from ovule.core.text import counted

_NARROWEST_ANSWERS = 232


class GrowViews(QWidget):
    example_changed = Signal()

    def __init__(self, keep_going: QAction, data_bar: QWidget, field_bar: QWidget) -> None:
        super().__init__()
        self.display: DisplayData | None = None
        self.substrate, self.network, self.timeline = SubstrateView(), NetworkView(), Timeline()
        self.answers: AnswerView[Any] | None = None
        self.answer_menu = QMenu("&Answers", self, toolTipsVisible=True)
        self.plane = PlaneView()
        self._answer_views: dict[type, AnswerView[Any]] = {PlaneView: self.plane}
        self._problem: Problem | None = None
        self.charts = ChartRow()
        self.headline, self.summary = label(role="heading"), ElidedHint()
        self.figures, self.waiting = _Figures(), WaitingCard()
        self.network.setAccessibleName("CPPN")
        self.substrate.pointed.connect(self.network.light)
        self.network.pointed.connect(self._light_mappings)

        self.keep_going = button(keep_going, role="card")
        self.keep_going.setStyleSheet("padding: 0 6px")
        keep_going.enabledChanged.connect(self.keep_going.setVisible)
        caption = row(self.headline, self.summary, self.keep_going, spacing=12)
        caption.setStretch(1, 1)
        self._split = split = QSplitter(childrenCollapsible=False, handleWidth=8)
        split.setStyleSheet("QSplitter::handle { background: transparent; }")
        split.addWidget(_card(caption, self.substrate))
        cppn = row(label("CPPN", "heading"), ElidedHint("paints every weight"))
        cppn.setStretch(1, 1)
        self.network.setMinimumWidth(130)
        self.network.margin = 6
        self.fields = FieldCard()
        stack = column(self.fields, _card(cppn, self.network), spacing=8)
        stack.setStretch(0, 3)
        stack.setStretch(1, 2)
        split.addWidget(holding(stack))
        ancestry = row(label("Ancestors", "heading"), self.timeline, spacing=10)
        ancestry.setContentsMargins(10, 4, 6, 2)
        self._top = QStackedWidget()
        for page in split, self.waiting:
            self._top.addWidget(page)
        bars = row(data_bar, field_bar, spacing=8)
        bars.setStretch(0, 1)
        bars.setStretch(1, 2)
        self._left = left = column(bars, self._top, panel("card", ancestry), self.charts, spacing=8)
        heading = row(label("Answers", "heading"), self.figures)
        heading.setStretch(1, 1)
        self._answer_column = column(heading, self.plane, None, margin=10)
        self._answer_column.setStretch(1, 1)
        self._answer_card = panel("card", self._answer_column)
        self.setLayout(row(left, self._answer_card, margin=8, spacing=8))
        self.details = DetailsCard(self)
        self.substrate.details_changed.connect(self._show_details)

    def show_problem(self, problem: Problem) -> None:
        """Bring up the view of its answers."""
        if problem is self._problem:
            return
        if isinstance(problem, Task) != isinstance(self._problem, Task):
            self._split.setSizes([6400, 3700] if isinstance(problem, Task) else [7400, 2600])
        self._problem, kind = problem, view_for(problem)
        if kind and kind not in self._answer_views:
            self._answer_views[kind] = made = kind()
            made.example_changed.connect(self.example_changed)
            made.sheets_changed.connect(self.substrate.show_sheets)
            self._answer_column.insertWidget(1, made, 1)
        self.answers = self._answer_views[kind] if kind else None
        for view in self._answer_views.values():
            view.setVisible(view is self.answers)
        self.answer_menu.clear()
        if self.answers:
            self.answers.start_over()
            self.answer_menu.addActions(self.answers.actions())
        self.answer_menu.menuAction().setVisible(not self.answer_menu.isEmpty())
        if self.answers is self.plane and isinstance(problem, DataSet):
            self.plane.show_points(problem)
        else:
            self.plane.offer_brushes(False)
        self._left.setStretch(1, 5 if isinstance(problem, Task) else 3)
        self._left.setStretch(3, 1)
        self._share_width()

    def show_waiting(self, title: str, detail: str, is_working: bool) -> None:
        """Until the next network is shown, so that the last is not taken for it."""
        self.waiting.say(title, detail, is_working)
        self._top.setCurrentWidget(self.waiting)
        if self.answers and self.answers is not self.plane:
            self.answers.hide()

    def show_verdict(self, verdict: Verdict | None) -> None:
        """On the network on show."""
        self.charts.show_verdict(verdict)
        self.figures.parts = []
        if verdict and isinstance(self._problem, Task):
            self.figures.parts = [(f"error {verdict.error:.3g}", COLOURS.muted)]
        elif verdict and self._problem:
            measure = self._problem.measure
            named = zip((verdict.trained, verdict.held_back), SERIES.items(), strict=True)
            self.figures.parts = [(measure, COLOURS.muted)]
            self.figures.parts += [
                (f"{name} {figure(it, measure)}", colour)
                for it, (name, colour) in named
                if it is not None
            ]
        self.figures.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def _share_width(self) -> None:
        share = self.answers.width_share if self.answers else 0
        width = max(_NARROWEST_ANSWERS, round(share * self.width()))
        self._answer_card.setFixedWidth(width)
        self.charts.fit_into(self.width() - width)

    def show_display(self, display: DisplayData, answers: object, animate: bool) -> None:
        before, self.display = self.display, display
        self._top.setCurrentIndex(0)
        individual, diagram = display.individual, display.diagram
        known = (
            {*before.diagram.sheets, *before.diagram.mappings} if before else display.births.keys()
        )
        new = display.births.keys() - known | {growth.added for growth in individual.growth}
        tags = {key: name for key, name in reversed(display.births.items()) if key in new}
        self.substrate.show_diagram(diagram, tags, animate)
        self.network.set_genome(display.cppn, display.titles)
        self.network.set_pictures(display.patterns)
        self.network.mark(tags.keys() & diagram.mappings.keys())
        if self.answers:
            self.answers.show_prepared(answers)
            self.answers.show()
        layers, sheets = len(individual.layout), sum(individual.layout)
        hidden = f"{counted(layers, 'hidden layer')} · {counted(sheets, 'sheet')}"
        links = counted(sum(mapping.links for mapping in diagram.mappings.values()), "link")
        self.summary.setText(f"{hidden if layers else 'No hidden layer'} · {links}")
        self.charts.show_individual(individual)

    def picture(self) -> QImage:
        """The views as they stand, at twice their size."""
        image = QImage(self.size() * 2, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(2)
        image.fill(COLOURS.ground)
        self.render(image, renderFlags=QWidget.RenderFlag.DrawChildren)
        return image

    def start_over(self, setup: RunSetup) -> None:
        """Forget the run. Its picture stays up until the next arrives."""
        self.display = None
        self.timeline.set_champion(None)
        self.charts.start_over(setup)
        self.show_problem(setup.task)
        if not setup.task.encoding.image:
            self.fields.show_changes(None, [])
        self.show_verdict(None)
        self.network.fit()

    @property
    def ancestor(self) -> Individual | None:
        """Whoever the timeline rests on."""
        return self.timeline.lineage[self.timeline.value()] if self.timeline.lineage else None

    def _show_details(self) -> None:
        """In a corner of the substrate if it has room, or else clear of it."""
        self.details.show_details(self.substrate.details)
        if self.substrate.details:
            if corner := self.substrate.free_corner(self.details.size()):
                self.details.move(self.substrate.mapTo(self, corner.topLeft()))
            else:
                place = self.details.rect()
                place.moveBottomRight(self.rect().bottomRight() - QPoint(8, 8))
                self.details.move(place.topLeft())

    def _light_mappings(self, gene: Gene | None) -> None:
        """Light whatever the gene helps to paint."""
        nodes: list[str] = []
        if gene and self.display:
            genome = self.display.cppn
            reached = [gene if isinstance(gene, str) else gene[1]]
            for node in reached:
                onward = (it.target for it in genome.links if it.enabled and it.source == node)
                reached += [target for target in onward if target not in reached]
            nodes = [node for node in reached if node in genome.outputs]
        self.substrate.light(nodes)


class _Figures(QWidget):
    """How the network on show does, in the colours of the chart's curves."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[tuple[str, QColor]] = []

    def paintEvent(self, event: QPaintEvent) -> None:
        with ViewPainter(self) as painter:
            painter.setFont(self.font())
            right = self.width()
            for text, colour in reversed(self.parts):
                if (width := painter.fontMetrics().horizontalAdvance(text) + 1) > right:
                    break
                painter.write(QRectF(0, 0, right, self.height()), text, colour, RIGHT)
                right -= width + 8


def _card(caption: Cell, view: QWidget) -> QFrame:
    layout = column(caption, view, margin=10)
    layout.setStretch(1, 1)
    return panel("card", layout)
