"""The docs' examples run, their links lead somewhere, and their tables match the code."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from ovule.app.cli import main
from ovule.core import load
from ovule.core.genome import Activation
from ovule.core.genome.roles import Pattern, Role

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FILES = {"csv": "table.csv", "json": "example.json", "svg": "example.svg"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def examples(page):
    return blocks(page, "(?:sh|python|json|svg|csv)")


def released():
    """The examples of each release's manual, which must go on working, if they have changed."""
    pages, current = (ROOT / "tests" / "fixtures").glob("manual-*/*.md"), [*map(examples, PAGES)]
    return sorted(page for page in pages if examples(page) not in current)


def shortening(arguments):
    """Options that ask for fewer of the same, and override the example's."""
    if arguments[0] == "animate":
        return ["--frames", "6"]
    return ["--runs", "2"] if "--runs" in arguments else []


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES + released() if examples(page)],
    ids=lambda page: f"{page.parent.name}/{page.name}",
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "seeds", "seeds")
    shutil.copytree(ROOT / "docs", "docs")
    for language, name in FILES.items():
        for block in blocks(page, language):
            Path(name).write_text(block, "utf-8")
            assert language == "csv" or load(name).links
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(line, comments=True) or [""]
        if program == "ovule" and arguments:
            assert main(arguments + shortening(arguments)) == 0, line
    Path("example.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    runpy.run_path("example.py", run_name="__main__")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def test_every_activation_is_documented_as_it_is_defined():
    table = (ROOT / "docs" / "formats.md").read_text("utf-8").replace(r"\|", "|")
    assert all(f"| `{each}` | {each.formula} |" in table for each in Activation)


def test_every_role_and_pattern_is_documented():
    page = (ROOT / "docs" / "formats.md").read_text("utf-8")
    assert [word for word in (*Role, *Pattern) if word and f"`{word}`" not in page] == []
