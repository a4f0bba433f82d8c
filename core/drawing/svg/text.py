"""A <text> as the outlines of its letters, laid out in its own coordinates."""

import math
import unicodedata
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from ovule.core.drawing.fonts import Glyph, any_installed
from ovule.core.drawing.geometry import rotation, scaling, translation
from ovule.core.drawing.model import Page
from ovule.core.drawing.outlines import Matrix, Subpath, mapped
from ovule.core.drawing.polygons import bounds, corners
from ovule.core.drawing.svg import bidi, values
from ovule.core.drawing.svg.letters import NO_LIGATURES, Letter, LetterReader, Span
from ovule.core.drawing.svg.report import Departure, label_of
from ovule.core.drawing.svg.style import Style, StyleSource
from ovule.core.text import shortened

_ORIGIN = 0.0, 0.0
_NOWHERE = Page(0, 0, 0, 0)
_ANCHORS = {"middle": 0.5, "end": 1.0}
# Each baseline's height, in shares of the font's ascent, descent and x-height.
_BASELINES = {
    "middle": (0, 0, 0.5),
    "central": (0.5, 0.5, 0),
    "hanging": (0.8, 0, 0),
    "mathematical": (0.5, 0, 0),
    **dict.fromkeys(("text-before-edge", "before-edge", "text-top"), (1, 0, 0)),
    **dict.fromkeys(("text-after-edge", "after-edge", "text-bottom", "ideographic"), (0, 1, 0)),
}
_HEIGHTS = "horizontal_ascender", "horizontal_descender", "x_height"
_LINE_HEIGHTS = {
    "underline": "underline_offset",
    "overline": "horizontal_ascender",
    "line-through": "strikeout_offset",
}
_PAINTING = (
    *("fill", "fill-opacity", "color", "visibility", "paint-order"),
    *("stroke", "stroke-opacity", "stroke-width", "stroke-dasharray", "stroke-linejoin"),
)


class LetterRun(NamedTuple):
    """Neighbouring letters that are painted alike. They fill by the non-zero rule."""

    words: str
    style: Style
    subpaths: list[Subpath]


class Lettering(NamedTuple):
    words: str
    runs: list[LetterRun]
    box: Page
    """Of the letters' whole cells, which is what gradients and clips are measured against."""
    changes: list[tuple[Departure, str]]


@dataclass
class _Cluster:
    """Glyphs that move as one. `x` runs along the line, even if that is upright or bent."""

    letter: Letter
    glyphs: list[Glyph]
    width: float
    gap: float
    x: float = 0.0
    y: float = 0.0
    stretch: float = 1.0


class _Track:
    """A path that letters follow."""

    def __init__(self, subpaths: Sequence[Subpath]) -> None:
        # Coarser for a path of very many points, or there would be no end to its pieces.
        share = 1e-7 * max(100, sum(len(each.points) for each in subpaths))
        lines = [each.flattened(np.ptp(each.points) * share or 1) @ (1, 1j) for each in subpaths]
        starts = np.concatenate([[], *(line[:-1] for line in lines)])
        steps = np.concatenate([[], *map(np.diff, lines)])
        self._starts, self._steps = starts[steps != 0], steps[steps != 0]
        self._ends = abs(self._steps).cumsum()
        self.length = float(abs(steps).sum())

    def frame(self, distance: float) -> Matrix | None:
        """None past either end."""
        index = np.searchsorted(self._ends, distance)
        if distance < 0 or index == len(self._ends):
            return None
        step = self._steps[index]
        ahead = step / abs(step)
        at = self._starts[index] + step + ahead * (distance - self._ends[index])
        return np.array(
            [[ahead.real, -ahead.imag, at.real], [ahead.imag, ahead.real, at.imag], [0, 0, 1]]
        )


class Typesetter:
    """`path_of` gives the subpaths of the shape that a <textPath> follows, transformed."""

    def __init__(self, source: StyleSource, path_of: Callable[[Style], Sequence[Subpath]]) -> None:
        self._source, self._path_of = source, path_of
        self._reader = LetterReader(source)
        self._tracks: dict[Element, _Track] = {}
        self._known: dict[Hashable, Lettering] = {}

    def set(self, style: Style) -> Lettering:
        if (key := style.key()) not in self._known:
            self._known[key] = self._lettering(style)
        return self._known[key]

    def _lettering(self, style: Style) -> Lettering:
        words = shortened("".join(style.element.itertext()).strip())
        if not (words and any_installed()):
            return Lettering(words, [], _NOWHERE, [(Departure.GLYPHS, f"“{words}”")] * bool(words))
        letters = self._reader.read(style)
        upright = style.word("writing-mode").startswith(("tb", "vertical"))
        placed = list(self._placed(letters, upright))
        runs, cells = [], []
        order = {id(letter): index for index, letter in enumerate(letters)}
        for _, alike in groupby(placed, lambda each: _painting(each[0].letter.span.style)):
            run = list(alike)
            cells += [mapped(matrix, corners(_cell(cluster))) for cluster, matrix in run]
            paint = run[0][0].letter.span.style
            subpaths = [each for pair in run for each in _outlines(*pair, upright)] + _lines(run)
            if subpaths and paint.word("visibility") not in ("hidden", "collapse"):
                own = [order[id(cluster.letter)] for cluster, _ in run]
                words = _words(letters[min(own) : max(own) + 1])
                runs.append(LetterRun(words, paint, subpaths))
        changes = self._reader.substitutions(letters)
        missing = [each.letter.text for each, _ in placed if not each.glyphs[0].number]
        if text := shortened("".join(dict.fromkeys(missing))):
            changes.append((Departure.GLYPHS, f"“{text}”"))
        box = bounds(cells) if cells else _NOWHERE
        return Lettering(_words(letters), runs, box, changes)

    def _placed(self, letters: list[Letter], upright: bool) -> Iterator[tuple[_Cluster, Matrix]]:
        """Each cluster that shows, and the map from its start on the baseline."""
        if upright:
            for letter in letters:
                letter.place = _turned(letter.place)
        x = y = 0.0
        for path, stretch in groupby(letters, lambda letter: letter.span.path):
            track, start = None, 0.0
            if path:
                track = self._track(path)
                x = start = _attribute(path, "startOffset", track.length)
                y = 0.0
            for chunk in _chunks(list(stretch)):
                x = start + chunk[0].place.get("x", x - start)
                y = y if track else chunk[0].place.get("y", y)
                clusters = _shaped(chunk, upright)
                x, y = _lay_out(clusters, x, y, chunk[0].span.style)
                for cluster in clusters:
                    if (matrix := _frame(cluster, track, upright)) is not None:
                        yield cluster, matrix

    def _track(self, style: Style) -> _Track:
        target = self._source.document.linked(style.element)
        if target is None:
            self._source.report.add(Departure.MISSING, label_of(style.element))
            return _Track([])
        if target not in self._tracks:
            subpaths = self._path_of(self._source.style_in_place(target, style.scale))
            self._tracks[target] = _Track(subpaths)
        return self._tracks[target]


def _painting(style: Style) -> tuple[str, ...]:
    # A text's own opacity is applied around it.
    return *map(style.text, _PAINTING), "" if style.element.tag == "text" else style.text("opacity")


def _words(letters: list[Letter]) -> str:
    """With a space where a new line begins."""
    text, height = "", None
    for letter in letters:
        drop = letter.place.get("y", height)
        begins = "x" in letter.place and (drop != height or letter.place.get("dy"))
        text, height = text + " " * bool(begins) + letter.text, drop
    return shortened(text.lstrip())


def _turned(place: dict[str, float]) -> dict[str, float]:
    """In the coordinates of a line that runs downwards."""
    names = {"x": ("y", -1), "y": ("x", 1), "dx": ("dy", -1), "dy": ("dx", 1)}
    pairs = ((*names.get(name, (name, 1)), value) for name, value in place.items())
    return {name: sign * value for name, sign, value in pairs}


def _chunks(letters: list[Letter]) -> list[list[Letter]]:
    """A letter with a position of its own begins one. Each is shaped and anchored by itself."""
    chunks: list[list[Letter]] = []
    for letter in letters:
        placed = "x" in letter.place or "y" in letter.place
        if not chunks or (placed and not unicodedata.combining(letter.text)):
            chunks.append([])
        chunks[-1].append(letter)
    return chunks


def _shaped(chunk: list[Letter], upright: bool) -> list[_Cluster]:
    """From left to right."""
    style = chunk[0].span.style
    right_to_left = style.word("direction") == "rtl"
    levels = bidi.levels("".join(letter.text for letter in chunk), right_to_left)
    script, keys = "", []
    for letter, level in zip(chunk, levels, strict=True):
        if letter.text.isalpha():
            script = unicodedata.name(letter.text, "").partition(" ")[0]
        if "override" in letter.span.style.word("unicode-bidi"):
            level = int(letter.span.style.word("direction") == "rtl")
        keys.append((level, letter.font, letter.size, letter.span.features, script))
    clusters = []
    for (level, font, size, features, _), pairs in groupby(
        zip(keys, chunk, strict=True), lambda pair: pair[0]
    ):
        run = [letter for _, letter in pairs]
        spacings = [_spacing(letter) for letter in run]
        alike = all(each.span is run[0].span and not each.place for each in run[1:])
        if not alike or any(spacings):
            features = NO_LIGATURES | features
        if upright and _stands(run[0]):
            features = {"vert": 1} | features
        glyphs = font.shaped("".join(letter.text for letter in run), level % 2 == 1, features)
        glyphs.sort(key=lambda glyph: glyph.letter)
        for index, same in groupby(glyphs, lambda glyph: glyph.letter):
            own = list(same)
            width = size * sum(glyph.advance for glyph in own)
            clusters.append((level, _Cluster(run[index], own, width, spacings[index])))
    return bidi.from_the_left(clusters)


def _spacing(letter: Letter) -> float:
    style = letter.span.style
    names = ("letter-spacing", "word-spacing")[: 1 + (letter.text in " \xa0")]
    size, scale = style.scale.font_size, style.scale
    return sum(
        style.read(name, lambda text: values.length(text, size, scale), 0.0)
        for name in names
        if style.has(name)
    )


def _lay_out(clusters: list[_Cluster], x: float, y: float, style: Style) -> tuple[float, float]:
    """Places a chunk from a point, and gives the point at which the next would follow it."""
    for fitted, same in groupby(clusters, lambda cluster: cluster.letter.span.fitted):
        if fitted:
            _fit(list(same), fitted)
    start = x + clusters[0].letter.place.get("dx", 0)
    for cluster in clusters:
        cluster.x = x = x + cluster.letter.place.get("dx", 0)
        cluster.y = y = y + cluster.letter.place.get("dy", 0)
        x += (cluster.width + cluster.gap) * cluster.stretch
    anchor = _ANCHORS.get(style.word("text-anchor"), 0.0)
    shift = (x - start) * (1 - anchor if style.word("direction") == "rtl" else anchor)
    for cluster in clusters:
        cluster.x -= shift
    return x, y


def _fit(clusters: list[_Cluster], style: Style) -> None:
    wanted = _attribute(style, "textLength", style.scale.width)
    natural = sum(cluster.width + cluster.gap for cluster in clusters)
    if wanted <= 0 or natural <= 0:
        return
    for cluster in clusters:
        if style.element.get("lengthAdjust") == "spacingAndGlyphs":
            cluster.stretch = wanted / natural
        elif cluster is not clusters[-1]:
            cluster.gap += (wanted - natural) / (len(clusters) - 1)


def _attribute(style: Style, name: str, whole: float) -> float:
    text = style.element.get(name, "0")
    try:
        return values.length(text, whole, style.scale)
    except ValueError:
        style.source.report.add(Departure.UNREADABLE, f'{name}="{shortened(text)}"')
        return 0.0


def _frame(cluster: _Cluster, track: _Track | None, upright: bool) -> Matrix | None:
    letter = cluster.letter
    x, y = cluster.x, cluster.y + _drop(letter.span, upright)
    line: Matrix = rotation(90, _ORIGIN) if upright else values.IDENTITY
    if track:
        half = cluster.width * cluster.stretch / 2
        frame = track.frame(x + half)
        if frame is None:
            return None
        line, x = frame, -half
    turn = math.radians(letter.place.get("rotate", 0))
    cos, sin, stretch = math.cos(turn), math.sin(turn), cluster.stretch
    own: Matrix = np.array([[cos * stretch, -sin, x], [sin * stretch, cos, y], [0, 0, 1]])
    return line @ own


def _drop(span: Span, upright: bool) -> float:
    """How far the letters stand below the line."""
    shares = _BASELINES.get(span.baseline, _BASELINES["central"] if upright else ())
    heights = (
        share * span.fonts[0].metric(name) for share, name in zip(shares, _HEIGHTS, strict=False)
    )
    return span.style.scale.font_size * sum(heights) - span.rise


def _stands(letter: Letter) -> bool:
    """Whether it stays upright in a line that runs downwards."""
    return unicodedata.east_asian_width(letter.text) in "WF"


def _cell(cluster: _Cluster) -> Page:
    font, size = cluster.letter.span.fonts[0], cluster.letter.size
    top, bottom = (-size * font.metric(name) for name in _HEIGHTS[:2])
    return Page(0, top, cluster.width, bottom - top)


def _outlines(cluster: _Cluster, matrix: Matrix, upright: bool) -> Iterator[Subpath]:
    letter, x = cluster.letter, 0.0
    if upright and _stands(letter):
        matrix = matrix @ rotation(-90, _cell(cluster).centre)
    matrix = matrix @ scaling(letter.size, letter.size, _ORIGIN)
    for glyph in cluster.glyphs:
        if glyph.number and letter.size:
            placed = matrix @ translation(x + glyph.offset[0], glyph.offset[1])
            yield from (each.mapped(placed) for each in letter.font.outline(glyph.number))
        x += glyph.advance


def _lines(run: list[tuple[_Cluster, Matrix]]) -> list[Subpath]:
    """Underlines and the like, in one piece for as long as the letters go straight on."""
    pieces: list[tuple[Span, Matrix, float]] = []
    for cluster, matrix in run:
        span, width = cluster.letter.span, cluster.width + cluster.gap
        if pieces and pieces[-1][0] is span:
            _, start, length = pieces[-1]
            if np.allclose(start @ translation(length, 0), matrix):
                pieces[-1] = span, start, length + width
                continue
        if span.lines:
            pieces.append((span, matrix, width))
    lines = []
    for span, matrix, length in pieces:
        font, size = span.fonts[0], span.style.scale.font_size
        for line in sorted(span.lines):
            top = -size * font.metric(_LINE_HEIGHTS[line])
            box = Page(0, top, length, size * font.metric("underline_size"))
            lines.append(Subpath.straight(corners(box), closed=True).mapped(matrix))
    return lines
