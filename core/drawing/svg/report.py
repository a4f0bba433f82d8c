"""What the reading left out or changed, gathered into a few lines."""

from enum import Enum
from xml.etree.ElementTree import Element

from ovule.core.drawing.svg.document import name_of
from ovule.core.text import shortened

_NAMES_SHOWN = 8


class Departure(Enum):
    """A way in which the drawing differs from the file."""

    SKIPPED = "Left out, as only ellipses were asked for"
    IMAGE = "Left out, as Ovule does not read pictures inside a drawing"
    FOREIGN = "Left out, as it is HTML or flowed text, not SVG"
    SHEET = "Left out, as it would hide the picture without its blend mode or filter"
    CROWDED = "Not examined, as there are thousands of shapes that are not ellipses"
    MISSING = "Not read, as it refers to something that is not in the file"
    STYLE = "Ignored styles that Ovule cannot apply"
    UNREADABLE = "Ignored values that could not be read"
    FONT = "Fonts that are not installed"
    EMBEDDED_FONT = "Fonts inside the file, which Ovule does not read"
    BORROWED = "Letters that their font lacks"
    GLYPHS = "Letters left out, as no installed font has their outlines"
    BACKGROUND = "Read as a plain background"
    CLIP = "Drawn whole, as its clip is missing or is a CSS shape"
    MASK = "Drawn whole, as its mask is not in the file"
    FILTER = "Drawn without its filter, which is no plain blur or shadow"
    STRETCHED_BLUR = "Blurred evenly, though its transform stretches the blur"
    SEPARATE_BLURS = "Blurred shape by shape, which shows where they meet"
    FOCUS = "Drawn with its gradient's focus moved inside the circle"
    BLEND = "Drawn without its blend mode"
    ANIMATION = "Drawn without its animation"
    ANNOTATION = "Ignored annotations that have nothing to act on"


_DROPPING = (
    Departure.SKIPPED,
    Departure.IMAGE,
    Departure.FOREIGN,
    Departure.SHEET,
    Departure.CROWDED,
    Departure.MISSING,
    Departure.GLYPHS,
)


def label_of(element: Element) -> str:
    """What to call an element in a message."""
    return shortened(name_of(element)) or f"<{element.tag}>"


class ChangeReport:
    def __init__(self) -> None:
        self._labels: dict[Departure, dict[str, int]] = {}

    def add(self, change: Departure, label: str) -> None:
        counts = self._labels.setdefault(change, {})
        counts[label] = counts.get(label, 0) + 1

    def add_once(self, changes: list[tuple[Departure, str]]) -> None:
        for change, label in changes:
            self._labels.setdefault(change, {})[label] = 1

    def cover(self) -> None:
        """Forgets what has been painted over."""
        kept = Departure.MISSING, Departure.UNREADABLE, Departure.STYLE  # perhaps from a sheet
        self._labels = {change: each for change, each in self._labels.items() if change in kept}

    def notices(self) -> tuple[str, ...]:
        return tuple(
            f"{change.value}: {_listed(self._labels[change])}."
            for change in Departure
            if change in self._labels
        )

    def skipped(self) -> tuple[str, ...]:
        return tuple(
            label
            for change in _DROPPING
            for label, count in self._labels.get(change, {}).items()
            for _ in range(count)
        )


def _listed(counts: dict[str, int]) -> str:
    labels = [label if count == 1 else f"{label} × {count:,}" for label, count in counts.items()]
    rest = sum(list(counts.values())[_NAMES_SHOWN:])
    return ", ".join(labels[:_NAMES_SHOWN]) + (f" and {rest:,} more" if rest else "")
