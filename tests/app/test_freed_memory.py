import platform
import subprocess
import sys
from pathlib import Path

import pytest

HOLES = """import time
from ovule.app.window import memory
from support.memory import Memory
memory._SECONDS_BETWEEN_TRIMS, memory._WORK_WORTH_A_TRIM = 0.01, 0
blocks = [b"x" * 100_000 for _ in range(1000)]
blocks = blocks[9::10]
before = Memory.now().resident
memory.return_freed_memory()
for _ in range(500):
    if Memory.now().resident < before - 70:
        break
    time.sleep(0.01)
else:
    raise SystemExit("still resident")"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other allocators need no telling")
def test_memory_freed_amid_a_heap_goes_back_to_the_system():
    subprocess.run([sys.executable, "-c", HOLES], cwd=Path(__file__).parents[1], check=True)
