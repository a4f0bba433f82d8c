"""The handles of gradients whose colours do not run from end to end, as in imported files."""

import pytest

from ovule.app.draw.handles import Pointer, handles_of
from ovule.core.files.drawings import load_drawing

SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
<{kind}Gradient id="g"><stop offset="{first}" stop-color="red"/><stop offset="{last}"/>
</{kind}Gradient><circle id="disc" cx="50" cy="50" r="40" fill="url(#g)"/></svg>"""


def stops(drawing):
    handles = handles_of(drawing, frozenset([drawing.items[0].name]), 0.1)
    return [each for each in handles if each.kind == "stop"]


@pytest.mark.parametrize("kind", ["linear", "radial"])
@pytest.mark.parametrize(("first", "last"), [(0, 1), (0.3, 0.7), (0.5, 0.5)])
@pytest.mark.parametrize("end", [0, -1])
def test_an_end_follows_the_pointer(tmp_path, kind, first, last, end):
    (path := tmp_path / "disc.svg").write_text(SVG.format(kind=kind, first=first, last=last))
    before = stops(load_drawing(path))
    x, y = before[end].at
    still = stops(before[end].drag(Pointer(x, y, 0.1)))
    assert [each.at for each in still] == [pytest.approx(each.at) for each in before]
    after = stops(before[end].drag(Pointer(x + 3, y + 4, 0.1)))
    assert after[end].at == pytest.approx((x + 3, y + 4))
    if kind == "linear" and first != last:
        assert after[~end].at == pytest.approx(before[~end].at)
