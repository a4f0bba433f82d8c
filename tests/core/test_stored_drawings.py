"""Drawings in the library and in drafts come back whole, those of Ovule 0.1.0 too."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from ovule.app.draw import drafts
from ovule.core.drawing import Drawing, Ellipse, Group, Oval, Page, Paint, Regularity, Repeat, Shape
from ovule.core.drawing.outlines import CIRCLE, Outline, Subpath
from ovule.core.errors import OvuleError
from ovule.core.formats.drawings import decode_drawing, encode_drawing
from ovule.core.library import Library

OLD = Path(__file__).parents[1] / "fixtures" / "drawings-1"
RING = Ellipse(
    Oval(50, 40.5, 30, 20, 17),
    Paint(1 / 3, 0.2, 0.7, 0.9),
    Paint(0.001, 1, 0),
    2.5,
    holes=(Oval(0.3, 0, 0.4, 0.5, 20),),
    softness=0.25,
    opacity=0.75,
    regularity=Regularity(Repeat("y", 12.5, 3, "sine"), "xy", 3, (40, 45)),
    name=" tête <b> 🦋",
)
UNSEEN = Ellipse(Oval(9, 9, 2, 2), None, opacity=0.0, regularity=Regularity(Repeat("x", 30)))
DRAWING = Drawing(
    Page(-5, 0, 100, 80),
    (Group((RING, Group((UNSEEN,))), 0.5, Regularity(mirror="x"), "Layer_1"), UNSEEN),
    Paint(0.1, 0.2, 1 / 7),
)
"""What Ovule 0.1.0 wrote to the files in OLD."""
LINE = Outline((Subpath.straight([(1, 2), (3, 4.5)], closed=False), CIRCLE), even_odd=True)
OUTLINED = replace(DRAWING, items=(RING, Shape(LINE, clips=((Outline((CIRCLE,)), LINE),))))


@pytest.mark.parametrize("drawing", [DRAWING, OUTLINED])
def test_nothing_is_lost_and_no_class_is_named(drawing):
    data = encode_drawing(drawing)
    assert decode_drawing(data) == drawing
    assert not any(kind.__name__.encode() in data for kind in (Ellipse, Group, Shape, Outline))


def test_an_old_library_keeps_its_drawing_also_once_renamed(tmp_path):
    shutil.copy(OLD / "library.sqlite", tmp_path)
    library = Library(tmp_path)
    assert library.heading("old") == ("Ring", DRAWING)
    library.rename("old", "Band")
    assert library.heading("old") == ("Band", DRAWING)
    library.close()


def test_an_old_draft_comes_back_and_is_kept_again(tmp_path, monkeypatch):
    monkeypatch.setattr(drafts, "data_folder", lambda: tmp_path)
    (tmp_path / "drafts").mkdir()
    shutil.copy(OLD / "draft.json", tmp_path / "drafts")
    folder = drafts.Drafts()
    folder.keep("new", drafts.UnsavedDrawing("Ring", DRAWING))
    assert [(draft.name, draft.drawing) for _, draft, _ in folder.waiting(9)] == [
        ("Ring", DRAWING)
    ] * 2
    folder.release()


OLD_JSON = (OLD / "draft.json").read_bytes().partition(b'"drawing":')[2][:-1]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.sampled_from([OLD_JSON, encode_drawing(OUTLINED)]),
    st.integers(0, 999),
    st.binary(max_size=2),
)
def test_a_damaged_drawing_is_read_or_refused(data, at, inserted):
    try:
        assert isinstance(decode_drawing(data[:at] + inserted + data[at + 1 :]), Drawing)
    except OvuleError:
        return
