import importlib.util
import sys

import numba
import numpy as np
import pytest
from numba.core.codegen import JitEngine

SOURCE = """import numpy as np
from ovule.core.jit import allocating, kernel, routine

@routine
def larger(a, b):
    if a < 0:
        raise ValueError("negative")
    return max(a, b)

@allocating
def room(size):
    return np.empty(size, np.int16)

@kernel
def floored(values, least):
    result = room(len(values))
    for at in range(len(values)):
        result[at] = larger(values[at], least)
    return result

@kernel
def first(values):
    return floored(values, values[1])[0]
"""
VALUES = np.array([1, 5, 3], np.int16)
LEAST = np.int16(2)


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """Imports the kernels as a new launch would."""
    (tmp_path / "pieces.py").write_text(SOURCE)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))

    def launched():
        spec = importlib.util.spec_from_file_location("pieces", tmp_path / "pieces.py")
        monkeypatch.setitem(sys.modules, "pieces", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return module

    return launched


def test_only_the_kernel_becomes_machine_code(launch, monkeypatch):
    numba.njit(lambda: 1)()  # numba's runtime is a module too.
    made, add = [], JitEngine.add_module
    monkeypatch.setattr(JitEngine, "add_module", lambda *given: (made.append(1), add(*given)))
    assert launch().floored(VALUES, LEAST).tolist() == [2, 5, 3]
    assert len(made) == 1


@pytest.mark.parametrize("is_cached", [False, True])
def test_a_kernel_that_another_calls_still_serves_python(launch, is_cached):
    if is_cached:
        launch().floored(VALUES, LEAST)
    module = launch()
    assert module.first(VALUES) == 5
    assert module.floored(VALUES, LEAST).tolist() == [2, 5, 3]
    assert bool(module.floored.stats.cache_hits) == is_cached


def test_other_programs_compile_as_usual_even_after_an_error(launch):
    module = launch()
    with pytest.raises(ValueError, match="negative"):
        module.floored(-VALUES, LEAST)
    with pytest.raises(numba.TypingError):
        module.first(1.5)
    theirs = numba.njit(lambda values: max(values[0], values[1]) + len(np.empty(3, np.int16)))
    assert theirs(VALUES) == 8
