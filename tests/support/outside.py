"""Test data that may not be distributed. It is looked for beside the checkout."""

import os
from pathlib import Path

import pytest

DATA = Path(os.environ.get("OVULE_TEST_DATA", Path(__file__).parents[3] / "shared" / "data"))


def outside_files(pattern):
    """Values for `parametrize`: the matching files, or one skip when there are none."""
    found = [pytest.param(path, id=path.name) for path in sorted(DATA.glob(pattern))]
    return found or [pytest.param(None, marks=pytest.mark.skip(reason=f"no outside {pattern}"))]
