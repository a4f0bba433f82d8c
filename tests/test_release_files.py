"""What each release from 0.2.0 on wrote still opens, and means what it did then."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from ovule.app.draw.drafts import Drafts
from ovule.app.grow.painted_points import open_points
from ovule.core import load
from ovule.core.compiler import compile_drawing
from ovule.core.files.champions import open_champion
from ovule.core.files.checkpoints import evolve_with_checkpoint
from ovule.core.files.fields import load_field
from ovule.core.files.problems import find_problem
from ovule.core.files.sessions import open_session
from ovule.core.library import Library
from ovule.core.substrate import Settings
from support.release_files import POINTS, STEERING, answers, library_pixels, pixels


@pytest.fixture(
    params=sorted(Path(__file__).parent.glob("fixtures/release-*")), ids=lambda p: p.name
)
def meanings(request, tmp_path, monkeypatch):
    shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    return json.loads(Path("meanings.json").read_text())


def test_genomes_and_drawings(meanings):
    assert load("genome.png") == load("genome.json")
    assert pixels(load("genome.json")) == pytest.approx(meanings["genome"], abs=2)
    assert pixels(load("drawing.svg")) == pytest.approx(meanings["drawing"], abs=2)
    assert load_field("field.svg").turns == 4
    drafts = Drafts()
    ((_, draft, _),) = drafts.waiting(9)
    drafts.release()
    assert pixels(compile_drawing(draft.drawing)) == pytest.approx(meanings["drawing"], abs=2)


def test_the_library_and_a_shared_session(meanings):
    with closing(Library(Path("ovule"))) as kept, closing(Library(Path("other"))) as other:
        other.receive(open_session("session.ovule"))
        for library in kept, other:
            (summary,) = library.sessions()
            assert (summary.name, library.steering(summary.id)) == ("Fish", STEERING)
            assert library.heading(summary.id)[1].items
            for found, wanted in zip(library_pixels(library), meanings["library"], strict=True):
                assert found == pytest.approx(wanted, abs=2)
        (favourite,), (edited,) = kept.favourites(), kept.edits(kept.sessions()[0].id).values()
        assert kept.favourite_genome(favourite.ref) == edited == load("genome.json")


def test_champions_and_painted_points(meanings):
    names = [name for name in meanings if name.startswith("champion-")]
    assert len(names) >= 5
    for name in names:
        assert answers(open_champion(name)) == pytest.approx(meanings[name], rel=1e-4, abs=1e-4)
    assert open_points(Path("ovule", "painted-points.json")) == POINTS


@pytest.mark.parametrize(("task", "done"), [("xor", 2), ("table.csv", 1)])
def test_a_checkpoint_goes_on(meanings, task, done):
    path, settings = f"{Path(task).stem}.checkpoint", Settings(generations=done + 1)
    reports = evolve_with_checkpoint(path, find_problem(task), settings)
    assert [report.generation for report in reports] == [done + 1]
