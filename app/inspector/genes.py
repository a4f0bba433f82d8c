"""The genes as a list that can be searched, and reached by keyboard."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from ovule.app.widgets.controls import action, button, column, label, row
from ovule.app.widgets.theme import COLOURS
from ovule.core.genome import Genome
from ovule.core.genome.model import Gene
from ovule.core.genome.naming import name_of

Index = QModelIndex | QPersistentModelIndex

_MOST_ALIKE = 6
"""More genes of one name than this would bury the others."""


class _Rows(QStringListModel):
    """Qt counts the rows itself: a list view asks for their number once for each of them."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.genes: list[Gene] = []
        self.names: dict[Gene, str] = {}
        self.changed: set[Gene] = set()

    def show(self, genes: list[Gene]) -> None:
        self.genes = genes
        self.setStringList([""] * len(genes))

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        gene = self.genes[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return ("● " if gene in self.changed else "") + self.names[gene]
        is_marked = role == Qt.ItemDataRole.ForegroundRole and gene in self.changed
        return COLOURS.changed if is_marked else None


class GeneList(QWidget):
    """All genes with the changed ones first, or only those found at a point."""

    pointed = Signal(object)
    chosen = Signal(object)
    widened = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows = _Rows(self)
        self._found: list[Gene] | None = None
        self._heading = label("Genes", "heading")
        self._all = button(action(self, "Show all", "List every gene again", self._widen))
        self.search = QLineEdit(placeholderText="Search genes", clearButtonEnabled=True)
        self.search.setAccessibleName("Search genes")
        self.search.textChanged.connect(self._fill)
        self.list = QListView()
        self.list.setAccessibleName("Genes")
        self.list.setModel(self.rows)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setUniformItemSizes(True)
        self.list.setMouseTracking(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.entered.connect(lambda index: self.pointed.emit(self.rows.genes[index.row()]))
        self.list.selectionModel().selectionChanged.connect(self._choose)
        self._key = label("● changed since the parent", "changed")
        self._heading.setMinimumHeight(self._all.sizeHint().height())
        self.setLayout(
            column(
                row(self._heading, None, self._all), self.search, self.list, self._key, margin=10
            )
        )

    def set_genes(self, names: dict[Gene, str], changed: set[Gene]) -> None:
        self.rows.show([])
        self.rows.names, self.rows.changed = names, changed
        self._key.setVisible(bool(changed))
        self._fill()

    def narrow(self, found: Iterable[Gene] | None) -> None:
        self._found = None if found is None else list(found)
        self._fill()

    def select(self, gene: Gene | None) -> None:
        with QSignalBlocker(self):
            if gene is not None and gene in self.rows.genes:
                self.list.setCurrentIndex(self.rows.index(self.rows.genes.index(gene)))
            else:
                self.list.clearSelection()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _widen(self) -> None:
        self.narrow(None)
        self.widened.emit()

    def _fill(self) -> None:
        names, changed, wanted = self.rows.names, self.rows.changed, self.search.text().casefold()
        if self._found is None:
            genes = sorted(names, key=changed.__contains__, reverse=True)
        else:
            genes = [gene for gene in self._found if gene in names]
        self.rows.show([gene for gene in genes if wanted in names[gene].casefold()])
        self._heading.setText("Genes" if self._found is None else "Genes at that point")
        self._all.setVisible(self._found is not None)

    def _choose(self) -> None:
        for index in self.list.selectedIndexes():
            self.chosen.emit(self.rows.genes[index.row()])


def gene_names(genome: Genome) -> dict[Gene, str]:
    """Every link and node, a part at a time, but outlines' many edges last. Slow if large."""
    genes: list[tuple[str, Gene, str]] = [
        (link.part, link.key, name_of(link)) for link in genome.links if link.enabled
    ]
    genes += [(node.part, node.id, f"{name_of(node)} (node)") for node in genome.nodes]
    names, uses = {}, Counter[str]()
    alike = Counter(name for _, _, name in genes)
    for _, gene, name in sorted(genes, key=lambda each: (alike[each[2]] > _MOST_ALIKE, each[0])):
        uses[name] += 1
        names[gene] = name if uses[name] == 1 else f"{name} {uses[name]}"
    return names
