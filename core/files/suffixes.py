"""How the files that Ovule opens end, by what they hold."""

DRAWING = (".svg", ".svgz")
JSON = (".json",)
"""A genome or a champion."""
PICBREEDER = (".xml", ".zip")
PNG = (".png",)
"""A genome if Ovule exported it, and else a picture to trace."""
PHOTO = (".jpg", ".jpeg", ".webp", ".gif", ".bmp")
PALETTE = (".gpl", ".hex")
SESSION = (".ovule",)
TABLE = (".csv",)

GENOMES = DRAWING + JSON + PICBREEDER + PNG
PICTURES = PNG + PHOTO
ALL = GENOMES + PHOTO + SESSION + TABLE
