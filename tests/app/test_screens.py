import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize("check", ["fits", "stays_sharp"])
def test_the_window_on_a_small_screen_and_moved_to_a_dense_one(tmp_path, check):
    run = subprocess.run(
        [sys.executable, "-m", "support.screens", check],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])},
        capture_output=True,
        text=True,
    )
    assert (run.returncode, "Traceback" in run.stderr) == (0, False), run.stderr
