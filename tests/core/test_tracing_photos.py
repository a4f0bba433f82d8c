import io
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from PIL import Image

from ovule.core import OvuleError
from ovule.core.files.photos import load_picture, picture_from

GREYS = np.kron([[20, 90, 160], [230, 128, 60]], np.ones((16, 16))).astype(np.uint8)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("mode", "kind"),
    [
        ("L", "PNG"),
        ("P", "PNG"),
        ("LA", "PNG"),
        ("CMYK", "JPEG"),
        ("RGB", "WEBP"),
        ("P", "GIF"),
        ("RGB", "BMP"),
    ],
)
def test_every_form_gives_the_same_pixels(mode, kind):
    picture = picture_from(saved(Image.fromarray(GREYS).convert(mode), kind, quality=98))
    assert abs(picture[..., :3] - GREYS[..., np.newaxis].astype(int)).mean() < 2
    assert picture[..., 3].min() == 255


def test_sixteen_bits_are_scaled_and_a_transparent_colour_is_kept():
    deep = saved(Image.fromarray(GREYS.astype(np.uint16) * 257), "PNG", transparency=20 * 257)
    indexed = saved(Image.fromarray(GREYS).convert("P"), "PNG", transparency=20)
    for picture in map(picture_from, (deep, indexed)):
        assert (picture[16:, :, 0] == GREYS[16:]).all()
        assert ((picture[..., 3] == 0) == (GREYS == 20)).all()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_the_cameras_orientation_is_followed(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    picture = picture_from(saved(Image.fromarray(np.rot90(GREYS)), kind, exif=exif, quality=98))
    assert abs(picture[..., 0] - GREYS.astype(int)).mean() < 2


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_large_picture_is_reduced(kind):
    large = Image.fromarray(GREYS).resize((3300, 2200), Image.Resampling.NEAREST)
    picture = picture_from(saved(large, kind))
    assert picture.shape == (683, 1024, 4)
    assert abs(picture[170::341, 170::341, 0] - GREYS[::16, ::16].astype(int)).max() <= 2


@pytest.mark.filterwarnings("ignore:Image size")
@pytest.mark.parametrize("side", [10_001, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    data = saved(Image.new("L", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(OvuleError, match="100 megapixels"):
        picture_from(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF", "BMP"])
def test_a_damaged_picture_is_refused_by_name(kind, tmp_path):
    data, path = saved(Image.fromarray(GREYS), kind), tmp_path / "torn.png"
    for length in (3, 20, len(data) * 2 // 3):
        path.write_bytes(data[:length])
        with pytest.raises(OvuleError, match=r"torn\.png: .*damaged"):
            load_picture(path)


def test_damaged_exif_data_is_passed_over_in_silence(tmp_path):
    path = tmp_path / "photo.jpg"
    Image.fromarray(GREYS).save(path, exif=b"Exif\0\0II*\0\x08\0\0\0\x05\0\x12\x01")
    # In a process of its own, since pytest resets the filters for warnings.
    code = f"import ovule.core.files.photos as p; print(p.load_picture({str(path)!r}).shape)"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("(32, 48, 4)\n", "")
