"""Still pictures and contact sheets, read back by Pillow and zlib."""

import signal
import struct
import subprocess
import sys
import threading
import time
import zlib
from importlib.resources import files
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import ExifTags, Image

from ovule.app.cli import main
from ovule.core import limits, load, render
from ovule.core.errors import OvuleError
from ovule.core.files import pictures, workers
from ovule.core.files.broods import save_brood, save_sheet
from ovule.core.files.embedding import NoGenomeError
from ovule.core.files.pictures import save_picture
from ovule.core.genome import Activation, Genome, Link, Node
from ovule.core.rendering import View
from support.genomes import random_genome

FISH = str(files("ovule.seeds") / "fish.svg")
WHITE = Genome((Node("ink", Activation.IDENTITY),), (Link("bias", "ink", 1.0),), ("ink",))


@pytest.fixture(scope="module")
def fish():
    return load(FISH)


@pytest.fixture
def png(tmp_path):
    return tmp_path / "picture.png"


def chunks_of(path):
    data, chunks = path.read_bytes()[8:], []
    while data:
        length = int.from_bytes(data[:4])
        chunks.append((data[4:8], data[8 : 8 + length]))
        data = data[12 + length :]
    return chunks


def rewrite(path, chunks):
    framed = [
        struct.pack(f">I{len(body) + 4}sI", len(body), kind + body, zlib.crc32(kind + body))
        for kind, body in chunks
    ]
    path.write_bytes(path.read_bytes()[:8] + b"".join(framed))


@pytest.mark.parametrize("size", [(1, 1), (1001, 777), (32_768, 1), (1, 32_768)])
def test_a_png_holds_the_rendered_pixels_and_the_genome(fish, png, size):
    view = View(0.1, -0.2, 1.5)
    save_picture(fish, png, size, view=view)
    assert np.array_equal(Image.open(png), render(fish, size, 2, view))
    stream = b"".join(body for kind, body in chunks_of(png) if kind == b"IDAT")
    assert len(zlib.decompress(stream)) == (3 * size[0] + 1) * size[1]  # Checks the Adler-32.
    assert load(png) == fish


def test_the_bytes_do_not_depend_on_the_threads(fish, png, monkeypatch):
    written = set()
    for cores in (1, 2, 7):
        monkeypatch.setattr(workers, "core_count", lambda cores=cores: cores)
        save_picture(fish, png, (1500, 1100))
        written.add(png.read_bytes())
    assert len(written) == 1


@pytest.mark.parametrize(
    ("suffix", "kind"), [(".png", "PNG"), (".jpg", "JPEG"), (".JPEG", "JPEG"), (".webp", "WEBP")]
)
def test_each_format_shows_the_picture_at_its_print_resolution(fish, png, suffix, kind):
    path, shares = png.with_suffix(suffix), []
    save_picture(fish, path, (900, 700), progress=shares.append, dpi=300.0)
    image = Image.open(path)
    assert image.format == kind
    assert np.abs(np.asarray(image, float) - render(fish, (900, 700), 2)).mean() < 2
    dpi = image.getexif()[ExifTags.Base.XResolution] if kind == "WEBP" else image.info["dpi"][0]
    assert round(float(dpi)) == 300
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.jpg", {"size": (8193, 5)}, "8,192"),
        ("a.webp", {"size": (5, 8193)}, "8,192"),
        ("a.png", {"size": (32_769, 5)}, "32,768"),
        ("a.png", {"size": (0, 5)}, "limit"),
        ("a.png", {"dpi": float("nan")}, "dpi"),
        ("a.png", {"view": View(zoom=0)}, "zoom"),
        ("a.png", {"samples": 0}, "samples"),
        ("a.bmp", {}, "must end in"),
        ("missing/a.png", {}, "No such"),
    ],
)
def test_a_refusal_names_the_file_and_leaves_nothing(tmp_path, name, options, cause):
    with pytest.raises(OvuleError, match=f"{name}: .*{cause}"):
        save_picture(WHITE, tmp_path / name, **{"size": (5, 5), **options})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a.png", "a.jpg"])
def test_cancelling_waits_for_no_strip_and_spares_the_old_file(tmp_path, monkeypatch, name):
    started, released, finished = threading.Event(), threading.Event(), threading.Event()

    def endless_strip(*_, **_options):
        started.set()
        released.wait(20)
        finished.set()

    def cancel(_share):
        if started.is_set():
            raise KeyboardInterrupt

    monkeypatch.setattr(pictures, "render", endless_strip)
    (tmp_path / name).write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        save_picture(WHITE, tmp_path / name, (2000, 2000), progress=cancel)
    assert not finished.is_set()
    released.set()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_command_quietly(png, stop):
    png.write_bytes(b"old")
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from ovule.app.cli import main; main()"
    )
    arguments = ["render", FISH, "-o", png, "--size", "32768"]
    with subprocess.Popen(
        [sys.executable, "-c", script, *arguments], stderr=subprocess.PIPE
    ) as process:
        while len(list(png.parent.iterdir())) == 1 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(stop)
        assert process.communicate()[1] == b""
    assert process.returncode == -stop
    assert [path.read_bytes() for path in png.parent.iterdir()] == [b"old"]


def test_the_command_takes_a_view_and_a_resolution(fish, png):
    options = ["--size", "60x40", "--centre", "-0.3", "0.1", "--zoom", "3", "--dpi", "150"]
    assert main(["render", FISH, "-o", str(png), *options]) == 0
    assert np.array_equal(Image.open(png), render(fish, (60, 40), 2, View(-0.3, 0.1, 3)))
    assert round(Image.open(png).info["dpi"][0]) == 150


def test_a_large_genome_with_any_names_reopens_and_pillow_still_reads_the_picture(png):
    genome = replace(random_genome(1, 8000), aspect=1.7)
    genome = replace(genome, nodes=tuple(replace(node, label="翅\0é") for node in genome.nodes))
    save_picture(genome, png, (4, 4))
    assert load(png) == genome
    assert np.asarray(Image.open(png)).shape == (4, 4, 3)


@pytest.mark.parametrize(
    ("kind", "wrap"),
    [
        (b"tEXt", lambda text: text),
        (b"zTXt", lambda text: b"\0" + zlib.compress(text)),
        (b"iTXt", lambda text: b"\0\0en\0\0" + text),
        (b"iTXt", lambda text: b"\1\0\0\0" + zlib.compress(text)),
    ],
)
def test_the_genome_survives_tools_that_rewrite_and_move_text(fish, png, kind, wrap):
    save_picture(fish, png, (30, 30))
    header, (_, body), *pixels, end = chunks_of(png)
    keyword, text = body.split(b"\0")
    foreign = b"zTXt", b"Comment\0\0not even zlib"
    rewrite(png, [header, foreign, *pixels, (kind, keyword + b"\0" + wrap(text)), end])
    assert load(png) == fish


def test_a_stripped_picture_says_so(fish, png):
    save_picture(fish, png, (30, 30))
    Image.open(png).copy().save(png)
    with pytest.raises(NoGenomeError, match=r"picture\.png: .*no genome"):
        load(png)


def test_a_genome_that_unpacks_past_the_limit_is_refused(png):
    save_picture(WHITE, png, (1, 1))
    header, _, *rest = chunks_of(png)
    bomb = b"ovule-genome\0\0" + zlib.compress(bytes(limits.FILE_BYTES + 9), 1)
    rewrite(png, [header, (b"zTXt", bomb), *rest])
    with pytest.raises(OvuleError, match="limit of 64 MB"):
        load(png)


def test_damage_never_gives_another_genome(png):
    save_picture(WHITE, png, (3, 3))
    whole, rng, refused = png.read_bytes(), Random(0), 0
    for at in range(len(whole)):
        flipped = whole[:at] + bytes([whole[at] ^ rng.randint(1, 255)]) + whole[at + 1 :]
        for damaged in (whole[:at], flipped):
            png.write_bytes(damaged)
            try:
                assert load(png) == WHITE
            except OvuleError:
                refused += 1
    assert refused > len(whole)


def test_a_sheet_keeps_each_pictures_shape_and_order(fish, png):
    wide, tall = replace(fish, aspect=2.0), replace(fish, aspect=0.5)
    save_sheet([wide, tall, wide, replace(WHITE, aspect=1.0)], png)
    sheet = np.asarray(Image.open(png))
    assert sheet.shape == (2 * 264 + 8, 3 * 264 + 8, 3)
    assert np.array_equal(sheet[72:200, 8:264], render(fish, (256, 128), 2))
    assert np.array_equal(sheet[8:264, 336:464], render(fish, (128, 256), 2))
    assert (sheet[272:528, 8:264] == 255).all()


def test_a_sheet_of_thousands_fits_every_format(png):
    save_sheet([replace(WHITE, aspect=20.0)] * 3000, png)
    assert 8000 < Image.open(png).width <= limits.LOSSY_SIDE
    for count in (0, limits.CONTACT_SHEET + 1):
        with pytest.raises(OvuleError, match="10,000"):
            save_sheet([WHITE] * count, png)


def test_a_broods_sheet_says_what_it_is(tmp_path):
    save_brood([WHITE] * 2, tmp_path)
    with pytest.raises(OvuleError, match="contact sheet") as refusal:
        load(tmp_path / "sheet.png")
    assert not isinstance(refusal.value, NoGenomeError)
