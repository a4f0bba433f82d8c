from pathlib import Path

import pytest

from ovule.core.drawing.svg.reader import read_svg
from ovule.core.files.drawings import load_drawing
from ovule.core.files.picbreeder import read_picbreeder

NAMES = {
    "Shift_JIS": "円",
    "EUC-JP": "円",
    "ISO-2022-JP": "円",
    "GBK": "圆形",
    "Big5": "圓",
    "EUC-KR": "원",
    "KOI8-R": "круг",
    "ISO-8859-2": "łeb",
    "ISO-8859-15": "œil",
    "windows-1251": "глаз",
    "UTF-8": "œil 円",
    "UTF-16": "œil 円",
    "UTF-16BE": "œil 円",
    "UTF-32": "œil 円",
    "UTF-32BE": "œil 円",
}
DRAWING = '<svg viewBox="0 0 9 9"><circle id="{}" r="3"/></svg>'
GENOME = (
    '<cppn-data/><data><genome><nodes><node type="out" label="ink"><marking id="1"/>'
    "<activation>sin(x)</activation><text>{}</text></node></nodes></genome></data>"
)


@pytest.mark.parametrize(("encoding", "name"), NAMES.items())
def test_names_are_read_in_the_declared_encoding(encoding, name):
    def saved(text):
        return f'<?xml version="1.0" encoding="{encoding}"?>\n{text.format(name)}'.encode(encoding)

    assert read_svg(saved(DRAWING)).drawing.items[0].name == name
    assert read_picbreeder(saved(GENOME))[0].nodes[0].label == name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_read_under_a_declaration_that_an_editor_left_behind(encoding):
    text = '<?xml version="1.0" encoding="ISO-8859-1"?>' + DRAWING.format("tête")
    assert read_svg(text.encode(encoding)).drawing.items[0].name == "tête"


@pytest.mark.parametrize("name", ["+AOk-", "~{0!~}"])
def test_ascii_is_not_taken_for_escapes(name):
    assert read_svg(DRAWING.format(name).encode()).drawing.items[0].name == name


def test_a_file_from_a_japanese_editor():
    path = Path(__file__).parents[1] / "data" / "drawings" / "shift-jis.svg"
    assert load_drawing(path).items[0].name == "円"
