"""Asking for a style, and banning styles and kinds of pattern."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QHideEvent,
    QImage,
    QPainter,
    QPaintEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QGridLayout, QMenu, QSizePolicy, QToolButton, QWidget

from ovule.app.breed.chooser import Chooser
from ovule.app.widgets.controls import action, button, check_box, column, label, row
from ovule.app.widgets.images import images_of
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.tiles import draw_picture, fitted
from ovule.app.widgets.worker import Reporter, Worker
from ovule.core.breeding import BreedOptions, brood
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome
from ovule.core.parts.fills import has_body
from ovule.core.styles import BACKGROUNDS, PATTERNS, STYLES

_BANNABLE = ("Patterns", PATTERNS, 3), ("Backgrounds", BACKGROUNDS, 3), ("Styles", STYLES, 2)
"""Each with its heading, and its number of columns."""
_NO_PARTS = "A style is painted on parts, and a network has none. Draw some on it with Edit (E)."
_CARDS_A_ROW, _SAMPLE_SIDE, _INSET = 3, 96, 4


class StyleCard(QToolButton):
    """A style's name, under the parent in that style."""

    def __init__(self, source: QAction) -> None:
        super().__init__()
        self.image = QImage()
        self._title = source.iconText()
        self.setDefaultAction(source)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        self.setAccessibleName(self._title)
        self.setProperty("role", "picture")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setMaximumHeight(_SAMPLE_SIDE + 30)

    def show_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(64, 64)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        room, metrics = QRectF(self.rect()).adjusted(1, _INSET, -1, -2), self.fontMetrics()
        above = room.adjusted(_INSET, 0, -_INSET, -metrics.height() - 2)
        with QPainter(self) as painter:
            painter.setPen(COLOURS.text)
            title = metrics.elidedText(self._title, Qt.TextElideMode.ElideRight, int(room.width()))
            painter.drawText(
                room, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom, title
            )
            if self.image.isNull():
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(COLOURS.line)
                painter.drawRoundedRect(fitted(QSize(1, 1), above), 5, 5)
            else:
                draw_picture(painter, fitted(self.image.size(), above), self.image, 5)


class StyleChooser(Chooser):
    def __init__(self, painter: Worker) -> None:
        super().__init__("St&yle", "Ask for a style, or ban kinds of pattern", "Shift+Y")
        self._painter = painter
        self._subject: tuple[Genome | None, tuple[str, ...]] = None, ()
        self._painted: object = None
        self._chosen: tuple[str | None, tuple[str, ...]] = None, ()
        toggle = partial(action, self, checkable=True)
        self._styles = {None: toggle("Any", "Let lineages wander between styles")} | {
            name: toggle(title, description) for name, title, description in STYLES.values()
        }
        styles, banning = QMenu("Breed in a style", self), QMenu("Ban", self)
        group = QActionGroup(self)
        for name, each in self._styles.items():
            styles.addAction(group.addAction(each))
            each.triggered.connect(partial(self._ask_for, name))
        self.cards = {name: StyleCard(each) for name, each in self._styles.items()}
        self._bans: dict[str, QAction] = {}
        sections = []
        for heading, choices, columns in _BANNABLE:
            own = {
                name: toggle(title, f"Leave out of every child: {description.lower()}")
                for name, title, description in choices.values()
            }
            self._bans |= own
            banning.addMenu(heading).addActions([*own.values()])
            sections += [
                label(heading, "heading"),
                _grid([*map(check_box, own.values())], columns, 4),
            ]
        for each in self._bans.values():
            each.triggered.connect(self._follow_bans)
        self._lift = action(self, "Lift all bans", "Allow everything again", self._lift_bans)
        banning.addAction(self._lift)
        for menu in (styles, banning, *banning.findChildren(QMenu)):
            menu.setToolTipsVisible(True)
        self.entries += [styles.menuAction(), banning.menuAction()]

        self._cards = _grid([*self.cards.values()], _CARDS_A_ROW, 2)
        self.note = label(_NO_PARTS, "hint", wrap=True)
        gallery, bans = QWidget(), QWidget()
        gallery.setLayout(column(self._cards, self.note))
        bans.setLayout(column(*sections, row(button(self._lift), None), None, spacing=6))
        bans.hide()
        tabs = QActionGroup(self)
        self._ban_tab = toggle("Ban", "Kinds of pattern, background and style to leave out")
        for tab, page in (
            (toggle("Style", "The look to breed towards"), gallery),
            (self._ban_tab, bans),
        ):
            tab.setChecked(page is gallery)
            tabs.addAction(tab).toggled.connect(page.setVisible)
        heading_row = row(*map(button, tabs.actions()), None, self.done, spacing=2)
        layout = column(heading_row, gallery, bans, None, spacing=4)
        layout.setStretchFactor(gallery, 1)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.note.hide()
        self.setLayout(layout)
        self.set_choice(None, ())

    @property
    def style_name(self) -> str | None:
        return self._chosen[0]

    @property
    def ban(self) -> tuple[str, ...]:
        return self._chosen[1]

    def set_choice(self, style: str | None, ban: Iterable[str]) -> None:
        """Names that this version does not know are dropped."""
        style, banned = style if style in STYLES else None, set(ban) - {style}
        self._chosen = style, tuple(name for name in self._bans if name in banned)
        self._styles[style].setChecked(True)
        for name, each in self._bans.items():
            each.setChecked(name in banned)
        count = len(self.ban)
        self._lift.setEnabled(bool(count))
        self._ban_tab.setText(f"Ban ({count})" if count else "Ban")
        words = style and STYLES[style].title, count and f"{count} ban{'s' * (count > 1)}"
        self.row.show_choice(", ".join(each for each in words if each))

    def show_parent(self, parent: Genome | None, palette: tuple[str, ...]) -> None:
        self._subject = parent, palette
        if self.isVisible():
            self._paint_cards()

    def allow_styles(self, is_possible: bool) -> None:
        """The choice stays, for parents that can take it."""
        self._cards.setVisible(is_possible)
        self.note.setVisible(not is_possible)
        for name in STYLES:
            self._styles[name].setEnabled(is_possible)

    def showEvent(self, event: QShowEvent) -> None:
        self._paint_cards()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._painter.is_busy:
            self._painter.drop()
            self._painted = None

    def _ask_for(self, style: str | None) -> None:
        """This lifts its ban."""
        self._choose(style, self.ban)

    def _follow_bans(self) -> None:
        ban = [name for name, each in self._bans.items() if each.isChecked()]
        self._choose(None if self.style_name in ban else self.style_name, ban)

    def _lift_bans(self) -> None:
        self._choose(self.style_name, ())

    def _choose(self, style: str | None, ban: Iterable[str]) -> None:
        before = self._chosen
        self.set_choice(style, ban)
        if self._chosen != before:
            self.chosen.emit()

    def _paint_cards(self) -> None:
        if self._subject == self._painted:
            return
        self._painted = parent, palette = self._subject
        self._painter.drop()
        for card in self.cards.values():
            card.show_image(QImage())
        if parent:
            side = round(_SAMPLE_SIDE * self.devicePixelRatioF())
            self._painter.stream(
                partial(_samples, parent, palette, side),
                lambda sample: self.cards[sample[0]].show_image(sample[1]),
            )


def _samples(parent: Genome, palette: tuple[str, ...], side: int, report: Reporter) -> None:
    report((None, images_of([parent], side)[0]))
    for style in STYLES if has_body(parent) else ():
        with suppress(OvuleError):  # A picture that cannot take the style leaves its card blank.
            (child,) = brood([parent], BreedOptions(palette=palette, style=style), 1, seed=0)
            report((style, images_of([child.genome], side)[0]))


def _grid(cells: Sequence[QWidget], columns: int, spacing: int) -> QWidget:
    made, grid = QWidget(), QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(spacing)
    for index, cell in enumerate(cells):
        grid.addWidget(cell, *divmod(index, columns))
        grid.setColumnStretch(index % columns, 1)
    made.setLayout(grid)
    return made
