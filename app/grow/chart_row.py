"""The charts under the network, and the record of a run that they draw."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ovule.app.grow.charts import ErrorChart, HeldBackChart, SizeChart, SpeciesChart
from ovule.app.grow.runner import RunSetup
from ovule.app.grow.wording import goal_of
from ovule.app.widgets.controls import panel, row
from ovule.core.substrate import Individual, Report, Task
from ovule.core.substrate.problems import Verdict

_ROOM_FOR_THREE = 730


class ChartRow(QWidget):
    chosen = Signal(int)
    """A generation."""

    def __init__(self) -> None:
        super().__init__()
        self.errors, self.held_back = ErrorChart(), HeldBackChart()
        self.sizes, self.species = SizeChart(), SpeciesChart()
        self._charts = self.errors, self.held_back, self.sizes, self.species
        self._cards = {chart: panel("card", row(chart)) for chart in self._charts}
        self._row = row(*self._cards.values(), spacing=8)
        self.setLayout(self._row)
        self._is_table = True
        self._growth: dict[int, str] = {}
        self._structure = (0, 0, 0)
        """The last champion's layers, sheets and mappings."""
        self._colours: dict[str, int] = {}
        for chart in self._charts:
            chart.chosen.connect(self.chosen)

    def start_over(self, setup: RunSetup) -> None:
        task, self._is_table = setup.task, isinstance(setup.task, Task)
        self._growth, self._structure, self._colours = {}, (0, 0, 0), {}
        self.errors.goal = setup.settings.solved_below
        self.held_back.start_over(task.measure, goal_of(task))
        self._cards[self.errors].setVisible(self._is_table)
        self._cards[self.held_back].setVisible(not self._is_table)
        for at, share in enumerate((0, 0, 0, 0) if self._is_table else (0, 5, 3, 1)):
            self._row.setStretch(at, share)
        for chart in self._charts:
            chart.values.clear()
            chart.on_show = None

    def fit_into(self, width: int) -> None:
        """The species give way where there is too little room."""
        self._cards[self.species].setVisible(self._is_table or width >= _ROOM_FOR_THREE)

    def add(self, reports: list[Report]) -> None:
        """Add generations, marking each whose champion outgrew the last."""
        for report in reports:
            champion = report.champion
            self.errors.values.append(report.sse)
            self.held_back.values.append(report.latest)
            self.sizes.values.append(_size_of(champion))
            for name, _ in report.species:
                self._colours.setdefault(name, len(self._colours))
            self.species.values.append(
                {self._colours[name]: members for name, members in report.species}
            )
            structure = len(champion.layout), sum(champion.layout), len(champion.mappings)
            grew = zip(("depth", "breadth", "mapping"), structure, self._structure, strict=True)
            kinds = [kind for kind, now, before in grew if now > before]
            if kinds and report.generation > 1:
                self._growth[report.generation] = kinds[0]
            self._structure = structure

    def growth_in(self, generation: int) -> str:
        """The kind of growth that the champion showed then, if any."""
        return self._growth.get(generation, "")

    def mark(self, generation: int, is_ancestor: bool) -> None:
        for chart in self._charts:
            chart.mark(self._growth, generation, is_ancestor)

    def show_individual(self, individual: Individual) -> None:
        self.sizes.on_show = _size_of(individual)
        self.update()

    def show_verdict(self, verdict: Verdict | None) -> None:
        self.errors.on_show = verdict.error if verdict else None
        self.held_back.on_show = verdict
        self.update()


def _size_of(individual: Individual) -> tuple[int, int, int]:
    return sum(individual.layout), len(individual.mappings), len(individual.genome.links)
