"""The fonts installed on this computer: finding them, shaping words, and the glyphs' outlines.

Lengths are in ems, and y runs downwards.
"""

import os
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import uharfbuzz as hb

from ovule.core.drawing.outlines import Subpath

_FOLDERS = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
    *("$WINDIR/Fonts", "$LOCALAPPDATA/Microsoft/Windows/Fonts"),
)
_SUFFIXES = ".ttf", ".otf", ".ttc", ".otc"
_SANS = "arial", "helvetica", "dejavusans", "liberationsans", "notosans"
_SERIF = "timesnewroman", "times", "dejavuserif", "liberationserif", "notoserif"
_MONO = "menlo", "consolas", "dejavusansmono", "liberationmono", "notosansmono", "couriernew"
_SYSTEM = "segoeui", "helveticaneue", *_SANS
_GENERIC = {
    **dict.fromkeys(("sansserif", "sans", "uisansserif", "uirounded"), _SANS),
    **dict.fromkeys(("serif", "uiserif"), _SERIF),
    **dict.fromkeys(("monospace", "mono", "uimonospace"), _MONO),
    **dict.fromkeys(("systemui", "applesystem", "blinkmacsystemfont"), _SYSTEM),
    "cursive": ("applechancery", "comicsansms", "z003", *_SERIF),
    "fantasy": ("impact", *_SANS),
}
_SAME_WIDTHS = {
    "arial|helvetica": ("arial", "helvetica", "liberationsans", "arimo", "nimbussans"),
    "times": ("timesnewroman", "times", "liberationserif", "tinos", "nimbusroman"),
    "courier": ("couriernew", "courier", "liberationmono", "cousine", "nimbusmonops"),
    "bitstreamverasans$|verdana": ("dejavusans",),
}
"""Fonts that keep the layout of a missing one, by how its name begins."""
_LOOKS = {
    "mono|courier|consol|code": _MONO,
    "(?<!sans)serif|times|roman|georgia|garamond|baskerville|bodoni|cambria|palatino": _SERIF,
    "": _SANS,
}
_SLANT = 0.25
_BOLDER = 0.02


class Look(NamedTuple):
    weight: float = 400
    width: float = 100  # per cent
    italic: bool = False


class Glyph(NamedTuple):
    number: int
    letter: int  # the index of the first character that it stands for
    advance: float
    offset: tuple[float, float]


class _Installed(NamedTuple):
    family: str
    font: Any
    look: Look
    axes: dict[str, tuple[float, float]]

    def nearest(self, look: Look) -> Look:
        """A variable font has a range of weights and widths."""
        own = self.look
        lightest, boldest = self.axes.get("wght", (own.weight, own.weight))
        narrowest, widest = self.axes.get("wdth", (own.width, own.width))
        weight, width = np.clip(look[:2], (lightest, narrowest), (boldest, widest)).tolist()
        return Look(weight, width, own.italic)

    def distance(self, look: Look) -> tuple[float, ...]:
        """In the order by which CSS chooses among a family's fonts."""
        weight, width, italic = self.nearest(look)
        too_wide = width > look.width if look.width <= 100 else width < look.width
        too_bold = weight > look.weight if look.weight <= 500 else weight < look.weight
        if 400 <= look.weight <= 500:
            too_bold = weight > 500
        widths, weights = abs(width - look.width), abs(weight - look.weight)
        return too_wide, widths, italic != look.italic, too_bold, weights


class Font:
    """An installed font, thickened or slanted if its family has no bold or no italic."""

    def __init__(self, installed: _Installed, look: Look) -> None:
        self.family = installed.family
        self._font = font = hb.Font(installed.font.face)
        self._unit = 1 / font.face.upem
        self._outlines: dict[int, list[Subpath]] = {}
        nearest = installed.nearest(look)
        if installed.axes:
            font.set_variations({"wght": nearest.weight, "wdth": nearest.width})
        if look.italic and not nearest.italic:
            font.synthetic_slant = _SLANT
        if look.weight >= 600 > nearest.weight:
            font.synthetic_bold = _BOLDER, _BOLDER, True

    def has(self, letter: str) -> bool:
        return bool(self._font.get_nominal_glyph(ord(letter)))

    def metric(self, name: str) -> float:
        """One of HarfBuzz's `OTMetricsTag`, which count upwards."""
        tag = hb.OTMetricsTag[name.upper()]
        return float(self._font.get_metric_position_with_fallback(tag) * self._unit)

    def shaped(self, text: str, right_to_left: bool, features: dict[str, int]) -> list[Glyph]:
        """From left to right, kerned and joined. Glyph 0 is a missing one."""
        buffer, unit = hb.Buffer(), self._unit
        buffer.add_codepoints(list(map(ord, text)))
        buffer.direction = "rtl" if right_to_left else "ltr"
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer, features)
        return [
            Glyph(
                info.codepoint,
                info.cluster,
                at.x_advance * unit,
                (at.x_offset * unit, -at.y_offset * unit),
            )
            for info, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
        ]

    def outline(self, glyph: int) -> list[Subpath]:
        """Clockwise in every font, so that glyphs which overlap do not cancel."""
        if glyph not in self._outlines:
            pen = _Pen()
            self._font.draw_glyph_with_pen(glyph, pen)
            runs = [np.conj(run) * self._unit for run in pen.runs if len(run) > 1]
            area = sum((run[:-1].conj() * run[1:]).imag.sum() for run in runs)
            self._outlines[glyph] = [
                Subpath.curved(
                    np.column_stack([run.real, run.imag])[:: 1 if area > 0 else -1], True
                )
                for run in runs
            ]
        return self._outlines[glyph]


class _Pen:
    """HarfBuzz draws with methods of these names, and ends each run where it began."""

    def __init__(self) -> None:
        self.runs: list[list[complex]] = []

    def moveTo(self, point: tuple[float, float]) -> None:  # noqa: N802
        self.runs.append([complex(*point)])

    def lineTo(self, point: tuple[float, float]) -> None:  # noqa: N802
        self.runs[-1] += self.runs[-1][-1], complex(*point), complex(*point)

    def qCurveTo(self, *points: tuple[float, float]) -> None:  # noqa: N802
        start, control, end = self.runs[-1][-1], complex(*points[0]), complex(*points[1])
        self.runs[-1] += (start + 2 * control) / 3, (end + 2 * control) / 3, end

    def curveTo(self, *points: tuple[float, float]) -> None:  # noqa: N802
        self.runs[-1] += (complex(*point) for point in points)

    def closePath(self) -> None:  # noqa: N802
        pass


def font_named(family: str, look: Look) -> Font | None:
    """By a family's name, a generic one such as `serif`, or one font's full or PostScript name."""
    key = _key(family)
    return _first(_GENERIC.get(key, (key,)), look)


def font_as_wide_as(family: str, look: Look) -> Font | None:
    key = _key(family)
    keys = next((keys for start, keys in _SAME_WIDTHS.items() if re.match(start, key)), ())
    return _first(keys, _as_named(key, look))


def any_installed() -> bool:
    return bool(_by_name())


def font_like(family: str, look: Look) -> Font:
    """A guess from the name of a missing family. There must be some font installed."""
    key = _key(family)
    keys = next(keys for words, keys in _LOOKS.items() if re.search(words, key))
    return _first(keys, _as_named(key, look)) or font_with("a", look) or _font(_families()[0], look)


def font_with(letter: str, look: Look) -> Font | None:
    return _first(_family_with(letter), look)


def _as_named(key: str, look: Look) -> Look:
    """Some editors give the weight only in the name, as in Arial-BoldMT."""
    weight = max(look.weight, 700) if "bold" in key else look.weight
    return Look(weight, look.width, look.italic or "italic" in key or "oblique" in key)


@lru_cache(maxsize=4096)
def _family_with(letter: str) -> tuple[str, ...]:
    fonts, code = _by_name(), ord(letter)
    for key in (*_SANS, *_families()):
        if key in fonts and min(fonts[key], key=_plainness).font.get_nominal_glyph(code):
            return (key,)
    return ()


def _plainness(installed: _Installed) -> tuple[bool, float]:
    weight, width, italic = installed.look
    return italic, abs(weight - 400) + abs(width - 100)


def _first(keys: tuple[str, ...], look: Look) -> Font | None:
    return next((_font(key, look) for key in keys if key in _by_name()), None)


@lru_cache(maxsize=256)
def _font(key: str, look: Look) -> Font:
    return Font(min(_by_name()[key], key=lambda each: each.distance(look)), look)


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name[:100].casefold())


@cache
def _families() -> list[str]:
    return sorted({_key(each.family) for fonts in _by_name().values() for each in fonts})


@cache
def _by_name() -> dict[str, list[_Installed]]:
    families: dict[str, list[_Installed]] = {}
    singles: dict[str, list[_Installed]] = {}
    ids = hb.OTNameIdPredefined
    for face in _faces():
        names = [face.get_name(each) for each in (ids.TYPOGRAPHIC_FAMILY, ids.FONT_FAMILY)]
        family = names[0] or names[1]
        # Colour emoji have no plain outlines, and macOS's last resort has a box for every letter.
        if not family or family.endswith("LastResort") or face.has_color_png:
            continue
        if face.has_color_paint and not face.has_color_layers:
            continue
        font, tags = hb.Font(face), hb.StyleTag
        style = font.get_style_value
        italic = bool(style(tags.ITALIC) or style(tags.SLANT_ANGLE))
        axes = {axis.tag: (axis.min_value, axis.max_value) for axis in face.axis_infos}
        found = _Installed(family, font, Look(style(tags.WEIGHT), style(tags.WIDTH), italic), axes)
        for name in {_key(name) for name in names if name}:
            families.setdefault(name, []).append(found)
        for each in (ids.FULL_NAME, ids.POSTSCRIPT_NAME):
            singles[_key(face.get_name(each) or family)] = [found]
    return singles | families


def _faces() -> Iterator[Any]:
    """Files are mapped, not read, so only their names are fetched from the disk."""
    for folder in _FOLDERS:
        # Unlike pathlib, this does not fail for a user who has no home.
        top = Path(os.path.expanduser(os.path.expandvars(folder)))  # noqa: PTH111
        for path in sorted(top.rglob("*")) if top.is_absolute() else ():
            if path.suffix.lower() in _SUFFIXES:
                try:
                    blob = hb.Blob.from_file_path(str(path))
                except hb.HarfBuzzError:
                    continue
                yield from (hb.Face(blob, index) for index in range(hb.Face(blob).count))
