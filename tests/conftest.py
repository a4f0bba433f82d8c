import os
from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--chance", default="0", help="seeds whatever a test leaves to chance")


@pytest.fixture(autouse=True)
def repeatable_chance(request, monkeypatch):
    """Broods and runs that are given no seed, as in the window, get one from the test's name."""
    from ovule.core.breeding.broods import one_by_one

    name, asked = f"{request.config.getoption('chance')} {request.node.nodeid}", Counter()

    def draw(purpose):
        asked[purpose] += 1
        return Random(f"{name} {purpose} {asked[purpose]}").getrandbits(64)

    def seeded(seed):
        return Random(draw("pictures") if seed is None else seed)

    def ordered(parents, *details, **more):
        # Counted for these parents alone, since the window breeds others ahead when it has time.
        seed = draw(sum(link.weight for each in parents for link in each.links))
        return one_by_one(parents, *details, seed=seed, **more)

    monkeypatch.setattr("ovule.core.library.orders.one_by_one", ordered)
    for module in "broods", "starters":
        monkeypatch.setattr(f"ovule.core.breeding.{module}.Random", seeded)
    secrets = SimpleNamespace(randbelow=lambda limit: draw("networks") % limit)
    for module in "evolution", "studies":
        monkeypatch.setattr(f"ovule.core.substrate.{module}.secrets", secrets)


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path_factory, monkeypatch):
    """No test sees or touches a real library."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    return folder / "ovule"
