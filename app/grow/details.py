"""The card that gives the numbers behind a neuron or a mapping."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPaintEvent
from PySide6.QtWidgets import QWidget

from ovule.app.grow.number_text import signed
from ovule.app.grow.substrate_diagram import Neuron, SubstrateDiagram
from ovule.app.grow.substrate_painting import response_of
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import LEFT, RIGHT, ViewPainter, heat_image, sign_colour
from ovule.core.text import counted

_ROW, _ROWS, _COLUMN, _PICTURE, _MARGIN = 16, 9, 140, 128, 10
_MOST_LISTED = 2 * _ROWS
_FIELD = 56
_MOST_FIELDS = 6


class Details(NamedTuple):
    title: str
    picture: QImage
    numbers: list[tuple[str, float]]
    note: str
    fields: list[tuple[str, QImage]]
    """Incoming weights too many to list, laid out like the sheets they come from."""
    is_neuron: bool = False

    @property
    def text(self) -> str:
        listed = (f"{name} {signed(value)}" for name, value in self.numbers)
        return ", ".join([self.title, *listed, self.note])

    @property
    def size(self) -> QSize:
        columns = max(1, -(-len(self.numbers) // _ROWS))
        width = max(_PICTURE + columns * _COLUMN, len(self.fields) * (_FIELD + 6) - 6)
        height = _ROWS * _ROW + 42 + (_FIELD + 22 if self.fields else 0)
        return QSize(width + 2 * _MARGIN, height + 2 * _MARGIN)


def neuron_details(diagram: SubstrateDiagram, neuron: Neuron, pinned: Neuron | None) -> Details:
    """With another neuron pinned, only the weights between the two are listed."""
    sheet = diagram.sheets[neuron.sheet]
    incoming = [mapping for mapping in diagram.mappings.values() if mapping.target == neuron.sheet]
    numbers = [("bias", float(sheet.biases[neuron.number]))] if sheet.place[0] else []
    if sheet.activity is not None:
        numbers.insert(0, ("activity", float(sheet.activity[neuron.number])))
    note, fields = sheet.note, []
    if pinned and pinned != neuron:
        other = diagram.sheets[pinned.sheet].neuron_name(pinned.number)
        for mapping in diagram.mappings.values():
            for word, start, end in (("from", pinned, neuron), ("to", neuron, pinned)):
                if (mapping.source, mapping.target) == (start.sheet, end.sheet):
                    weight = float(mapping.weights[end.number, start.number])
                    numbers.append((f"{word} {other}", weight))
        note = f"{other} is pinned; click to let go"
    elif sum(mapping.weights.shape[1] for mapping in incoming) + len(numbers) <= _MOST_LISTED:
        for mapping in incoming:
            source, delay = diagram.sheets[mapping.source], " ↺" * (mapping.kind == "recurrent")
            weights = enumerate(mapping.weights[neuron.number].tolist())
            numbers += [(f"from {source.neuron_name(i)}{delay}", weight) for i, weight in weights]
    else:
        for mapping in incoming[:_MOST_FIELDS]:
            source = diagram.sheets[mapping.source]
            field = source.arranged(mapping.weights[neuron.number])
            fields.append((f"from {source.name}", heat_image(field, mapping.strongest)))
        note = "Click, then point at another for their weight"
    title = sheet.neuron_name(neuron.number)
    return Details(title, response_of(sheet, neuron.number), numbers, note, fields, is_neuron=True)


def mapping_details(diagram: SubstrateDiagram, node: str) -> Details:
    mapping = diagram.mappings[node]
    weights = mapping.weights
    source, target = diagram.sheets[mapping.source], diagram.sheets[mapping.target]
    if weights.size <= _MOST_LISTED:
        numbers = [
            (f"{source.neuron_name(i)} → {target.neuron_name(j)}", weight)
            for j, row in enumerate(weights.tolist())
            for i, weight in enumerate(row)
        ]
    else:
        numbers = [("highest", float(weights.max())), ("lowest", float(weights.min()))]
    note = f"{counted(mapping.links, 'link')} of {weights.size:,}; {mapping.heat_note}"
    return Details(f"{diagram.title(node)}, {mapping.kind}", mapping.heat, numbers, note, [])


class DetailsCard(QWidget):
    """Floats over the views, so that it need not fit inside the substrate's."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._details: Details | None = None
        self.hide()

    def show_details(self, details: Details | None) -> None:
        self._details = details
        if details:
            self.resize(details.size)
        self.setVisible(details is not None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._details:
            with ViewPainter(self) as painter:
                _draw(painter, self._details, QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))


def _draw(painter: ViewPainter, details: Details, card: QRectF) -> None:
    painter.box(card, COLOURS.raised, COLOURS.faint)
    inner = card.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
    left, top = inner.left(), inner.top() + 24
    draw = painter.neuron if details.is_neuron else painter.picture
    draw(QRectF(left, top + 2, _PICTURE, _PICTURE), details.picture)
    for index, (name, value) in enumerate(details.numbers):
        column, row = divmod(index, _ROWS)
        line = QRectF(left + _PICTURE + column * _COLUMN + 14, top + row * _ROW, _COLUMN - 14, _ROW)
        painter.write(line.adjusted(0, 0, -44, 0), name, at=LEFT)
        painter.write(line, signed(value), sign_colour(value) if value else COLOURS.muted, RIGHT)
    for index, (name, image) in enumerate(details.fields):
        box = QRectF(left + index * (_FIELD + 6), top + _ROWS * _ROW, _FIELD, _FIELD)
        painter.picture(box, image)
        painter.write(QRectF(box.left() - 3, box.bottom() + 2, _FIELD + 6, _ROW), name)
    painter.write(QRectF(left, inner.bottom() - _ROW, inner.width(), _ROW), details.note, at=LEFT)
    font = painter.font()
    font.setBold(True)
    font.setPixelSize(13)
    painter.setFont(font)
    painter.write(QRectF(left, inner.top(), inner.width(), 18), details.title, COLOURS.text, LEFT)
