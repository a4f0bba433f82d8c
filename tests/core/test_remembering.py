import pytest

from ovule.core import remembering
from ovule.core.remembering import remembered


@pytest.mark.parametrize(
    ("sizes", "made"),
    [
        ([1, 2, 3, 1, 4, 1, 3, 2], [1, 2, 3, 4, 2]),
        ([50, 40, 50, 30, 50, 40], [50, 40, 30, 40]),
        ([1, 500, 500, 1, 2, 1], [1, 500, 1, 2]),
    ],
    ids=["too many", "too heavy", "one is larger than the room"],
)
def test_the_least_recently_used_makes_way(sizes, made, monkeypatch):
    monkeypatch.setattr(remembering, "ROOM", 100)
    calls = []

    @remembered(3, lambda _, result: len(result))
    def make(size):
        calls.append(size)
        return bytes(size)

    assert [len(make(size)) for size in sizes] == sizes
    assert calls == made
