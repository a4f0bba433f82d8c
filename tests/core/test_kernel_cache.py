import importlib.util
import shutil
import subprocess
import sys

import numba
import pytest

from ovule.core import random_genomes, render

SOURCE = """from ovule.core.jit import kernel
@kernel
def thrice(x):
    return 3 * x
"""


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """Runs a kernel as a new launch would, and says whether it came from the cache."""
    (tmp_path / "sample.py").write_text(SOURCE)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))

    def launched(x=2, before_call=lambda: None):
        spec = importlib.util.spec_from_file_location("sample", tmp_path / "sample.py")
        monkeypatch.setitem(sys.modules, "sample", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        before_call()
        assert module.thrice(x) == 3 * x
        return bool(module.thrice.stats.cache_hits)

    assert not launched()
    return launched


def flipped(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "spoil",
    [lambda _: b"", lambda data: data[:-9], lambda data: bytes(len(data)), flipped],
    ids=["empty", "cut", "zeros", "one bit"],
)
def test_damage_is_a_miss_and_heals(launch, tmp_path, suffix, spoil):
    (path,) = tmp_path.rglob(f"*.{suffix}")
    path.write_bytes(spoil(path.read_bytes()))
    assert [launch(), launch()] == [False, True]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_file_that_can_be_neither_read_nor_written_is_a_miss(launch, tmp_path, suffix):
    (path,) = tmp_path.rglob(f"*.{suffix}")
    path.unlink()
    path.mkdir()  # Unlike a permission, this stops root too.
    assert not launch()
    path.rmdir()
    assert [launch(), launch()] == [False, True]


def test_a_folder_that_becomes_unwritable_is_a_miss(launch, tmp_path):
    def block():
        shutil.rmtree(tmp_path / "cache")
        (tmp_path / "cache").touch()

    assert not launch(before_call=block)


def test_code_for_other_types_is_a_miss(launch, tmp_path):
    launch(0.5)
    integers, floats = sorted(tmp_path.rglob("*.nbc"))
    shutil.copy(integers, floats)
    assert [launch(0.5), launch(0.5), launch(2)] == [False, True, True]


def test_a_cached_kernel_runs_without_numbas_compiler_which_still_works():
    render(random_genomes(1, seed=0)[0], 8)
    code = (
        "import sys, numba, numpy; from ovule.core import random_genomes, render;"
        "render(random_genomes(1, seed=0)[0], 8);"
        "print(numba.core.runtime.rtsys._init, {'numba.np.linalg', 'numba.cpython.unicode'}"
        " & sys.modules.keys(), numba.njit(lambda: numpy.arange(3))())"
    )
    said = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert said == "False set() [0 1 2]\n"
