"""Pictures to trace, drawn with paths so that ellipses can only approximate them."""

import io

import numpy as np
import resvg_py
from PIL import Image

_HALF_OWL = """<path d="M201 95Q160 80 105 50Q95 95 108 125Q70 250 130 325Q165 350 201 348Z"
fill="#8a5632"/><path d="M108 175Q45 250 98 325Q150 260 108 175Z" fill="#54331f"/>
<path d="M201 215Q135 215 143 285Q160 335 201 333Z" fill="#f0d3a0"/>
<path d="M201 135Q150 90 120 140Q110 200 201 200Z" fill="#fff6e0"/>
<circle cx="160" cy="155" r="24" fill="#f5a81c"/><circle cx="162" cy="155" r="13" fill="#221a18"/>
<path d="M201 170L184 180L201 216Z" fill="#e2641e"/>
<path d="M158 335h24l8 32h-42Z" fill="#f5a81c"/>"""

COLOURED = {
    "owl": f"""<rect width="400" height="400" fill="#1f4257"/>{_HALF_OWL}
<g transform="matrix(-1 0 0 1 400 0)">{_HALF_OWL}</g>""",
    "boat": """<linearGradient id="sky" x2="0" y2="1"><stop stop-color="#6db3e8"/>
<stop offset="1" stop-color="#ffe3bd"/></linearGradient>
<rect width="400" height="290" fill="url(#sky)"/><circle cx="325" cy="80" r="36" fill="#ffd23f"/>
<path d="M0 280q50-20 100 0t100 0t100 0t100 0V400H0Z" fill="#17618f"/>
<path d="M70 262H290L250 315H105Z" fill="#b5352a"/><path d="M178 50V250H80Z" fill="#fff"/>
<path d="M190 80Q270 160 268 250H190Z" fill="#f28c28"/>""",
    "tulip": """<rect width="400" height="400" fill="#fbf3e4"/>
<path d="M215 170Q180 280 195 385" stroke="#3c7d3a" stroke-width="12" fill="none"/>
<path d="M192 370Q80 330 75 205Q175 250 192 370M196 345Q225 240 325 235Q295 335 196 345"
fill="#58a546"/><path d="M185 90L235 25L268 105Z" fill="#a51c3c"/>
<path d="M160 40L222 95L300 65Q295 200 210 185Q135 165 160 40Z" fill="#e23b52"/>""",
}

LOGO = """<rect x="30" y="30" width="150" height="110" rx="22" fill="#246"/>
<path d="M300 20L325 90H395L338 130L360 195L300 155L240 195L262 130L205 90H275Z" fill="#e90"/>
<circle cx="90" cy="230" r="50" fill="#c22"/><path d="M30 320H230V380H30Z" fill="#284"/>
<path d="M230 320H330V380H230Z" fill="#fc0"/>"""

SPECKLED = """<path d="M50 300H400V550H50Z"/><circle cx="480" cy="150" r="1.5"/>
<circle cx="100" cy="100" r="1.5"/>"""


def as_jpeg(picture, quality=60):
    """RGBA pixels on white, after saving and opening."""
    image, file = Image.fromarray(picture), io.BytesIO()
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    on_white.convert("RGB").save(file, "JPEG", quality=quality)
    return np.array(Image.open(file).convert("RGBA"))


def pixels_of(body, width=400, height=400):
    """RGBA pixels of SVG elements, on a transparent page."""
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">{body}</svg>'
    png = bytes(resvg_py.svg_to_bytes(svg_string=svg))
    return np.array(Image.open(io.BytesIO(png)).convert("RGBA"))
