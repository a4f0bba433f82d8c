"""Pictures of SVG from an independent renderer."""

import io

import numpy as np
import resvg_py
from PIL import Image


def resvg_picture(svg, width, height=None, background="white"):
    """Float RGB from 0 to 1."""
    png = resvg_py.svg_to_bytes(
        svg_string=svg, width=width, height=height or width, background=background, dpi=96
    )
    return np.asarray(Image.open(io.BytesIO(bytes(png))).convert("RGB")) / 255


def overlap(first, second):
    """Intersection over union of two masks."""
    return (first & second).sum() / (first | second).sum()
