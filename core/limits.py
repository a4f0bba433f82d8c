"""The sizes past which Ovule refuses an input. docs/formats.md lists them for users."""

FILE_BYTES = 64 * 2**20

SVG_DEPTH = 100
SVG_ELEMENTS = 100_000
ELLIPSES = 1_000
COPIES = 1_000

NODES = 20_000
LINKS = 200_000

PNG_SIDE = 32_768
SAMPLES = 16

BROOD = 1_000
