"""Animations, read back by Pillow and PyAV."""

import subprocess
import sys
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageSequence

from ovule.app.cli import main
from ovule.core import breed, load, render, save
from ovule.core.animation import morph, sway
from ovule.core.breeding import random_genomes
from ovule.core.errors import OvuleError
from ovule.core.files import animations
from ovule.core.files.animations import ALPHA_SUFFIXES, SUFFIXES, missing_for, save_animation
from ovule.core.files.exports import export
from ovule.core.files.options import RenderOptions
from ovule.core.framing import View

AVAILABLE = [suffix for suffix in SUFFIXES if not missing_for(suffix)]
GENOMES = random_genomes(2, seed=1)
FISH = str(files("ovule.seeds") / "fish.svg")


def read_back(path, mode="RGB"):
    if path.suffix == ".mp4":
        import av

        with av.open(path) as video:
            return [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    with Image.open(path) as image:
        return [np.asarray(frame.convert(mode)) for frame in ImageSequence.Iterator(image)]


@pytest.mark.parametrize("suffix", AVAILABLE)
def test_every_frame_is_written_even_if_it_repeats(tmp_path, suffix):
    frames, path = [*morph(GENOMES, 5), GENOMES[1], GENOMES[1]], tmp_path / f"film{suffix}"
    save_animation(frames, path, (161, 99))
    for genome, pixels in zip(frames, read_back(path), strict=True):
        assert pixels.shape == ((100, 162, 3) if suffix == ".mp4" else (99, 161, 3))
        assert abs(pixels[:99, :161].astype(int) - render(genome, (161, 99), 2)).mean() < 4


@pytest.mark.parametrize("suffix", [".gif", ".webp", ".png"])
def test_a_second_lasts_a_second_and_loops(tmp_path, suffix):
    save_animation(morph(GENOMES, 30), tmp_path / f"film{suffix}", (8, 8), fps=30)
    with Image.open(tmp_path / f"film{suffix}") as image:
        assert image.info["loop"] == 0
        assert sum(
            f.copy().info["duration"] for f in ImageSequence.Iterator(image)
        ) == pytest.approx(1000)


@pytest.mark.parametrize("suffix", AVAILABLE)
def test_cancelling_spares_the_old_file_and_leaves_no_other(tmp_path, suffix):
    def cancel(share):
        if share > 0.5:
            raise KeyboardInterrupt

    path = tmp_path / f"film{suffix}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        save_animation(morph(GENOMES, 6), path, (32, 32), progress=cancel)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [("a.avi", 9, "must end in"), ("a.gif", 2049, "2,048"), ("a.mp4", 9, "needs PyAV")],
)
def test_refusals_name_the_cause(tmp_path, monkeypatch, name, size, cause):
    monkeypatch.setattr(animations, "find_spec", lambda _: None)
    with pytest.raises(OvuleError, match=cause):
        save_animation(GENOMES, tmp_path / name, (size, 9))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("count", [1, 2])
def test_the_command_sways_one_picture_and_morphs_more(tmp_path, count):
    inputs, output = [str(tmp_path / f"{n}.json") for n in range(count)], tmp_path / "film.gif"
    for genome, path in zip(GENOMES, inputs, strict=False):
        save(genome, path)
    assert main(["animate", *inputs, "-o", str(output), "--frames", "9", "--size", "40"]) == 0
    frames = read_back(output)
    assert np.shape(frames) == (9, 40, 40, 3)
    assert not np.array_equal(frames[0], frames[4])


@pytest.mark.parametrize("suffix", ALPHA_SUFFIXES)
@pytest.mark.parametrize("cut", [{"transparent": True}, {"part": "tail"}])
def test_a_transparent_loop_leaves_no_trail(tmp_path, suffix, cut):
    film, path = sway(load(FISH), 5), tmp_path / f"film{suffix}"
    save_animation(film, path, RenderOptions((90, 70), **cut))
    for genome, pixels in zip(film, read_back(path, "RGBA"), strict=True):
        wanted = render(genome, (90, 70), 2, **cut)
        alpha = 255 * (wanted[..., 3] >= 128) if suffix == ".gif" else wanted[..., 3]
        assert np.array_equal(pixels[..., 3], alpha)
        assert abs(pixels.astype(int) - wanted)[alpha > 0, :3].mean() <= (suffix == ".gif")


@pytest.mark.parametrize("suffix", ALPHA_SUFFIXES)
def test_a_frame_may_be_wholly_clear(tmp_path, suffix):
    options = RenderOptions(20, view=View(9, 9), transparent=True)
    save_animation(sway(load(FISH), 3), tmp_path / f"film{suffix}", options)
    assert [each[..., 3].max() for each in read_back(tmp_path / f"film{suffix}", "RGBA")] == [0] * 3


@pytest.mark.parametrize(
    "framing",
    [
        {"view": View(0.2, -0.1, 1.7)},
        {"margin": 0.2, "fit": True},
        {"tile": "straight"},
        {"tile": "half-drop", "transparent": True},
        {"key": "auto"},
    ],
)
def test_frames_are_framed_as_stills_are(tmp_path, framing):
    film, options = sway(load(FISH), 3), RenderOptions((60, 44), **framing)
    save_animation(film, tmp_path / "film.png", options)
    for genome, pixels in zip(film, read_back(tmp_path / "film.png", "RGBA"), strict=True):
        export(genome, tmp_path / "still.png", options)
        assert np.array_equal(pixels, read_back(tmp_path / "still.png", "RGBA")[0])


@pytest.mark.parametrize("colour", [(255, 0, 0), (20, 200, 60), (30, 60, 240), (8, 8, 8)])
def test_mp4_is_tagged_as_it_is_coded(tmp_path, colour):
    av = pytest.importorskip("av")
    (tmp_path / "flat.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">'
        f'<circle cx="4.5" cy="4.5" r="4" fill="rgb{colour}"/></svg>'
    )
    save_animation([load(tmp_path / "flat.svg")] * 2, tmp_path / "a.mp4", (64, 64))
    with av.open(tmp_path / "a.mp4") as video:
        frame, codec = next(video.decode(video=0)), video.streams.video[0].codec_context
        tags = codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range
        planes = [np.frombuffer(p, np.uint8).reshape(p.height, -1) for p in frame.planes]
        y, u, v = (float(plane[len(plane) // 2, len(plane) // 2]) for plane in planes)
    assert tags == (1, 1, 13, 1)  # BT.709, with the sRGB curve, in video range.
    y, u, v = (y - 16) / 219, (u - 128) / 224, (v - 128) / 224
    decoded = 255 * np.array([y + 1.5748 * v, y - 0.1873 * u - 0.4681 * v, y + 1.8556 * u])
    assert abs(decoded - colour).max() < 3


@pytest.mark.parametrize("count", [2, 2000])
def test_mp4_has_its_index_first(tmp_path, count):
    pytest.importorskip("av")
    save_animation(GENOMES * (count // 2), tmp_path / "a.mp4", (16, 16))
    data, at, boxes = (tmp_path / "a.mp4").read_bytes(), 0, []
    while at < len(data):
        boxes.append(data[at + 4 : at + 8])
        at += int.from_bytes(data[at : at + 4])
    assert boxes.index(b"moov") < boxes.index(b"mdat")
    assert len(read_back(tmp_path / "a.mp4")) == count


def test_asking_what_is_missing_does_not_import_av():
    code = (
        "import sys; from ovule.core.files.animations import missing_for;"
        "missing_for('.mp4'); assert 'av' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_command_takes_an_amount_and_a_framing(tmp_path):
    output = tmp_path / "film.webp"
    asked = "--frames 4 --size 48x32 --amount 1.5 --zoom 1.2 --centre 0.1 0 --transparent"
    assert main(["animate", FISH, "-o", str(output), *asked.split()]) == 0
    wanted = render(sway(load(FISH), 4, 1.5)[1], (48, 32), 2, View(0.1, 0, 1.2), transparent=True)
    assert np.array_equal(read_back(output, "RGBA")[1], wanted)


@pytest.mark.parametrize(
    ("name", "more", "cause"),
    [
        ("a.mp4", ["--transparent"], "MP4 has no transparency"),
        ("a.gif", ["--part", "wheel"], "wheel"),
        ("a.gif", ["--amount", "nan"], "amount"),
        ("a.gif", ["--size", "a4"], "2,048 pixels"),
        ("a.gif", [FISH, "--amount", "1"], "not for a morph"),
    ],
)
def test_the_command_refuses_in_one_line(tmp_path, capsys, name, more, cause):
    assert main(["animate", FISH, *more, "-o", str(tmp_path / name)]) != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())


def test_a_morph_between_strangers_can_be_transparent(tmp_path):
    film = morph([load(files("ovule.seeds") / "owl.svg"), load(FISH)], 5)
    save_animation(film, tmp_path / "a.webp", RenderOptions(64, transparent=True))
    for genome, pixels in zip(film, read_back(tmp_path / "a.webp", "RGBA"), strict=True):
        solid = pixels[..., 3] == 255
        assert pixels[0, :, 3].max() == 0
        assert solid.mean() > 0.1
        assert abs(pixels[solid, :3].astype(int) - render(genome, 64, 2)[solid]).max() <= 1


@pytest.mark.parametrize("style", ["ornament", "watercolour", "woodcut"])
def test_so_can_one_between_relatives_and_so_can_their_parts(style):
    fish = load(FISH)
    (child,) = breed(breed([fish], 1, seed=1, only="colour"), 1, seed=1, style=style)
    for genome in morph([fish, child], 5):
        figure, tail = (render(genome, 64, transparent=True, part=it) for it in (None, "tail"))
        solid = figure[..., 3] == 255
        assert figure[0, :, 3].max() == 0
        assert solid.mean() > 0.1
        assert abs(figure[solid, :3].astype(int) - render(genome, 64)[solid]).max() <= 1
        assert tail[..., 3].max() == 255
        assert abs(tail.astype(int) - figure)[tail[..., 3] == 255].max() <= 1
