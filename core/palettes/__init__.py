"""Sets of colours, each "#rrggbb". Nothing here needs numba, so the window may import it early."""

from ovule.core.palettes.built_in import BUILT_IN
from ovule.core.palettes.parsing import MOST_COLOURS, hex_of, parse_palette, rgb_of

__all__ = ["BUILT_IN", "MOST_COLOURS", "hex_of", "parse_palette", "rgb_of"]
