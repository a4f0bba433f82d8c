"""What the export dialogs share: a preview, a short form, and a fold for framing and background."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace
from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QFormLayout, QLayout, QWidget

from ovule.app.widgets.controls import (
    Cell,
    action,
    button,
    choice,
    column,
    dialog_buttons,
    holding,
    label,
    panel,
    row,
)
from ovule.app.widgets.exporting.background import BackgroundFields, Format
from ovule.app.widgets.exporting.fields import Field, Row, keep, restore, rule_out
from ovule.app.widgets.exporting.framing import FramingFields
from ovule.app.widgets.exporting.preview import Preview
from ovule.app.widgets.exporting.size import Preset, SizeFields
from ovule.app.widgets.exporting.subject import Size, Subject
from ovule.app.widgets.worker import Worker
from ovule.core.files.exports import preview
from ovule.core.files.options import RenderOptions
from ovule.core.files.suffixes import VECTOR
from ovule.core.framing import fitted_view
from ovule.core.genome import Genome

_FORM_WIDTH, _FOLD_WIDTH, _MARGIN = 298, 290, 16
_REPEATS_SHOWN = 3


class ExportDialog(QDialog):
    """Shown with `open()`. It deletes itself, and stops its `painter`, when it closes.

    The fold's answers come back only if it was left open, so that none acts unseen.
    """

    formats: Mapping[str, Format]
    presets: Mapping[str, Preset]
    is_still = False

    def __init__(
        self,
        parent: QWidget,
        title: str,
        subject: Subject,
        painter: Worker,
        genomes: Sequence[Genome],
    ) -> None:
        """The options are to suit all of `genomes`."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.subject, self.painter = subject, painter
        self.preview = Preview()
        self.sheet = SizeFields(self, self.presets, subject.shape)
        self.framing = FramingFields(self.preview, self.sheet)
        self.background = BackgroundFields(self.preview, genomes, self.is_still)
        self.format = choice("Format", {name: name for name in self.formats})
        self.caption = label(role="heading")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.caption_row = row(self.caption)
        self.summary = label(role="hint", wrap=True)
        self._buttons, self.export = dialog_buttons(self, "Export…")
        tip = "Transparency, parts, framing and margins"
        self.more = action(self, "More", tip, None, "Alt+M", symbol="tune-variant", checkable=True)
        self._form = _form_of([])
        self._group = title
        self._remembered: list[Field] = []
        self.preview.picked.connect(self._pick_colour)
        self.finished.connect(painter.drop)

    @property
    def suffix(self) -> str:
        return self.formats[self.format.currentText()].suffix

    def lay_out(self, rows: Iterable[Row], remembered: Iterable[Field]) -> None:
        """Ends a subclass's constructor."""
        self._form = _form_of(rows)
        self._remembered = [*remembered, self.format, more := button(self.more, text=True)]
        fields = _form_of([*self.background.rows, *self.framing.rows])
        if not any(each.grants for each in self.formats.values()):
            for _, field in self.background.rows:
                fields.setRowVisible(field, False)
        hint = label("Drag the preview to move the picture, and scroll to zoom.", "hint", wrap=True)
        fold = _column_of(_FOLD_WIDTH, fields, self.background.note, hint)
        columns = row(_column_of(_FORM_WIDTH, self._form, self.summary), fold, spacing=2 * _MARGIN)
        side = panel("side", column(columns, row(more, None, self._buttons), margin=_MARGIN))
        layout = row(column(self.preview, self.caption_row, margin=_MARGIN), side, spacing=0)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        # Fields that this dialog does not offer keep their first values, and go when it goes.
        offers = *self.sheet.rows, *self.sheet.paper_rows, *self.background.still_rows
        unused = QWidget(self)
        unused.setLayout(
            _form_of([each for each in (*offers, ("", self.format)) if not each[1].parent()])
        )
        unused.hide()
        self.export.setDefault(True)
        more.toggled.connect(self.more.setChecked)
        restore(self._group, self._remembered)
        fold.setVisible(more.isChecked())
        more.toggled.connect(fold.setVisible)
        if more.isChecked():
            restore(self._group, self._folded())
        self.sheet.start()
        for changed in (
            self.sheet.changed, self.framing.changed, self.background.changed,
            self.format.currentIndexChanged, self.preview.pixels_changed,
        ):  # fmt: skip
            changed.connect(self.refresh)
        self.refresh()
        self.name_picture()

    def name_picture(self, room: int = 0) -> None:
        self.caption.ensurePolished()
        words = " · ".join(filter(None, (self.subject.label, self.subject.name)))
        fitting, width = self.caption.fontMetrics().elidedText, self.preview.width() - room
        self.caption.setText(fitting(words, Qt.TextElideMode.ElideRight, width))

    def show_row(self, field: QWidget | QLayout, is_shown: bool) -> None:
        self._form.setRowVisible(field, is_shown)

    def options(self) -> RenderOptions:
        """As the fields now stand."""
        options = self._at_rest()
        return replace(options, view=self.framing.moved(options.view))

    def refresh(self) -> None:
        """Bring every field, and the preview, into line with the others."""
        name = self.format.currentText()
        self.background.reconcile(name, self.formats[name])
        with QSignalBlocker(self.format):
            rule_out(self.format, self.background.objections(self.formats))
        self.sheet.limit(self.most_pixels(), self.suffix in VECTOR)
        self.framing.refresh(self.subject.shape)
        options = self._at_rest()
        _, view = options.frame(self.subject.shape)
        self.framing.show_sheet(view, _REPEATS_SHOWN if options.tile else 1)
        self.summary.setText("\n".join(filter(None, self.remarks())))
        self.draw_preview()

    def shown_genome(self) -> Genome:
        return self.subject.genome

    def most_pixels(self) -> Size:
        raise NotImplementedError

    def remarks(self) -> Iterable[str]:
        raise NotImplementedError

    def draw_preview(self) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        if isinstance(typed := self.focusWidget(), QDoubleSpinBox):
            typed.interpretText()
        if self.export.isEnabled():
            keep(self._group, [*self._remembered, *self._folded()])
            super().accept()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The fold must not open beyond the screen's edge."""
        room, left = self.screen().availableGeometry(), self.frameGeometry().left()
        beyond = left + event.size().width() + _MARGIN - room.right()
        if self.isVisible() and beyond > 0:
            self.move(max(room.left(), left - beyond), self.y())

    def _pick_colour(self, at: QPoint) -> None:
        """From the whole picture: a keyed one has lost some of its colours."""
        genome, side = self.shown_genome(), self.preview.picture_side()
        options = replace(self.options(), transparent=False, key=None)

        def colour() -> QColor:
            pixels = preview(genome, options, side)
            return QColor(*pixels[: at.y() + 1, : at.x() + 1][-1, -1].tolist())

        self.painter.run(colour, self.background.key_out)

    def _folded(self) -> list[Field]:
        return [*self.background.remembered, *self.framing.remembered]

    def _at_rest(self) -> RenderOptions:
        """Before any drag or zoom."""
        subject, size = self.subject, self.sheet.pixels
        view = fitted_view(subject.view, subject.shape, size, self.framing.crop.currentData())
        plain = RenderOptions(size, view=view, dpi=self.sheet.dpi, margin=self.framing.margin_share)
        return self.background.applied(plain)


def _form_of(rows: Iterable[Row]) -> QFormLayout:
    form = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for text, field in rows:
        caption = label(text)
        caption.setMinimumHeight(field.sizeHint().height() if text else 0)  # To centre it.
        form.addRow(caption, field)
    return form


def _column_of(width: int, *cells: Cell) -> QWidget:
    made = holding(column(*cells, None, spacing=10))
    made.setFixedWidth(width)
    return made
