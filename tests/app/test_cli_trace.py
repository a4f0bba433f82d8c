import pytest
from PIL import Image

from ovule.app.cli import main
from ovule.core import load, render
from ovule.core.drawing.model import ellipses
from ovule.core.files.drawings import load_drawing
from support.subjects import COLOURED, pixels_of


def test_a_picture_becomes_a_drawing_that_opens(tmp_path):
    picture = pixels_of(COLOURED["tulip"])
    source, output = tmp_path / "tulip.webp", tmp_path / "tulip.svg"
    Image.fromarray(picture).save(source)
    assert main(["trace", str(source), "-o", str(output), "--ellipses", "8"]) == 0
    assert len(ellipses(load_drawing(output).items)) == 8
    assert abs(render(load(output), 400).astype(int) - picture[..., :3]).mean() < 5


@pytest.mark.parametrize(
    ("output", "options", "cause"),
    [
        ("out.svg", [], "empty.png: the picture is blank"),
        ("out.png", [], "must end in .svg"),
        ("empty.png", [], "that is an input"),
        ("out.svg", ["--ellipses", "1001"], "1000"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(output, options, cause, tmp_path, capsys):
    source = tmp_path / "empty.png"
    Image.new("RGB", (30, 30), "white").save(source)
    assert main(["trace", str(source), "-o", str(tmp_path / output), *options])
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert list(tmp_path.iterdir()) == [source]
