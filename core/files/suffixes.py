"""How the files that Ovule opens and writes end, by what they hold."""

DRAWING = (".svg", ".svgz")
JSON = (".json",)
"""A genome or a champion."""
PICBREEDER = (".xml", ".zip")
PNG = (".png",)
"""A genome if Ovule exported it, and else a picture to trace."""
PHOTO = (".jpg", ".jpeg", ".webp", ".gif", ".bmp")
PALETTE = (".gpl", ".hex")
SESSION = (".ovule",)
ARRAYS = (".npz",)
TABLE = (".csv", ".tsv", ".txt", *ARRAYS)
"""A truth table or a data set."""

GENOMES = DRAWING + JSON + PICBREEDER + PNG
PICTURES = PNG + PHOTO
ALL = GENOMES + PHOTO + SESSION + TABLE

JPEG = (".jpg", ".jpeg")
RASTER = (".png", *JPEG, ".webp")
VECTOR = (".svg", ".pdf")
SHADER = (".glsl",)
EXPORTS = RASTER + VECTOR + SHADER
"""What one still picture can be written as."""
