import pytest
from PIL import Image

from ovule.app.cli import main
from ovule.core import OvuleError, load, render
from ovule.core.drawing.model import shapes_in
from ovule.core.files.drawings import holds_only, load_drawing, save_drawing
from ovule.core.files.stamps import refuse_changed, write_stamped
from support.subjects import COLOURED, SPECKLED, pixels_of


def test_a_picture_becomes_a_drawing_that_opens(tmp_path):
    picture = pixels_of(COLOURED["tulip"])
    source, output = tmp_path / "tulip.webp", tmp_path / "tulip.svg"
    Image.fromarray(picture).save(source)
    assert main(["trace", str(source), "-o", str(output), "--ellipses", "8"]) == 0
    assert len(shapes_in(load_drawing(output).items)) == 8
    assert abs(render(load(output), 400).astype(int) - picture[..., :3]).mean() < 5


def test_outlines_are_the_default_and_can_be_cropped_and_focused(tmp_path):
    source, output = tmp_path / "specks.png", tmp_path / "specks.svg"
    Image.fromarray(pixels_of(SPECKLED, 600, 600)).save(source)

    def traced(*options):
        assert main(["trace", str(source), "-o", str(output), *options]) == 0
        return load_drawing(output)

    (box,) = traced().items
    assert len(box.geometry.polygons[0]) == 5
    assert traced("--crop", "0,0.25,0.5,1").page == (0, 0, 300, 450)
    assert len(shapes_in(traced("--focus", ".8,.25,.1", "--focus", ".17,.17,.1").items)) == 3


@pytest.mark.parametrize(
    ("output", "options", "cause"),
    [
        ("out.svg", [], "empty.png: the picture is blank"),
        ("out.png", [], "must end in .svg"),
        ("empty.png", [], "that is an input"),
        ("out.svg", ["--ellipses", "1001"], "1000"),
        ("out.svg", ["--crop", "0,0,1"], "4 numbers"),
        ("out.svg", ["--crop", "0,0,20,20"], "from 0 to 1"),
        ("out.svg", ["--focus", "a,b,c"], "3 numbers"),
        ("out.svg", ["--focus", "0.5,0.5,nan"], "radius above 0"),
        ("out.svg", ["--style", "outlines", "--ellipses", "4"], "no number"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(output, options, cause, tmp_path, capsys):
    source = tmp_path / "empty.png"
    Image.new("RGB", (30, 30), "white").save(source)
    assert main(["trace", str(source), "-o", str(tmp_path / output), *options])
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert list(tmp_path.iterdir()) == [source]


@pytest.fixture
def traced(tmp_path):
    """Traces a square of some colour to out.svg, and gives the exit status."""

    def run(colour, *options):
        picture = Image.new("RGB", (40, 40), "white")
        picture.paste(colour, (10, 10, 30, 30))
        picture.save(source := tmp_path / f"{colour}.png")
        output = str(tmp_path / "out.svg")
        return main(["trace", str(source), "-o", output, "--ellipses", "1", *options])

    return run


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_an_untouched_trace_is_replaced_from_any_picture(line_end, traced, tmp_path):
    output = tmp_path / "out.svg"
    assert traced("red") == 0
    assert holds_only(output, load_drawing(output))
    output.write_bytes(output.read_bytes().replace(b"\n", line_end))
    assert traced("blue") == 0
    assert shapes_in(load_drawing(output).items)[0].fill[:3] == (0, 0, 1)


CHANGES = {
    "drawn by hand": lambda path: path.write_text('<svg><circle r="5"/></svg>'),
    "edited": lambda path: path.write_text(path.read_text().replace("#ff0000", "#ff0001")),
    "added to": lambda path: path.write_text(path.read_text() + "<!-- mine -->"),
    "saved from Draw": lambda path: save_drawing(load_drawing(path), path),
    "of another command": lambda path: write_stamped(b"<svg/>", path, "render", force=True),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_any_other_svg_is_replaced_only_by_force(change, traced, tmp_path, capsys):
    output = tmp_path / "out.svg"
    traced("red")
    change(output)
    before = output.read_bytes()
    assert traced("white") == 1  # A blank picture, which tracing itself would have refused.
    (line,) = capsys.readouterr().err.splitlines()
    assert "out.svg" in line
    assert "--force" in line
    assert output.read_bytes() == before
    assert traced("blue", "--force") == 0
    assert output.read_bytes() != before


def test_a_file_saved_during_the_work_is_kept(tmp_path):
    path = tmp_path / "out.svg"
    refuse_changed(path, "trace")
    path.write_text("mine")
    with pytest.raises(OvuleError, match="--force"):
        write_stamped(b"<svg/>", path, "trace")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]
