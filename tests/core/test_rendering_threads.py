"""A picture is the same however the work is shared out, and wherever the code is installed."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from itertools import pairwise

import numpy as np
import pytest

from ovule.core import load
from ovule.core.rendering import jobs, pool, render, render_many
from support import reference
from support.genomes import random_genome

PRELUDE = """
import os, threading
from ovule.core.genome import Activation, Genome, Link, Node
from ovule.core.rendering import render
genome = Genome((Node("ink", Activation.SIN),), (Link("d", "ink", 9.0),), ("ink",))
"""


@pytest.fixture(scope="module")
def genomes():
    drawings = [load(files("ovule.seeds") / f"{name}.svg") for name in ("face", "body", "insect")]
    return drawings + [random_genome(seed, 40, "hsb") for seed in range(3)]


def output_of(script, **environment):
    command = [sys.executable, "-W", "ignore", "-c", script]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_compiled_drawings_match_float64(genomes):
    for genome in genomes[:3]:
        error = np.abs(render(genome, 200) - 255 * reference.picture(genome, 200))
        assert (error <= 2).mean() >= 0.999


@pytest.mark.parametrize("cores", [1, 3, 16])
def test_the_number_of_cores_changes_nothing(genomes, cores, monkeypatch):
    expected = [render(genome, (300, 210), 2) for genome in genomes]
    for module in (jobs, pool):
        monkeypatch.setattr(module, "core_count", lambda: cores)
    assert np.array_equal(render_many(genomes, (300, 210), 2), expected)


def test_strips_join_into_the_whole(genomes):
    for genome in genomes:
        cuts = pairwise([0, 1, 15, 15, 64, 203, 299, 300])
        strips = [render(genome, (123, 300), 2, rows=range(*cut)) for cut in cuts]
        assert np.array_equal(np.concatenate(strips), render(genome, (123, 300), 2))


def test_many_threads_may_render_at_once(genomes):
    expected = render_many(genomes, 200)
    with ThreadPoolExecutor(6) as callers:
        for result in callers.map(lambda _: render_many(genomes, 200), range(12)):
            assert np.array_equal(result, expected)


def test_no_genomes_give_no_pictures():
    assert render_many([], 64) == []


def test_a_failed_job_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        pool.run_all([lambda: None, lambda: 1 / 0, lambda: None])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork here")
def test_rendering_survives_a_fork_and_the_end_of_the_main_thread():
    script = """
before = render(genome, 1024)
if os.fork() == 0:
    os._exit(int((render(genome, 1024) != before).any()))
print(os.wait()[1])
def late():
    threading.main_thread().join()
    print((render(genome, 1024) == before).all())
threading.Thread(target=late).start()
"""
    assert output_of(PRELUDE + script).split() == ["0", "True"]


def test_a_kernel_needs_no_writable_cache(tmp_path):
    (tmp_path / "file").touch()
    only_an_impossible_folder = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache"),
    }
    script = PRELUDE + "from ovule.core.rendering import prepare; print(len(prepare(genome).terms))"
    assert output_of(script, **only_an_impossible_folder) == "2"
