"""Animations, read back by Pillow and PyAV."""

import numpy as np
import pytest
from PIL import Image, ImageSequence

from ovule.app.cli import main
from ovule.core import render, save
from ovule.core.animation import morph
from ovule.core.breeding import random_genomes
from ovule.core.errors import OvuleError
from ovule.core.files import animations
from ovule.core.files.animations import available_suffixes, save_animation

GENOMES = random_genomes(2, seed=1)


def read_back(path):
    if path.suffix == ".mp4":
        import av

        with av.open(path) as video:
            return [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    with Image.open(path) as image:
        return [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]


@pytest.mark.parametrize("suffix", available_suffixes())
def test_every_frame_is_written_even_if_it_repeats(tmp_path, suffix):
    frames, path = [*morph(GENOMES, 5), GENOMES[1], GENOMES[1]], tmp_path / f"film{suffix}"
    save_animation(frames, path, (161, 99))
    for genome, pixels in zip(frames, read_back(path), strict=True):
        assert pixels.shape == ((100, 162, 3) if suffix == ".mp4" else (99, 161, 3))
        assert abs(pixels[:99, :161].astype(int) - render(genome, (161, 99), 2)).mean() < 4


@pytest.mark.parametrize("suffix", [".gif", ".webp"])
def test_a_second_lasts_a_second_and_loops(tmp_path, suffix):
    save_animation(morph(GENOMES, 30), tmp_path / f"film{suffix}", (8, 8), fps=30)
    with Image.open(tmp_path / f"film{suffix}") as image:
        assert image.info["loop"] == 0
        assert sum(f.copy().info["duration"] for f in ImageSequence.Iterator(image)) == 1000


@pytest.mark.parametrize("suffix", available_suffixes())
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
