"""The Inspector: wiring between the picture, its network, the list of genes and the editor."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QImage, QKeySequence, QUndoStack
from PySide6.QtWidgets import QSplitter

from ovule.app.inspector.editor import GeneEditor
from ovule.app.inspector.genes import GeneList, gene_names
from ovule.app.inspector.picture import PictureView
from ovule.app.widgets.controls import action, button, column, holding, panel, row
from ovule.app.widgets.exporting import Exporter, Subject
from ovule.app.widgets.history import MOST_STEPS, Change, undo_actions
from ovule.app.widgets.images import signed_image
from ovule.app.widgets.network import NetworkView
from ovule.app.widgets.workspace import Workspace
from ovule.core.errors import OvuleError
from ovule.core.genome import Activation, Genome
from ovule.core.genome.model import Gene, LinkKey
from ovule.core.genome.naming import find
from ovule.core.inspection import edits
from ovule.core.inspection.influence import changed_genes, genes_at
from ovule.core.rendering import prepare, sample


class InspectorPanel(Workspace):
    left = Signal()
    breeding_wanted = Signal(Genome)
    keeping_wanted = Signal(Genome)
    """The user has gone elsewhere, leaving an edited picture behind."""
    edited = Signal(object)
    """The genome after each finished edit, or None if that one is kept already."""

    def __init__(self) -> None:
        super().__init__()
        self.genome: Genome | None = None
        self.selected: Gene | None = None
        self._subject: Subject | None = None
        self._parent: Genome | None = None
        self._link_source: str | None = None
        self._gesture = 0
        self._kept: list[Genome] = []
        self._history = QUndoStack(self, undoLimit=MOST_STEPS)
        self._surveyor, self._finder = self.new_worker(), self.new_worker()
        self.picture = PictureView(self.new_worker(), self.new_worker(), self.new_worker())
        self.network, self.genes = NetworkView(), GeneList()
        self._build_actions()
        self.editor = GeneEditor(self.new_worker(), self._add_link, self._remove_link)
        self._lay_out()
        for view in (self.network, self.genes):
            view.pointed.connect(self.picture.light)
            view.chosen.connect(self._choose)
        self.genes.widened.connect(partial(self.network.light, ()))
        self.picture.point_chosen.connect(self._find_genes)
        self.editor.weight_moved.connect(self._set_weight)
        self.editor.weight_settled.connect(self._end_gesture)
        self.editor.activation_chosen.connect(self._set_activation)

    def inspect(self, subject: Subject, parent: Genome | None) -> None:
        """Turn to a picture. Coming back to the same one finds its edits as they were."""
        is_same = self._subject is not None and self._subject.genome == subject.genome
        self._subject, self._parent = subject, parent
        self.set_title(subject.name)
        self.exporter.enable(picture=True, grid=False, lineage=bool(subject.lineage))
        if not is_same:
            self._history.clear()
            self._kept = [subject.genome]
            self.selected = self._link_source = None
            self.genes.search.clear()
            self.genes.narrow(None)
            self.network.light(())
            self._show(subject.genome)
            self.network.fit()
            self.picture.fit()
            self._select(None)

    def subject(self) -> Subject | None:
        """The picture as edited, framed as in the view."""
        if self._subject is None or self.genome is None:
            return None
        subject = self._subject._replace(genome=self.genome, grid=(), picked=())
        if self.genome != self._subject.genome:
            subject = subject._replace(label=f"{subject.label}, edited")
        if self.picture.is_fitted:
            return subject
        return subject._replace(
            view=self.picture.view(), aspect=self.picture.width() / self.picture.height()
        )

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._keep()

    def shut_down(self) -> None:
        self._keep()
        super().shut_down()

    def _build_actions(self) -> None:
        act, network = partial(action, self), self.network
        back = act(
            "&Back to the grid",
            "Leave the inspector, and keep any edit",
            self._leave,
            "Esc",
            symbol="arrow-left",
        )
        tip = "Add it to the family tree and breed it"
        breed = act("B&reed this", tip, self._breed, "Ctrl+Return", "Ctrl+B")
        fit = act(
            "&Whole picture",
            "Show the whole page and network",
            self._fit,
            "Ctrl+Shift+F",
            symbol="fit-to-screen-outline",
        )
        fold = act(
            "&Fold parts",
            "Show each part as one node",
            lambda: network.fold(),
            symbol="collapse-all-outline",
        )
        unfold = act(
            "&Unfold parts",
            "Show every node",
            lambda: network.fold(()),
            symbol="expand-all-outline",
        )
        search = act(
            "&Search genes",
            "Find a gene by name",
            self.genes.search.setFocus,
            QKeySequence.StandardKey.Find,
        )
        self._add_link = act(
            "&Add a link", "Link this node to another", self._begin_link, "Ctrl+L", symbol="plus"
        )
        self._remove_link = act(
            "Re&move", "Remove this link", self._cut, "Del", symbol="trash-can-outline"
        )
        undo, redo = undo_actions(self._history, self)
        self.exporter = Exporter(self, lambda use: (subject := self.subject()) and use(subject))
        self.menus = {
            "&File": [*self.exporter.entries],
            "&Edit": [undo, redo, None, self._add_link, self._remove_link, search],
            "&Inspect": [breed, back],
            "&View": [fit, fold, unfold],
        }
        self.toolbar.setLayout(
            row(
                button(back, text=True), button(undo), button(redo), None,
                button(fit), button(fold), button(unfold), self.exporter.button(),
                button(breed, role="primary"),
            )
        )  # fmt: skip

    def _lay_out(self) -> None:
        genes, foot = panel("side", column(self.genes)), panel("foot", column(self.editor))
        genes.setFixedWidth(240)
        foot.setFixedHeight(150)
        anatomy = holding(column(row(self.network, genes, spacing=0), foot, spacing=0))
        self.picture.setMinimumWidth(240)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(self.picture)
        splitter.addWidget(anatomy)
        splitter.setSizes([4200, 5800])
        self.setLayout(row(splitter))
        self.setFocusProxy(self.picture)

    def _show(self, genome: Genome) -> None:
        self.genome = genome
        self.picture.set_genome(genome)
        self.picture.light(None)
        if self.selected is not None and find(genome, self.selected) is None:
            self._select(None)
        self.editor.show_values(genome, self.selected)
        if not self.editor.slider.isSliderDown():
            self._settle()

    def _settle(self) -> None:
        self.edited.emit(None if self.genome in self._kept else self.genome)
        self._survey()

    def _survey(self) -> None:
        def show(survey: tuple[dict[str, QImage], dict[Gene, str], set[Gene]]) -> None:
            pictures, names, changed = survey
            self.network.set_pictures(pictures)
            self.network.mark(changed)
            self.genes.set_genes(names, changed)
            self.genes.select(self.selected)

        if self.genome and self._subject:
            self.network.set_genome(self.genome)
            parent = self._parent or self._subject.genome
            self._surveyor.replace(partial(_surveyed, self.genome, parent), show)

    def _choose(self, gene: Gene | None) -> None:
        source, self._link_source = self._link_source, None
        if source and isinstance(gene, str):
            self._select(source)
            if self._edit(partial(edits.with_new_link, source=source, target=gene)):
                self._select((source, gene))
        elif source or gene != self.selected:
            self._select(gene)

    def _select(self, gene: Gene | None) -> None:
        self.selected = gene
        self._gesture += 1
        self._add_link.setEnabled(isinstance(gene, str))
        self._remove_link.setEnabled(isinstance(gene, tuple))
        self.network.select(gene)
        self.genes.select(gene)
        if self.genome:
            self.editor.select(self.genome, gene)

    def _find_genes(self, x: float, y: float) -> None:
        def show(found: list[LinkKey]) -> None:
            self.genes.narrow(found)
            self.network.light(found)
            self._select(found[0] if found else None)

        if self.genome:
            self._finder.replace(partial(genes_at, self.genome, x, y), show)

    def _edit(self, change: Callable[[Genome], Genome], gesture: Hashable = None) -> bool:
        if self.genome is None:
            return False
        try:
            edited = change(self.genome)
        except OvuleError as error:
            self.failed.emit(error)
            return False
        if edited != self.genome:
            self._history.push(Change(self._show, self.genome, edited, gesture))
        return True

    def _set_weight(self, weight: float) -> None:
        if isinstance(key := self.selected, tuple):
            self._edit(partial(edits.with_weight, key=key, weight=weight), self._gesture)

    def _end_gesture(self) -> None:
        self._gesture += 1
        self._settle()

    def _set_activation(self, activation: Activation) -> None:
        if isinstance(name := self.selected, str):
            self._edit(partial(edits.with_activation, name=name, activation=Activation(activation)))

    def _begin_link(self) -> None:
        if isinstance(self.selected, str):
            self._link_source = self.selected
            self.editor.ask("Now choose the node that it should feed, in the network or the list.")

    def _cut(self) -> None:
        if isinstance(key := self.selected, tuple):
            self._edit(partial(edits.without_link, key=key))

    def _fit(self) -> None:
        self.picture.fit()
        self.network.fit()

    def _leave(self) -> None:
        if self._link_source:
            self._choose(None)
        else:
            self.left.emit()

    def _breed(self) -> None:
        if self.genome:
            self._kept.append(self.genome)
            self.breeding_wanted.emit(self.genome)

    def _keep(self) -> None:
        if self.genome and self.genome not in self._kept:
            self._kept.append(self.genome)
            self.keeping_wanted.emit(self.genome)


def _surveyed(
    genome: Genome, parent: Genome
) -> tuple[dict[str, QImage], dict[Gene, str], set[Gene]]:
    """Every node's picture, every gene's name, and which of them are new."""
    ids = [*genome.inputs, *(node.id for node in genome.nodes)]
    values = sample(prepare(genome, ids), 96 if len(ids) < 500 else 24)
    pictures = dict(zip(ids, map(signed_image, values), strict=True))
    return pictures, gene_names(genome), changed_genes(genome, parent)
