"""The one set of options that serves every export."""

import math
from typing import Literal

from msgspec import Struct

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.suffixes import JPEG, RASTER, SHADER, VECTOR
from ovule.core.framing import View, fitted_view, size_of
from ovule.core.palettes import parse_palette
from ovule.core.text import shortened

Tile = Literal["straight", "half-drop"]

AUTO = "auto"
"""As a key: the colour at the picture's edges."""
MOST_MARGIN = 0.45


class RenderOptions(Struct, frozen=True):
    """How a picture is framed and what of it shows. Change one with `msgspec.structs.replace`."""

    size: int | tuple[int, int] = 1024
    """Width and height in pixels, or the longer side of a picture in its own shape."""
    samples: int = 2
    view: View = View()
    dpi: float | None = None
    margin: float = 0.0
    """Room on every side, as a share of the shorter one. The background runs on through it."""
    transparent: bool = False
    part: str | None = None
    key: str | None = None
    """A CSS colour to make transparent, or `AUTO`."""
    tile: Tile | None = None
    outline: bool = False
    fit: bool = False
    """Whether a size of another shape shows the whole page, rather than cropping it."""
    moving: float = 0.0
    """How much a shader sways with `iTime`, where 1 is usual."""
    crop: bool = False
    """Whether a size of another shape shows nothing but the page, whatever `fit` says."""

    @property
    def has_alpha(self) -> bool:
        return self.transparent or self.part is not None or self.key is not None

    def frame(self, aspect: float) -> tuple[tuple[int, int], View]:
        """The size and the view, margin included, for a page of that aspect."""
        size = size_of(aspect, self.size) if isinstance(self.size, int) else self.size
        view = self.view
        if self.fit or self.crop:
            view = fitted_view(view, aspect, size, self.crop)
        return size, view._replace(zoom=view.zoom * (1 - 2 * self.margin))

    def check(self, suffix: str | None = None) -> None:
        """Refuse what makes no sense in any format, or in a still picture of that one."""
        if min((self.size,) if isinstance(self.size, int) else self.size) < 1:
            raise OvuleError(f"a side is outside the limit of 1 to {limits.PNG_SIDE:,} pixels")
        if self.dpi is not None and not 1 <= self.dpi <= limits.DPI:
            raise OvuleError(f"{self.dpi:g} dpi is outside the limit of 1 to {limits.DPI:,}")
        if not 0 <= self.margin <= MOST_MARGIN:
            raise OvuleError(
                f"a margin takes up to {MOST_MARGIN:.0%} of the shorter side, not {self.margin:.0%}"
            )
        if not (all(map(math.isfinite, self.view)) and self.view.zoom > 0):
            raise OvuleError("a view needs a finite centre and a finite zoom above 0")
        if not 1 <= self.samples <= limits.SAMPLES:
            raise OvuleError(
                f"{self.samples} samples is outside the limit of 1 to {limits.SAMPLES}"
            )
        if self.tile not in (None, "straight", "half-drop"):
            raise OvuleError(f'a tile is "straight" or "half-drop", not {self.tile!r}')
        if self.key is not None and self.part is not None:
            raise OvuleError("a part is on transparency already, so there is no colour to key out")
        if self.key not in (None, AUTO):
            key_colour(str(self.key))
        if self.outline and suffix not in (None, *VECTOR):
            raise OvuleError("an outline is made of paths; export it as .svg or .pdf")
        if self.moving and suffix in RASTER + VECTOR:
            raise OvuleError("only a .glsl shader moves; for a film, use ovule animate")
        if self.has_alpha and suffix in JPEG:
            raise OvuleError("JPEG has no transparency; export as .png or .webp")
        if self.has_alpha and suffix in SHADER:
            raise OvuleError("a shader fills its frame; for transparency export as .png or .webp")
        if self.key is not None and suffix in VECTOR:
            raise OvuleError("a colour is keyed out of pixels; export as .png or .webp")

    def check_for_layers(self, suffix: str) -> None:
        if suffix not in (".png", ".webp"):
            raise OvuleError("layers are .png or .webp; one SVG or PDF holds every part by name")
        if self.part is not None or self.key is not None or self.outline:
            raise OvuleError("layers hold every part, so they take no one part, key or outline")
        self.check(suffix)


def key_colour(text: str) -> str:
    """As "#rrggbb"."""
    try:
        (colour,) = parse_palette([text])
    except OvuleError:
        raise OvuleError(
            f"the key is a colour such as white or #00ff00, or {AUTO}, not {shortened(text)!r}"
        ) from None
    return colour
