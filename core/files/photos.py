"""Reading pictures to trace, or to draw over."""

import io
import logging
import math
import struct
import warnings

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageCms, ImageOps, PngImagePlugin, UnidentifiedImageError
from PIL.ImageFilter import Color3DLUT

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, blaming, read_limited

_FORMATS = "PNG", "JPEG", "WEBP", "GIF", "BMP"
_SIDE = 1024
_STRIP_PIXELS = 2**22
_TOO_LARGE = f"the picture is past the limit of {limits.TRACED_PIXELS // 10**6} megapixels"
_INKS = bytes.fromhex("ffffff 00aeef ec008c 2e3192 fff200 00a651 ed1c24 363639")
"""What a usual press makes of no ink, C, M, CM, Y, CY, MY and CMY."""

_log = logging.getLogger("ovule")

# Photoshop's XMP and some colour profiles unpack to more than the 1 MB that Pillow allows.
PngImagePlugin.MAX_TEXT_CHUNK = limits.FILE_BYTES
# Pillow warns from 89 megapixels on; Ovule has a limit of its own.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)
# Damaged EXIF data costs at most the orientation, and the pixels are still good.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.TiffImagePlugin")


def load_picture(path: AnyPath) -> NDArray[np.uint8]:
    """Upright sRGB pixels with alpha, (height, width, 4), reduced to at most 1,024 a side."""
    with blaming(path):
        return picture_from(read_limited(path))


def picture_from(data: bytes, by_area: bool = False) -> NDArray[np.uint8]:
    """Like `load_picture`, from a file's bytes. `by_area` leaves a long, thin picture as long."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > limits.TRACED_PIXELS:
                raise OvuleError(_TOO_LARGE)
            side = round(_SIDE * math.sqrt(max(image.size) / min(image.size))) if by_area else _SIDE
            image.draft(None, (_SIDE, _SIDE))
            small = _in_srgb(_reduced(image, side), image)
            small.info = image.info
            return np.array(ImageOps.exif_transpose(small))
    except Image.DecompressionBombError as error:
        raise OvuleError(_TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise OvuleError("it is damaged, or not a PNG, JPEG, WebP, GIF or BMP picture") from error
    except (OSError, SyntaxError, ValueError, EOFError, struct.error) as error:
        raise OvuleError("the picture is damaged or incomplete; save it again") from error


def _reduced(image: Image.Image, side: int) -> Image.Image:
    """Strip by strip, so that a large picture is never held twice."""
    width, height = image.size
    factor = max(1, max(width, height) // side)
    rows = factor * max(1, _STRIP_PIXELS // (width * factor))
    mode = "CMYK" if image.mode == "CMYK" else "RGBA"
    small = Image.new(mode, (-(-width // factor), -(-height // factor)))
    for top in range(0, height, rows):
        strip = image.crop((0, top, width, min(top + rows, height)))
        small.paste((strip if mode == "CMYK" else _rgba(strip)).reduce(factor), (0, top // factor))
    small.thumbnail((side, side), Image.Resampling.HAMMING)
    return small


def _in_srgb(small: Image.Image, original: Image.Image) -> Image.Image:
    """As RGBA. Like a browser, it passes over a profile that is damaged or of the wrong kind."""
    plain = (_printed(small) if small.mode == "CMYK" else small).convert("RGBA")
    if not (embedded := original.info.get("icc_profile")):
        return plain
    own_mode = "CMYK" if small.mode == "CMYK" else "RGB"
    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(embedded))
        if profile.profile.xcolor_space == "GRAY" and Image.getmodebase(original.mode) == "L":
            own_mode = "L"
        srgb = ImageCms.createProfile("sRGB")
        transform = ImageCms.buildTransform(profile, srgb, own_mode, "RGB")
        managed = transform.apply(small.convert(own_mode))
    except (ImageCms.PyCMSError, OSError, ValueError):
        _log.warning("The picture's colour profile is unusable, so its colours may be off.")
        return plain
    managed.putalpha(plain.getchannel("A"))
    return managed


def _printed(inks: Image.Image) -> Image.Image:
    """Pillow's own conversion takes inks for pure light, and gives colours that no press can."""
    colours = inks.filter(Color3DLUT(2, [level / 255 for level in _INKS], target_mode="RGB"))
    return ImageChops.multiply(colours, ImageChops.invert(inks.getchannel("K")).convert("RGB"))


def _rgba(image: Image.Image) -> Image.Image:
    if not image.mode.startswith("I"):
        return image.convert("RGBA")
    # Pillow clips 16-bit grey instead of scaling it.
    values = np.asarray(image)
    alpha = 255 * (values != image.info.get("transparency", -1))
    return Image.fromarray(np.dstack([values >> 8, alpha]).astype(np.uint8)).convert("RGBA")
