"""Profiles written here from the ICC specification, against colours worked out by formula."""

import io
import struct
from itertools import product

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from ovule.core.files.photos import picture_from

D50 = 0.9642, 1.0, 0.8249
SRGB = np.array([[0.4361, 0.3851, 0.1431], [0.2225, 0.7169, 0.0606], [0.0139, 0.0971, 0.7141]])
ADOBE = np.array([[0.6097, 0.2053, 0.1492], [0.3111, 0.6257, 0.0632], [0.0195, 0.0609, 0.7446]])
"""Linear RGB to XYZ under D50."""
INKS = np.array([[0.05, 0.4, 0.8], [0.8, 0.1, 0.3], [0.95, 0.85, 0.05], [0.02, 0.02, 0.02]])
"""The linear sRGB that each ink of an imaginary press lets through."""


def fixed(*numbers):
    return b"".join(struct.pack(">i", round(65536 * number)) for number in numbers)


def profile(kind, space, tags):
    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(*D50), **tags}
    table, body, start = b"", b"", 132 + 12 * len(tags)
    for name, data in tags.items():
        table += name + struct.pack(">II", start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    head = struct.pack(
        ">I4xI4s4s4s12x4s28x", start + len(body), 2 << 24, kind, space, b"XYZ ", b"acsp"
    )
    return (head + fixed(*D50)).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body


def gamma(power):
    return b"curv\0\0\0\0" + struct.pack(">IH", 1, round(256 * power))


def encoded(linear):
    linear = np.clip(linear, 0, 1)
    return 255 * np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def printed(inks):
    return INKS[np.array(inks, bool)].prod(axis=0)


def press():
    corners = np.array([SRGB @ printed(inks) for inks in product((0, 1), repeat=4)])
    straight = struct.pack(">HH", 0, 65535)
    table = b"mft2\0\0\0\0\4\3\2\0" + fixed(*np.eye(3).flat) + struct.pack(">HH", 2, 2)
    table += 4 * straight + (corners * 32768).astype(">u2").tobytes() + 3 * straight
    return profile(b"prtr", b"CMYK", {b"A2B0": table})


GREY = profile(b"mntr", b"GRAY", {b"kTRC": gamma(1)})
WIDE = profile(
    b"mntr",
    b"RGB ",
    {name + b"TRC": gamma(2.2) for name in (b"r", b"g", b"b")}
    | {
        name + b"XYZ": b"XYZ \0\0\0\0" + fixed(*primary)
        for name, primary in zip((b"r", b"g", b"b"), ADOBE.T, strict=True)
    },
)
GREEN = 90, 160, 70
WIDE_GREEN = encoded(np.linalg.solve(SRGB, ADOBE @ (np.array(GREEN) / 255) ** 2.2))


def read(mode, colour, kind, icc, size=(16, 16)):
    file = io.BytesIO()
    Image.new(mode, size, colour).save(file, kind, icc_profile=icc, quality=100, lossless=True)
    return picture_from(file.getvalue())[8, 8]


@pytest.mark.parametrize("size", [(16, 16), (2500, 40)])
@pytest.mark.parametrize("inks", [(1, 0, 1, 0), (0, 1, 0, 0), (0, 0, 0, 1), (0, 0, 0, 0)])
def test_cmyk_has_the_colours_of_its_press(inks, size):
    pixel = read("CMYK", tuple(255 * ink for ink in inks), "JPEG", press(), size)
    assert pixel == pytest.approx([*encoded(printed(inks)), 255], abs=3)


@pytest.mark.parametrize("icc", [None, b"junk"])
@pytest.mark.parametrize(
    ("inks", "swop", "within"),
    [
        ((0, 0, 0, 0), (255, 255, 255), 0),
        ((255, 255, 255, 255), (0, 0, 0), 0),
        ((255, 0, 0, 0), (0, 175, 239), 3),
        ((255, 255, 0, 0), (52, 55, 148), 8),
        ((0, 255, 255, 0), (237, 39, 45), 12),
        ((218, 33, 255, 0), (17, 159, 78), 28),
    ],
)
def test_cmyk_without_a_profile_is_near_what_a_swop_profile_gives(inks, swop, within, icc):
    assert abs(read("CMYK", inks, "JPEG", icc) - np.array([*swop, 255])).max() <= within


@pytest.mark.parametrize(
    ("mode", "kind", "alpha"),
    [("RGB", "JPEG", 255), ("RGBA", "PNG", 99), ("RGBA", "WEBP", 99), ("P", "PNG", 255)],
)
def test_a_wide_gamut_is_converted_and_alpha_is_kept(mode, kind, alpha):
    pixel = read(mode, (*GREEN, alpha)[: max(3, len(mode))], kind, WIDE)
    assert pixel == pytest.approx([*WIDE_GREEN, alpha], abs=3)


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "alpha"),
    [("L", 64, "JPEG", 255), ("LA", (64, 99), "PNG", 99), ("I;16", 64 * 257, "PNG", 255)],
)
def test_grey_follows_its_curve(mode, colour, kind, alpha):
    expected = [float(encoded(64 / 255))] * 3
    assert read(mode, colour, kind, GREY) == pytest.approx([*expected, alpha], abs=2)


@pytest.mark.parametrize(
    "icc",
    [b"junk", WIDE[:200], WIDE[:16] + b"\xff" * 4 + WIDE[20:], GREY, press()],
    ids=["junk", "cut short", "no space", "grey", "cmyk"],
)
def test_an_unusable_profile_is_passed_over_with_a_warning(icc, caplog):
    assert read("RGBA", (*GREEN, 99), "PNG", icc).tolist() == [*GREEN, 99]
    assert "colour profile" in caplog.text


@pytest.mark.parametrize("packed", [True, False])
def test_megabytes_of_xmp_change_nothing(packed):
    texts, file = PngImagePlugin.PngInfo(), io.BytesIO()
    texts.add_itxt("XML:com.adobe.xmp", "<rdf:li>ancestor</rdf:li>" * 200_000, zip=packed)
    Image.new("RGB", (4, 4), GREEN).save(file, "PNG", pnginfo=texts)
    assert picture_from(file.getvalue())[0, 0].tolist() == [*GREEN, 255]
